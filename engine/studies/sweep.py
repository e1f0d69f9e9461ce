"""A study over a grid of horizons, instance fields or algorithm parameters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

from ..algorithms.about import PLANNED_LOG_HORIZON
from ..algorithms.user_file import as_configured
from ..common import limits
from ..common.errors import BanditscopeError, unknown
from ..common.schema import parameters_of
from ..inputs.scenario import UNSET, Scenario, overlaid
from .study import ReportProgress, Study
from .summary import Summary
from .workers import Workers

HORIZON = "horizon"
HORIZON_KEYS = (HORIZON, PLANNED_LOG_HORIZON, f"e4.{PLANNED_LOG_HORIZON}")  # sweeps of these are about regret / log T


@dataclass(frozen=True)
class Point:
    """One setting of the varied values, and how each algorithm did there."""

    values: dict[str, Any]
    c_star: float | None
    summaries: list[Summary]


def sweep_points(
    scenario: Scenario,
    grid: Mapping[str, Sequence[Any]],
    runs: Any,
    workers: Workers,
    progress: ReportProgress = lambda share: None,
) -> list[Point]:
    limits.SWEEP_POINTS.check(math.prod(map(len, grid.values())))
    scenarios = _Variants(scenario, grid)
    summaries = iter(Study(scenarios, runs, workers).finish(progress))
    # A label must not state a value that the sweep replaces.
    labels = _varied(scenario, dict.fromkeys(filter(scenarios.owners.get, grid), UNSET), scenarios.owners).labels
    return [
        Point(values, varied.shared_c_star, [replace(next(summaries), label=label) for label in labels])
        for values, varied in zip(scenarios.settings, scenarios, strict=True)
    ]


class _Variants(Sequence[Scenario]):
    """The scenario of each point, built when it is asked for. Only the last is kept, since instances can be large."""

    def __init__(self, scenario: Scenario, grid: Mapping[str, Sequence[Any]]) -> None:
        self.owners = owners = {key: _owners(scenario, key) for key in grid}
        self.settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        self._built = lru_cache(maxsize=1)(lambda place: _varied(scenario, self.settings[place], owners))

    def __len__(self) -> int:
        return len(self.settings)

    def __getitem__(self, place: Any) -> Any:
        return self._built(place)


def _owners(scenario: Scenario, key: str) -> dict[int, str]:
    """The slots whose algorithm has this parameter, each with the parameter's name. Empty for other keys."""
    fields = list(parameters_of(scenario.kind))
    if not scenario.fields and key.partition(".")[0] in fields:
        raise BanditscopeError(
            f"An Instance is fixed, so its {key} cannot be varied. Compare several, or use a scenario."
        )
    if key == HORIZON or key.partition(".")[0] in fields:
        return {}
    owners, known = {}, [HORIZON, *fields]
    for slot, choice in enumerate(scenario.algorithms):
        for name in parameters_of(type(as_configured(choice.build()[0]))):
            known += [name, f"{choice.name}.{name}"]
            if key in known[-2:]:
                owners[slot] = name
    if not owners:
        raise unknown("key to vary", key, dict.fromkeys(known))
    if len(names := {scenario.algorithms[slot].name for slot in owners}) > 1 and key != "lambda":
        raise BanditscopeError(f"{' and '.join(sorted(names))} each have a {key}. Say whose, as in {min(names)}.{key}.")
    return owners


def _varied(scenario: Scenario, values: dict[str, Any], owners: dict[str, dict[int, str]]) -> Scenario:
    algorithms = [
        replace(
            choice,
            parameters=overlaid(choice.parameters, {owners[k][slot]: values[k] for k in values if slot in owners[k]}),
        )
        for slot, choice in enumerate(scenario.algorithms)
    ]
    fields = {key: value for key, value in values.items() if not owners[key] and key != HORIZON}
    return scenario.changed(horizon=values.get(HORIZON), fields=fields, algorithms=algorithms)
