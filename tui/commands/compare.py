"""banditscope compare: algorithms side by side, over many seeds."""

from collections.abc import Sequence
from typing import Any

from ...engine.common.value_syntax import typed_value
from ...engine.studies.cluster import workers_for
from ...engine.studies.report.results import ComparisonResults, Statistic
from ...engine.studies.study import Study
from ..arguments.to_scenario import scenario_from
from .console import progress
from .study_output import check_files, report

ADVICE = "To step through one of these runs, leave out `compare` and --runs, and pass its seed with --seed."


def main(
    origins: Sequence[str],
    runs: str,
    workers: int | None,
    scheduler: str | None,
    statistic: Statistic,
    output: str,
    figure: str | None,
    curves: str | None,
    **options: Any,
) -> None:
    scenarios = [scenario_from(name, **options) for name in origins]
    check_files(figure, curves, [file for scenario in scenarios for file in scenario.files])
    with progress("Comparing") as advance:
        summaries = Study(scenarios, typed_value(runs), workers_for(workers, scheduler)).finish(advance)
    report(scenarios, ComparisonResults(scenarios, summaries, statistic), output, figure, curves, ADVICE)
