"""What a study's plots show, apart from how they are drawn: in the terminal, in the app or to a file."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.formatting import printable
from ...common.value_syntax import value_text
from ...inputs.algorithm_choice import settings_text
from ...problem.problem import horizon_in_formulas
from ..summary import Spread, Summary
from ..sweep import HORIZON, HORIZON_KEYS, Point

WIDE_RANGE = 30  # values that differ by more than this factor get a log axis


class Line(NamedTuple):
    """One curve, perhaps with a band around it."""

    label: str
    x: Floats
    y: Floats
    band: tuple[Floats, Floats] | None = None
    slot: int | None = None  # picks its colour; None for a line of theory


class Picture(NamedTuple):
    """One plot."""

    title: str
    x_label: str
    lines: list[Line]
    log_x: bool = False
    log_y: bool = False
    categories: Sequence[str] = ()  # names for x = 0, 1, 2, ...
    points: bool = False  # whether each value was measured apart, and deserves a mark

    @property
    def floor(self) -> float:
        """The least value worth showing. Curves over time all start at 0, so on a log axis their ends decide."""
        values = [y for line in self.lines for y in (line.y if self.points else line.y[-1:]) if y > 0]
        return min(values, default=1.0) / (1.5 if self.points else 3) if self.log_y else 0.0


def _line(label: str, x: Floats, spread: Spread, statistic: str, slot: int) -> Line:
    if statistic == "median":
        return Line(label, x, spread.median, (spread.q1, spread.q3), slot)
    error = 2 * np.nan_to_num(spread.se)
    return Line(label, x, spread.mean, (np.maximum(spread.mean - error, 0), spread.mean + error), slot)


def _titled(name: str, statistic: str) -> str:
    return f"{name}, {'median and quartiles' if statistic == 'median' else 'mean ± 2 s.e.'}"


def _wide(values: Sequence[float] | Floats) -> bool:
    positive = [value for value in values if value > 0]
    return bool(positive and max(positive) > WIDE_RANGE * min(positive))


def curve_pictures(summaries: Sequence[Summary], c_star: float | None, statistic: str) -> list[Picture]:
    regret = [_line(s.label, s.times, s.regret_curve, statistic, slot) for slot, s in enumerate(summaries)]
    batches = [Line(s.label, s.times, s.batch_curve.mean, None, slot) for slot, s in enumerate(summaries)]
    wide = [_wide([line.y[-1] for line in lines]) for lines in (regret, batches)]
    if c_star and summaries[0].log_horizon != math.log(horizon_in_formulas(summaries[0].horizon)):
        level = np.full(len(summaries[0].times), c_star * summaries[0].log_horizon)
        regret.append(Line("c*·log T, as planned", summaries[0].times, level))
    elif c_star:
        regret.append(Line("c*·log t", summaries[0].times, c_star * np.log(np.maximum(summaries[0].times, 1))))
    return [
        Picture(_titled("Regret", statistic), "round", regret, log_y=wide[0]),
        Picture("Batches, mean", "round", batches, log_y=wide[1]),
    ]


def sweep_pictures(points: Sequence[Point], statistic: str) -> list[Picture]:
    """Against the horizon if it was varied, with regret over log T beside c*; else against the first key."""
    key = next((key for key in HORIZON_KEYS if key in points[0].values), next(iter(points[0].values)))
    per_log_t = key in HORIZON_KEYS
    names = list(dict.fromkeys(value_text(point.values[key]) for point in points))
    numeric = all(
        isinstance(point.values[key], int | float) and not isinstance(point.values[key], bool) for point in points
    )

    def place(point: Point) -> float:
        return point.values[key] if numeric else names.index(value_text(point.values[key]))

    groups: dict[str, list[Point]] = {}
    for point in sorted(points, key=place):
        groups.setdefault(settings_text({k: v for k, v in point.values.items() if k != key}), []).append(point)

    regret = []
    batches = []
    stops = []
    theory = {}
    for rest, group in groups.items():
        x = np.array([place(point) for point in group], float)
        for summaries in zip(*(point.summaries for point in group), strict=True):
            label, slot = printable(f"{summaries[0].label} {rest}".strip()), len(regret)
            scale = np.array([summary.log_horizon if per_log_t else 1 for summary in summaries])
            if key != HORIZON and per_log_t and "stop" in summaries[0].rates:
                stops.append(Line(label, x, np.array([100 * s.rates["stop"] for s in summaries]), None, slot))
            regret.append(_line(label, x, _stacked([s.regret for s in summaries], scale), statistic, slot))
            batches.append(_line(label, x, _stacked([s.batches for s in summaries], 1), statistic, slot))
        if per_log_t and (c_star := group[0].c_star):
            theory.setdefault(f"{c_star:.4g}", Line(f"c* = {c_star:.4g}", x, np.full(len(x), c_star)))

    places = [place(point) for point in points]
    log_x = numeric and min(places) > 0 and _wide(places)
    across = "log T, as planned for" if per_log_t and key != HORIZON else key
    categories = () if numeric else list(map(printable, names))
    plots = (("Regret / log T" if per_log_t else "Regret", [*regret, *theory.values()]), ("Batches", batches))
    pictures = [
        Picture(
            _titled(name, statistic),
            across,
            lines,
            log_x,
            _wide([y for line in lines for y in line.y]),
            categories,
            True,
        )
        for name, lines in plots
    ]
    if stops:
        pictures.append(Picture("Runs that stop, %", across, stops, log_x, False, categories, True))
    return pictures


def _stacked(spreads: list[Spread], scale: Any) -> Spread:
    return Spread(*(np.array(values) / scale for values in zip(*spreads, strict=True)))
