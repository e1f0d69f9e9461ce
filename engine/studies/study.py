"""Many seeds of many algorithms. A run depends on its seed alone, so how the work is shared cannot matter."""

import contextlib
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice, takewhile
from typing import Any

from threadpoolctl import threadpool_limits

from ..common import limits
from ..common.schema import whole_number
from ..inputs.scenario import Scenario
from .outcomes import Outcomes, play_seeds
from .parcel import packed, play_packed
from .summary import Entrant, Summary
from .workers import Task, Workers

TASK_SECONDS = 0.1
TRIAL_SECONDS = 0.015  # a shorter timing can be half as much again by chance
USUAL_SECONDS_A_RUN, USUAL_SECONDS_A_ROUND = 1e-3, 1.5e-7
TRIAL_RUNS = 2  # the first also solves the designs, so it says little about the rest
WORTH_WORKERS_SECONDS = 1.5  # with less work left, starting workers would cost more than they save

ReportProgress = Callable[[float], None]


@dataclass(eq=False)
class _Cell:
    """The runs of one algorithm on one scenario."""

    scenario_index: int
    slot: int
    entrant: Entrant
    guessed_seconds: float  # of one run, until one has been timed
    trial_size: int = 1  # of a task, until then
    assigned: int = 0
    parts: dict[int, Outcomes] = field(default_factory=dict)  # by their first seed
    summary: Summary | None = None

    @property
    def likeness(self) -> tuple[str, int]:
        """Cells that agree in this take about as long a run."""
        return self.entrant.about.name, self.entrant.horizon

    def summed_up(self) -> Summary:
        return self.summary or Summary.of(self.entrant, [self.parts[seed] for seed in sorted(self.parts)])


class Study:
    """Every algorithm of every scenario, on `runs` seeds from the scenario's own.

    No scenario is held on to, so a sequence that builds them on demand needs the memory of one.
    """

    def __init__(self, scenarios: Sequence[Scenario], runs: Any, workers: Workers) -> None:
        self.runs = whole_number("runs", runs, limits.RUNS)
        self._scenarios = scenarios
        self._workers = workers
        self._cells = [cell for place, scenario in enumerate(scenarios) for cell in _cells_of(scenario.check(), place)]
        self._unassigned = dict(enumerate(self._cells))
        self._timed: dict[tuple[str, int], float] = {}
        self._runs_done = 0

    def finish(self, progress: ReportProgress = lambda share: None) -> list[Summary]:
        with contextlib.closing(self.work()) as shares:
            for share in shares:
                progress(share)
        return self.summaries()

    def summaries(self) -> list[Summary]:
        """Of the runs so far, for the algorithms that have any."""
        summaries = []
        for cell in (cell for cell in self._cells if cell.summary or cell.parts):
            summary = cell.summed_up()
            if (
                cell.slot and summaries and (before := summaries[-1]).runs == summary.runs
            ):  # the same seeds, so the same instances
                summary = replace(summary, c_stars=before.c_stars)
            summaries.append(summary)
        return summaries

    def work(self, in_turns: bool = False) -> Generator[float]:
        """Yields the share done. `in_turns` advances all algorithms together, and so holds all their runs."""
        with threadpool_limits(1):
            while self._unassigned and not self._is_worth_workers():
                number, cell, seeds = self._assign(in_turns)
                yield self._keep(number, seeds, play_seeds(self._scenarios[cell.scenario_index], cell.slot, seeds))
        if self._unassigned:
            with contextlib.closing(self._workers.results(self._tasks(in_turns))) as results:
                for number, seeds, outcomes in results:
                    yield self._keep(number, seeds, outcomes)

    def _is_worth_workers(self) -> bool:
        if self._workers.are_remote:
            return True
        if self._workers.count == 1 or self.runs * len(self._cells) - self._runs_done == 1:
            return False
        cells = islice(self._unassigned.values(), 2000)  # at 1 ms a run, more could not change the answer
        seconds_left = sum((self.runs - cell.assigned) * self._seconds_a_run(cell) for cell in cells)
        return self._workers.started or seconds_left > WORTH_WORKERS_SECONDS

    def _seconds_a_run(self, cell: _Cell) -> float:
        return self._timed.get(cell.likeness, cell.guessed_seconds)

    def _tasks(self, in_turns: bool) -> Iterator[Task]:
        parcel = lru_cache(maxsize=1)(lambda place: packed(self._scenarios[place], self._workers.are_remote))
        while self._unassigned:
            number, cell, seeds = self._assign(in_turns)
            yield partial(_play_packed, number, parcel(cell.scenario_index), cell.slot, seeds)

    def _assign(self, in_turns: bool) -> tuple[int, _Cell, range]:
        """The next few seeds to play, with their cell and its number."""
        number, cell = self._next_cell(in_turns)
        size = _runs_in(TASK_SECONDS, self._seconds_a_run(cell)) if cell.likeness in self._timed else cell.trial_size
        if in_turns:  # start small, so that there is soon something to see of each
            size = min(size, cell.assigned + 2)
        first = cell.assigned
        cell.assigned = min(first + size, self.runs)
        if cell.assigned == self.runs:
            del self._unassigned[number]
        return number, cell, range(cell.entrant.first_seed + first, cell.entrant.first_seed + cell.assigned)

    def _next_cell(self, in_turns: bool) -> tuple[int, _Cell]:
        cells = self._unassigned.items()
        if in_turns:
            return min(cells, key=lambda item: item[1].assigned)
        # Try each of a scenario's algorithms early, since a slow one is the reason to start workers.
        first = next(iter(cells))
        neighbours = takewhile(lambda item: item[1].scenario_index == first[1].scenario_index, cells)
        return next((item for item in neighbours if item[1].assigned < TRIAL_RUNS), first)

    def _keep(self, number: int, seeds: range, outcomes: Outcomes) -> float:
        """Returns the share done."""
        cell = self._cells[number]
        cell.parts[seeds.start] = outcomes
        seconds = max(float(outcomes.seconds.mean()), 1e-4)
        only_warmed_up = seeds.stop == cell.entrant.first_seed + 1 and self.runs > 1 and seconds < TASK_SECONDS
        if only_warmed_up:
            cell.trial_size = _runs_in(TRIAL_SECONDS, seconds)
        else:
            self._timed[cell.likeness] = seconds
        self._runs_done += len(seeds)
        all_assigned = cell.assigned == self.runs
        if all_assigned and sum(len(part.regret) for part in cell.parts.values()) == self.runs:
            cell.summary = cell.summed_up()
            cell.parts = {}
        return self._runs_done / (self.runs * len(self._cells))


def _cells_of(scenario: Scenario, place: int) -> Iterator[_Cell]:
    for slot in range(len(scenario.algorithms)):
        entrant = Entrant.of(scenario, slot)
        rounds = scenario.horizon if entrant.about.cost_follows_rounds or scenario.instance.changing else 0
        yield _Cell(place, slot, entrant, guessed_seconds=USUAL_SECONDS_A_RUN + USUAL_SECONDS_A_ROUND * rounds)


def _runs_in(seconds: float, seconds_a_run: float) -> int:
    return max(round(seconds / seconds_a_run), 1)


def _play_packed(number: int, scenario: bytes, slot: int, seeds: range) -> tuple[int, range, Outcomes]:
    return number, seeds, play_packed(scenario, slot, seeds)
