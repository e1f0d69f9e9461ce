"""banditscope experiment: new, next, record, status, undo and redo."""

from typing import Any

from ...engine.common.csv_text import as_csv
from ...engine.common.formatting import counted, printable
from ...engine.common.value_syntax import typed_value
from ...engine.experiments.adviser import DEFAULT_ALGORITHM
from ...engine.experiments.experiment import Experiment
from ...engine.experiments.run_sheet import plan_table
from ...engine.experiments.status import Status, status_of
from ...engine.studies.report.tables import TextTable
from ..arguments.to_command import quoted
from ..arguments.to_scenario import table_fields
from .console import console, print_csv, print_json, print_table, say_what_was_read

MOST_ROWS = 40


def new(
    file: str, arms: str, budget: str, batches: str, minimise: bool, algorithm: str | None, seed: str, **options: Any
) -> None:
    experiment = Experiment.new(
        file,
        arms,
        budget=typed_value(budget),
        batches=typed_value(batches),
        minimise=minimise,
        algorithm=algorithm or DEFAULT_ALGORITHM,
        seed=typed_value(seed),
        **table_fields(**options),
    )
    say_what_was_read(experiment.report)
    status = experiment.status()
    _print_lines(f"Wrote {file}.", status.heading, status.advice, *_how_to_go_on(file, status))


def next_batch(file: str, output: str, run_sheet: str | None) -> None:
    experiment = Experiment(file)
    if run_sheet:
        experiment.write_run_sheet(run_sheet)
        say_what_was_read(experiment.report)
    if output == "csv":
        print_csv(as_csv(experiment.run_sheet()))
        return
    state = experiment.state()
    status = status_of(state)
    if output == "json":
        print_json(status)
        return
    _print_lines(status.advice, status.why)
    if state.plan:
        _print_rows(plan_table(state.journal, state.plan))
        _print_lines(*_how_to_go_on(file, status, run_sheet))


def record(file: str, results: str, again: bool, **options: Any) -> None:
    experiment = Experiment(file)
    found = experiment.record(results, again=again, **table_fields(**options))
    say_what_was_read(experiment.report)
    _print_status(file, found)


def status(file: str, output: str) -> None:
    found = Experiment(file).status()
    if output == "json":
        print_json(found)
    else:
        _print_status(file, found)


def undo(file: str) -> None:
    experiment = Experiment(file)
    found = experiment.undo()
    _print_lines(experiment.report, found.heading, f"To put it back:  {_command('redo', file)}")


def redo(file: str) -> None:
    experiment = Experiment(file)
    found = experiment.redo()
    _print_lines(experiment.report, found.heading, found.advice)


def _print_status(file: str, status: Status) -> None:
    _print_lines(status.heading)
    if status.batches:
        _print_rows(status.table())
    _print_lines(*status.findings, "", status.advice, *([] if status.sure else _how_to_go_on(file, status)))


def _print_rows(table: TextTable) -> None:
    print()
    print_table(console(), table._replace(rows=table.rows[:MOST_ROWS]))
    if len(table.rows) > MOST_ROWS:
        print(f" and {counted(len(table.rows) - MOST_ROWS, 'arm')} more. --format json has them all.")
    print()


def _print_lines(*lines: str) -> None:
    """The terminal wraps them, so that a command can be copied whole."""
    print("\n".join(map(printable, lines)))


def _how_to_go_on(file: str, status: Status, written: str | None = None) -> list[str]:
    if status.done:
        return []
    sheet = quoted(written or Experiment(file).sheet_name(status.batches + 1))
    to_record = f"When its outcomes are filled in:  {_command('record', file)} {sheet}"
    return [to_record] if written else [f"For a run sheet:  {_command('next', file)} -o {sheet}", to_record]


def _command(name: str, file: str) -> str:
    return f"banditscope experiment {name} {quoted(file)}"
