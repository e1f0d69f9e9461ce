"""The runs and studies behind a lesson's pages. Each is made when it is first asked for, and only once."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from ...inputs.scenario import Scenario
from ...runs.run import Run
from ...studies.independence import Errors, errors_of
from ...studies.outcomes import play_seeds
from ...studies.summary import Entrant, Summary
from ...studies.sweep import Point, sweep_points
from ...studies.workers import Workers


class Material:
    """Those of one scenario."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.run: Callable[[int], Run] = cache(self._run)
        self.summary: Callable[[int, int, int], Summary] = cache(self._summary)
        self.errors: Callable[[int], Errors] = cache(partial(errors_of, scenario))
        self._sweeps: dict[str, list[Point]] = {}

    def _run(self, slot: int) -> Run:
        play = self.scenario.play(slot)
        return play.run(play.frames(), self.scenario.labels[slot])

    def _summary(self, slot: int, skipped: int, runs: int) -> Summary:
        first = self.scenario.seed + skipped
        outcomes = play_seeds(self.scenario, slot, range(first, first + runs))
        return Summary.of(Entrant.of(self.scenario, slot), [outcomes])

    def sweep(self, grid: Mapping[str, list[Any]], runs: int) -> list[Point]:
        key = repr((grid, runs))
        if key not in self._sweeps:
            self._sweeps[key] = sweep_points(self.scenario, grid, runs, Workers(1))
        return self._sweeps[key]
