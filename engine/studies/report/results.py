"""What `compare` and `sweep` give, in every form that can be asked for."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ...algorithms.about import PLANNED_LOG_HORIZON
from ...common.csv_text import as_csv
from ...common.formatting import counted, duration, number, percent, printable, with_error
from ...common.value_syntax import value_text
from ...inputs.scenario import Scenario
from ..summary import Summary
from ..sweep import HORIZON_KEYS, Point
from .figure import Rows, figure_of
from .pictures import curve_pictures, sweep_pictures
from .records import curve_records, flat, record
from .tables import TextTable

MOST_ROWS_IN_A_REPR = 12
Statistic = Literal["mean", "median"]


class Cell(NamedTuple):
    """One algorithm in one setting."""

    scenario: str
    setting: Mapping[str, Any]  # what tells its row from those of the same algorithm
    summary: Summary


def study_title(scenario: Scenario, runs: int, varied: Collection[str] = ()) -> str:
    """The facts that hold for all of a study's runs."""
    fixed = scenario.facts[:-1]
    if varied:  # any other key may change any fact
        fixed = [fact for fact in fixed if list(varied) == ["horizon"] and not fact.startswith("T=")]
    seeds = f"{counted(runs, 'run')} from seed {scenario.seed}"
    return "   ".join(filter(None, (scenario.title, "  ".join(fixed), seeds)))


