"""One frame's geometry, weights or tests as a PNG, SVG or PDF for a slide."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ...engine.common.errors import BanditscopeError
from ...engine.common.formatting import number
from ...engine.steps import quantities
from ...engine.steps.readings import Directions, Gauge, Scalar
from ...engine.studies.report.figure import COLOURS, new_figure, write_figure
from ...engine.teaching.reasons import WhyDesign, WhyWeights, reason_for
from .geometry_data import map_of, ray_in_view
from .look import LIGHT
from .view import View

MOST_BARS = 12
BLUE, ORANGE, GREEN, PINK, RED, BLACK = COLOURS[:6]


def save_frame(view: View, panel: str, path: Path) -> None:
    is_one_bar = panel == "tests" and len(view.frame.gauges) == 1 and Directions.key not in view.frame.readings
    with new_figure(height=3 if is_one_bar else 6) as figure:
        title = (
            f"{view.run.label} after {view.frame.t:,} rounds\n{view.heading.title}   {'  '.join(view.heading.facts)}"
        )
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
        {"geometry": _geometry, "weights": _weights, "tests": _tests}[panel](view, figure)
    write_figure(figure, path)


def _geometry(view: View, figure: Any) -> None:
    picture, axes = map_of(view), figure.subplots()
    for place, ray in enumerate(picture.boundaries):
        label = None if place else "the best arm changes"
        axes.plot(*ray_in_view(ray, picture.axes, 2), color=BLACK, linewidth=1.5, label=label)
    if picture.earlier_ellipse is not None:
        axes.plot(*picture.earlier_ellipse.T, color=LIGHT.faint, linestyle="--", label="a batch ago")
    if picture.ellipse is not None:
        colour = GREEN if picture.is_clear else RED
        verdict = "clear of the boundaries" if picture.is_clear else "crosses a boundary"
        axes.fill(
            *picture.ellipse.T, facecolor=(colour, 0.15), edgecolor=colour, linewidth=2.5, label=f"now: {verdict}"
        )
    for point, marker, colour, label in (
        (picture.truth, "D", LIGHT.truth, "true θ"),
        (picture.estimate, "P", BLACK, "estimate"),
    ):
        if point is not None:
            axes.plot(*point, marker, color=colour, markersize=9, label=label)
    for name, point in picture.regions:
        axes.text(*point, f"{name} best", color=BLUE, fontweight="bold", ha="center", va="center")
    (x_axis, y_axis), (x_name, y_name) = picture.axes, picture.axis_names
    axes.set(xlim=x_axis[:2], ylim=y_axis[:2], xlabel=x_name, ylabel=y_name)
    figure.legend(loc="outside lower center", ncols=5, frameon=False)


def _weights(view: View, figure: Any) -> None:
    """The weights w with their reasons; or else the design π; or, before either, the programme behind c*."""
    planned = (reason_for(view.frame, quantity.key) for quantity in (quantities.WEIGHT, quantities.DESIGN))
    why = next(filter(None, planned), view.why_c_star)
    if isinstance(why, WhyDesign):
        arms = np.argsort(-np.nan_to_num(why.shares, nan=-1), kind="stable")[
            : min(np.isfinite(why.shares).sum(), MOST_BARS)
        ]
        left, right = figure.subplots(1, 2)
        _bars(left, view, arms, why.shares, "Share π of the pulls", BLUE)
        _bars(right, view, arms, why.variances, "Variance under π", BLUE, (why.rank, f"rank {why.rank}"))
    elif isinstance(why, WhyWeights) and why.cost:
        rivals = np.flatnonzero(why.evidence > 0)
        arms = rivals[why.prices[rivals].argsort(kind="stable")[:MOST_BARS]]
        loads = why.errors / why.needs
        left, middle, right = figure.subplots(1, 3)
        _bars(
            left,
            view,
            rivals[np.argsort(-loads[rivals])[:MOST_BARS]],
            loads,
            "A rival's error, over what it allows",
            PINK,
            (1, "binds"),
        )
        _bars(middle, view, arms, why.prices, "Price of a unit of evidence", ORANGE, (why.cost, "cheapest"))
        _bars(
            right,
            view,
            arms,
            why.weights,
            "Weight w" + (", at the true gaps" if why is view.why_c_star else ""),
            ORANGE,
        )
    else:
        raise BanditscopeError(f"{view.run.label} has no weights to draw at this frame.")


def _bars(
    axes: Any, view: View, arms: Any, values: Any, title: str, colour: str, mark: tuple[float, str] | None = None
) -> None:
    bars = axes.barh(range(len(arms)), values[arms], color=colour, height=0.6)
    axes.bar_label(bars, [number(value) for value in values[arms]], padding=6)
    axes.set_yticks(range(len(arms)), [view.names[arm][:20] for arm in arms])
    axes.set(title=title, ylim=(len(arms) - 0.5, -0.9), xlim=(0, 1.25 * values[arms].max()))
    axes.grid(False, axis="y")
    if mark:
        _mark(axes, *mark, height=-0.65)


def _mark(axes: Any, level: float, name: str, height: float) -> None:
    axes.axvline(level, color=BLACK, linewidth=1.5, linestyle="--")
    axes.annotate(name, (level, height), (4, 0), textcoords="offset points", va="center")


def _tests(view: View, figure: Any) -> None:
    gauges = [gauge for gauge in view.frame.gauges if math.isfinite(gauge.value) and math.isfinite(gauge.level)]
    if not gauges:
        raise BanditscopeError(f"{view.run.label} has made no test by this frame. Name a later one with `at=STEP`.")
    directions = view.frame.readings.get(Directions.key)
    grid = figure.add_gridspec(len(gauges), 2 if directions else 1)
    for row, gauge in enumerate(gauges):
        _gauge(figure.add_subplot(grid[row, 0]), gauge)
    if isinstance(directions, Directions):
        axes = figure.add_subplot(grid[:, 1])
        places = np.arange(1, len(directions.gains) + 1)
        axes.bar(places, directions.gains, color=np.where(directions.gains >= 1 - 1e-6, BLUE, RED))
        axes.axhline(1, color=LIGHT.faint, linewidth=1.5, label="as much as the last kept phase")
        axes.axhline(directions.mean, color=BLACK, linestyle="--", label=f"(C1) mean {number(directions.mean)}")
        label = f"(C2) geometric mean {number(directions.geometric_mean)}"
        axes.axhline(directions.geometric_mean, color=PINK, linestyle=":", label=label)
        axes.set(title="The plan's data in each direction", xlabel="direction")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.legend(frameon=False)


def _gauge(axes: Any, gauge: Gauge) -> None:
    quantity = gauge.quantity
    axes.barh([0], [gauge.value], color=GREEN if gauge.holds else RED, height=0.6)
    low, high = min(gauge.value, gauge.level, 0), max(gauge.value, gauge.level, 0)
    title = f"{quantity.symbol}: {gauge.comparison}, {quantity.verdict(gauge.holds)}"
    axes.set(title=title, yticks=[], ylim=(-0.5, 0.8), xlim=(low, high + 0.2 * (high - low or 1)))
    name = gauge.threshold.quantity.symbol if isinstance(gauge.threshold, Scalar) else "threshold"
    _mark(axes, gauge.level, name, height=0.55)
