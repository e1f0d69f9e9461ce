"""banditscope sweep: compare, over a grid of values."""

from collections.abc import Sequence
from typing import Any

from ...engine.common.errors import BanditscopeError
from ...engine.common.value_syntax import assignment, split_values, typed_value
from ...engine.studies.cluster import workers_for
from ...engine.studies.report.results import Statistic, SweepResults
from ...engine.studies.sweep import HORIZON, sweep_points
from ..arguments.to_scenario import scenario_from
from .study_output import check_files, report, study_progress


def main(
    vary: Sequence[str],
    runs: str,
    workers: int | None,
    scheduler: str | None,
    statistic: Statistic,
    output: str,
    figure: str | None,
    curves: str | None,
    **options: Any,
) -> None:
    scenario, grid = scenario_from(**options), _grid(vary)
    check_files(figure, curves, scenario.files)
    crew = workers_for(workers, scheduler)
    with study_progress("Sweeping", crew, prints_plots=output == "table") as advance:
        points = sweep_points(scenario, grid, typed_value(runs), crew, advance)
    report([scenario], SweepResults(scenario, points, statistic), output, figure, curves)


def _grid(vary: Sequence[str]) -> dict[str, list[Any]]:
    grid = {}
    for text in vary:
        key, values = assignment(text, "horizon=1e4,1e6")
        key = HORIZON if key == "T" else key
        if key in grid:
            raise BanditscopeError(f"{key} is varied twice. List all its values in one --vary.")
        grid[key] = [typed_value(value) for value in split_values(values)]
    return grid