class Results:
    """`rows`, `curves` and `runs` are lists of flat dicts, which go straight into `pandas.DataFrame`."""

    def __init__(self, title: str, cells: list[Cell], statistic: Statistic) -> None:
        self.title = title
        self.cells = cells
        self.statistic: Statistic = statistic

    @property
    def records(self) -> list[dict[str, Any]]:
        """As the JSON has them."""
        raise NotImplementedError

    @property
    def pictures(self) -> Rows:
        raise NotImplementedError

    def _c_star_of(self, place: int) -> float | None:
        """That of all runs of this cell, if they share one."""
        raise NotImplementedError

    def _last_columns(self) -> dict[str, list[str]]:
        return {}

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One for each algorithm and setting, as the CSV has."""
        return [flat({key: value for key, value in one.items() if key != "c_stars"}) for one in self.records]

    @property
    def curves(self) -> list[dict[str, Any]]:
        """Regret and batches over time. Runs with the same horizon share one grid of about a hundred rounds."""
        return [flat({**cell.setting, **point}) for cell in self.cells for point in curve_records(cell.summary)]

    @property
    def runs(self) -> list[dict[str, Any]]:
        """One for each run, with its own c*."""
        rows = []
        for place, (scenario, setting, summary) in enumerate(self.cells):
            names = {"scenario": scenario, **setting, "algorithm": summary.algorithm, "label": summary.label}
            c_stars = (
                np.full(summary.runs, self._c_star_of(place), float) if summary.c_stars is None else summary.c_stars
            )
            for run, (regret, batches, c_star) in enumerate(
                zip(summary.regrets, summary.batch_counts, c_stars, strict=True)
            ):
                rows.append(
                    flat(
                        {
                            **names,
                            "seed": summary.first_seed + run,
                            "regret": regret,
                            "batches": int(batches),
                            "c_star": c_star,
                        }
                    )
                )
        return rows

    def figure(self) -> Any:
        """A matplotlib figure."""
        return figure_of(self.pictures)

    def table(self, for_a_paper: bool = False) -> TextTable:
        """One for a paper leaves out what belongs to this machine and these seeds."""
        summaries, settings = [cell.summary for cell in self.cells], [cell.setting for cell in self.cells]
        columns = {key: [_setting_text(setting[key]) for setting in settings] for key in settings[0]}
        columns["algorithm"] = [s.label for s in summaries]
        names = len(columns)
        columns["mean ± s.e."] = [with_error(s.regret.mean, s.regret.se) for s in summaries]
        columns["median"] = [number(s.regret.median) for s in summaries]
        # With a planned horizon, what matters is whether the stop fired, and whether the run was the one planned.
        if any(PLANNED_LOG_HORIZON in key for key in settings[0]) or any(s.rates.get("cut_short") for s in summaries):
            columns["stop"] = [percent(s.rates.get("stop", math.nan)) for s in summaries]
            columns["cut short"] = [percent(s.rates.get("cut_short", math.nan)) for s in summaries]
        else:
            columns["quartiles"] = [f"{number(s.regret.q1)}–{number(s.regret.q3)}" for s in summaries]
        if not all(math.isnan(s.wrong_choice_rate) for s in summaries):
            columns["wrong choice"] = [percent(s.wrong_choice_rate) for s in summaries]
        columns |= self._last_columns()
        columns["batches"] = [number(s.batches.mean) for s in summaries]
        columns["a run"] = [duration(s.seconds_per_run) for s in summaries]
        for header in ("worst seed", "a run") if for_a_paper else ():
            columns.pop(header, None)
        return TextTable(list(columns), [list(row) for row in zip(*columns.values(), strict=True)], names)

    def to_csv(self) -> str:
        return as_csv(self.rows)

    def to_markdown(self) -> str:
        return self.table(for_a_paper=True).as_markdown()

    def to_latex(self) -> str:
        from anyascii import anyascii

        return f"% Regret at the horizon: {printable(anyascii(self.title))}\n{self.table(for_a_paper=True).as_latex()}"

    def __repr__(self) -> str:
        table = self.table(for_a_paper=True)
        hidden = len(table.rows) - MOST_ROWS_IN_A_REPR
        more = f"\nand {counted(hidden, 'row')} more" if hidden > 0 else ""
        first_rows = table._replace(rows=table.rows[:MOST_ROWS_IN_A_REPR]).as_text()
        return f"Regret at the horizon: {self.title}\n{first_rows}{more}"

    def _repr_html_(self) -> str:
        return self.table().as_html(f"Regret at the horizon: {self.title}")


class ComparisonResults(Results):
    """Every algorithm of one or more scenarios."""

    def __init__(self, scenarios: Sequence[Scenario], summaries: Sequence[Summary], statistic: Statistic) -> None:
        self._owners = [scenario for scenario in scenarios for _ in scenario.algorithms]
        self._scenarios = scenarios
        uses = Counter(scenario.name for scenario in scenarios)
        names = [
            scenario.name if uses[scenario.name] == 1 else f"{scenario.name} ({place})"
            for place, scenario in enumerate(scenarios, start=1)
            for _ in scenario.algorithms
        ]
        cells = [
            Cell(name, {"scenario": name} if len(scenarios) > 1 else {}, summary)
            for name, summary in zip(names, summaries, strict=True)
        ]
        runs = summaries[0].runs
        many = f"{counted(len(scenarios), 'scenario')}   {counted(runs, 'run')} each"
        super().__init__(many if len(scenarios) > 1 else study_title(scenarios[0], runs), cells, statistic)

    @property
    def records(self) -> list[dict[str, Any]]:
        return [
            {**record(cell.summary), "scenario": cell.scenario, **_own_c_stars(cell.summary)} for cell in self.cells
        ]

    @property
    def pictures(self) -> Rows:
        summaries = iter(cell.summary for cell in self.cells)
        rows = []
        for scenario in self._scenarios:
            own = [next(summaries) for _ in scenario.algorithms]
            rows.append(
                (study_title(scenario, own[0].runs), curve_pictures(own, scenario.shared_c_star, self.statistic))
            )
        return rows

    def _c_star_of(self, place: int) -> float | None:
        return self._owners[place].shared_c_star

    def _last_columns(self) -> dict[str, list[str]]:
        return {"worst seed": [str(cell.summary.notable_seeds["worst"]) for cell in self.cells]}


class SweepResults(Results):
    """Every algorithm at every point of a grid."""

    def __init__(self, scenario: Scenario, points: Sequence[Point], statistic: Statistic) -> None:
        self._points = points
        self._c_stars = [point.c_star for point in points for _ in point.summaries]
        cells = [
            Cell(scenario.name, _apart_from_results(point.values), summary)
            for point in points
            for summary in point.summaries
        ]
        super().__init__(study_title(scenario, cells[0].summary.runs, points[0].values), cells, statistic)

    @property
    def records(self) -> list[dict[str, Any]]:
        settings = [point.values for point in self._points for _ in point.summaries]
        return [
            {
                "point": setting,
                **record(summary),
                "regret_per_log_t": _per_log_t(summary),
                "c_star": c_star,
                "scenario": scenario,
                **_own_c_stars(summary),
            }
            for (scenario, _, summary), setting, c_star in zip(self.cells, settings, self._c_stars, strict=True)
        ]

    @property
    def pictures(self) -> Rows:
        return [(self.title, sweep_pictures(self._points, self.statistic))]

    def _c_star_of(self, place: int) -> float | None:
        return self._c_stars[place]

    def _last_columns(self) -> dict[str, list[str]]:
        if self._points[0].values.keys().isdisjoint(HORIZON_KEYS):
            return {}
        return {f"{self.statistic}/log T": [number(_per_log_t(cell.summary)[self.statistic]) for cell in self.cells]}


def _apart_from_results(setting: dict[str, Any]) -> dict[str, Any]:
    """A parameter may be called what a column of results is, as `batches` is."""
    taken = ("algorithm", "label", "scenario", "seed", "t", "regret", "median", "batches", "stop", "c_star")
    return {f"{key} (setting)" if key in taken else key: value for key, value in setting.items()}


def _per_log_t(summary: Summary) -> dict[str, Any]:
    return {"mean": summary.regret.mean / summary.log_horizon, "median": summary.regret.median / summary.log_horizon}


def _own_c_stars(summary: Summary) -> dict[str, Any]:
    return {} if summary.c_stars is None else {"c_stars": summary.c_stars}


def _setting_text(value: Any) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return number(value, 12) if is_number else printable(value if isinstance(value, str) else value_text(value))
