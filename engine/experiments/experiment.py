"""A real experiment, as programs and commands use it. Its file is its only state, and is read anew for each call."""

import contextlib
import os
from collections import Counter
from collections.abc import Generator
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..common import limits
from ..common.csv_text import as_csv
from ..common.errors import BanditscopeError, shown
from ..common.files import about_file, check_that_it_is_new, users_path, write_whole
from ..common.formatting import counted, listed, printable
from ..common.schema import build, whole_number
from ..inputs.scenario import EXPERIMENT_KIND
from ..inputs.spreadsheet.model import INTERCEPT
from ..inputs.spreadsheet.options import FileOptions, TableOptions
from ..inputs.spreadsheet.report import source_name
from ..inputs.spreadsheet.table import ArmTable, read_table
from ..runs.run import Run
from .adviser import DEFAULT_ALGORITHM, checked_choice
from .journal import EXPERIMENT_FORMAT, Arm, Batch, Journal, check_name, check_size, locked, read_journal, write_journal
from .repeats import new_rows
from .results import read_results
from .run_sheet import run_sheet
from .state import State
from .status import Status, status_of
from .story import run_of

DEFAULT_BATCHES = 3


class Experiment:
    """Opens the file of an experiment. `Experiment.new` makes one. `report` says what the last change read and did."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = users_path(path)
        self.report = ""

    def __repr__(self) -> str:
        return f"<Experiment {self.status().heading}>"

    @classmethod
    def new(
        cls,
        path: str | os.PathLike[str],
        arms: Any,
        *,
        budget: float,
        batches: int = DEFAULT_BATCHES,
        minimise: bool = False,
        algorithm: str = DEFAULT_ALGORITHM,
        seed: int = 0,
        **options: Any,
    ) -> Experiment:
        """`arms` is a table's path, a DataFrame, or a dict for each arm. The options are those of any table."""
        experiment = cls(path)
        check_name(experiment.path)
        most_batches = whole_number("batches", batches, limits.EXPERIMENT_BATCHES)
        checked_choice(algorithm, most_batches)
        source = _source(arms)
        with _about(source):
            table = read_table(
                source, build(TableOptions, options | {"intercept": True}, "option"), merges_nameless=True
            )
            stored_arms = _arms(table)
        journal = Journal(
            kind=EXPERIMENT_KIND,
            format=EXPERIMENT_FORMAT,
            title=printable(experiment.path.stem),
            notes="",
            budget=whole_number("budget", budget, limits.TRIALS),
            most_batches=most_batches,
            minimise=bool(minimise),
            algorithm=algorithm.strip(),
            seed=whole_number("seed", seed, limits.SEED, least=0),
            arms=stored_arms,
        )
        journal = replace(journal, next=State(journal).plan)
        with locked(experiment.path), about_file(experiment.path):
            check_that_it_is_new(experiment.path)
            write_journal(experiment.path, journal)
        unused = (
            "\nThe outcomes in this table are not results of the experiment, and are not used."
            if table.observations
            else ""
        )
        experiment.report = table.report + unused
        return experiment

    def state(self) -> State:
        return State(read_journal(self.path))

    def status(self) -> Status:
        return status_of(self.state())

    def next(self) -> dict[str, int] | None:
        """The trials of the next batch, by arm. None once the budget or the batches are used up."""
        plan = self.state().plan
        return plan and dict(plan.trials)

    def run_sheet(self) -> list[dict[str, Any]]:
        """The next batch with a row for each trial, in random order."""
        state = self.state()
        if state.plan is None:
            raise _over(state)
        return run_sheet(state.journal, state.plan)

    def sheet_name(self, batch: int) -> str:
        return str(self.path.with_name(f"{self.path.stem}-batch-{batch}.csv"))

    def write_run_sheet(self, path: str | os.PathLike[str]) -> None:
        """An existing file is refused, since it may be a sheet that is half filled in."""
        target, rows = users_path(path), self.run_sheet()
        with about_file(target):
            if target.suffix.lower() != ".csv":
                raise BanditscopeError(
                    "A run sheet's name must end in .csv. Once it is filled in, it may be saved as a workbook."
                )
            check_that_it_is_new(target)
            write_whole(target, as_csv(rows).encode("utf-8-sig"))  # Excel needs the mark to know the encoding
        self.report = printable(f"Wrote the run sheet {target}, with {counted(len(rows), 'row')}.")

    def run(self) -> Run:
        """Its frames, as the app shows them."""
        return run_of(self.state())

    def record(self, results: Any, *, again: bool = False, **options: Any) -> Status:
        """`results` is a table as for `new`, or a dict with each arm's outcomes. All of it is taken, or nothing."""
        source = _source(results)
        journal = read_journal(self.path)
        with _about(source):
            rows = read_results(source, journal, build(FileOptions, options, "option"))
        with locked(self.path):
            state = self.state()  # again, since another program may have recorded a batch meanwhile
            with _about(source):
                if state.journal.names != journal.names:
                    raise BanditscopeError("The experiment's arms were changed just now. Try again.")
                rows = new_rows(rows, state, again)
            if state.plan is None:
                raise _over(state)
            batch = Batch(
                number=len(state.tallies) + 1,
                recorded=f"{datetime.now():%Y-%m-%d %H:%M}",
                source=printable(source.name) if isinstance(source, Path) else "",
                plan=state.plan,
                results=rows.results(),
            )
            after = State(replace(state.journal, batches=[*state.journal.batches, batch], next=None))
            status = status_of(after)
            write_journal(self.path, replace(after.journal, next=after.plan))
        self.report = (
            printable(f"Read {source_name(source)}: {', '.join(rows.remarks)}.") + f"\n{_recorded(batch, after)}"
        )
        return status

    def undo(self) -> Status:
        """Take back the last record. Its results stay in the file, and its plan is the next one again."""
        with self._locked_journal() as journal:
            if not journal.batches:
                raise BanditscopeError(f"{self.path}: Nothing is recorded, so there is nothing to undo.")
            *earlier, last = journal.batches
            journal = replace(journal, batches=earlier, next=last.plan, undone=[*journal.undone, last])
            write_journal(self.path, journal)
        self.report = (
            f"Took back batch {len(earlier) + 1}, so a run sheet for a later one may be out of date. "
            "The batch's results stay in the file, under undone."
        )
        return status_of(State(journal))

    def redo(self) -> Status:
        """Put back the next batch as it was last undone, also if an earlier one has been mended since."""
        with self._locked_journal() as journal:
            number, others = len(journal.batches) + 1, list(journal.undone)
            places = [place for place, batch in enumerate(others) if batch.number == number]
            if not places:
                raise BanditscopeError(f"{self.path}: No record of batch {number} was undone, so none can be put back.")
            last = others.pop(places[-1])
            after = State(replace(journal, batches=[*journal.batches, last], next=None, undone=others))
            write_journal(self.path, replace(after.journal, next=after.plan))
        self.report = f"Put back batch {last.number}."
        return status_of(after)

    @contextlib.contextmanager
    def _locked_journal(self) -> Generator[Journal]:
        with about_file(self.path):
            self.path.stat()  # a wrong path must leave no lock behind
        with locked(self.path):
            yield read_journal(self.path)


