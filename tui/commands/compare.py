"""banditscope compare: algorithms side by side, over many seeds."""

from collections.abc import Sequence
from typing import Any

from ...engine.common.formatting import printable
from ...engine.common.value_syntax import typed_value
from ...engine.inputs.scenario import Scenario
from ...engine.studies.cluster import workers_for
from ...engine.studies.report.results import ComparisonResults, Statistic
from ...engine.studies.study import Study
from ...engine.studies.summary import Summary
from ..arguments.to_command import command_for
from ..arguments.to_scenario import scenario_from
from .study_output import check_files, report, study_progress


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
    crew = workers_for(workers, scheduler)
    with study_progress("Comparing", crew, prints_plots=output == "table") as advance:
        summaries = Study(scenarios, typed_value(runs), crew).finish(advance)
    results = ComparisonResults(scenarios, summaries, statistic)
    report(scenarios, results, output, figure, curves, _advice(scenarios[0], summaries[0]))


def _advice(scenario: Scenario, summary: Summary) -> str:
    """The whole command, since one that was edited from this one would keep --figure and overwrite its file."""
    command = command_for(scenario.changed(seed=summary.notable_seeds["worst"]), slot=0)
    return printable(f"To step through the worst run of {summary.label}:  {command}")