def _source(table: Any) -> Any:
    return users_path(table) if isinstance(table, str | os.PathLike) else table


def _about(source: Any) -> contextlib.AbstractContextManager[None]:
    return about_file(source) if isinstance(source, Path) else contextlib.nullcontext()


def _arms(table: ArmTable) -> list[Arm]:
    columns = table.feature_names[1:]
    if len(table.names) < 2:
        raise BanditscopeError("An experiment needs at least two different arms.")
    check_size(len(table.names), len(columns))
    if twice := [name for name, uses in Counter((INTERCEPT, *columns)).items() if uses > 1]:
        raise BanditscopeError(f"Two of the model's columns are called {shown(twice[0])}. Rename one.")
    arms = []
    for arm, (name, row) in enumerate(zip(table.names, table.features[:, 1:].tolist(), strict=True)):
        features = dict(zip(columns, row, strict=True))
        settings = {header: values[arm] for header, values in table.settings.items()}
        arms.append(Arm(name=name, features=features, settings={} if settings == features else settings))
    return arms


def _over(state: State) -> BanditscopeError:
    return BanditscopeError(
        f"The experiment is over, after {counted(state.used, 'trial')} in {counted(len(state.tallies), 'batch')}. "
        "To go on, raise budget and most_batches in its file."
    )


def _recorded(batch: Batch, after: State) -> str:
    counts = dict(zip(after.journal.names, after.tallies[-1].trials.tolist(), strict=True))
    planned = batch.plan.trials
    changes = [
        f"{name} ({count:,} run, {planned.get(name, 0):,} planned)"
        for name, count in counts.items()
        if count != planned.get(name, 0)
    ]
    how = f". That differs from the plan for {listed(changes, most=4)}" if changes else ", as planned"
    return f"Recorded batch {batch.number}: {counted(sum(counts.values()), 'trial')}{how}."
