"""Regret so far, beside the scenario's other algorithms and the line c*·log t."""

import numpy as np
from rich.text import Text

from ....engine.algorithms.about import PLANNED_LOG_HORIZON
from ....engine.common.formatting import number
from ....engine.runs.frames import curve_of
from ....engine.steps.readings import Scalar
from .. import chart
from ..axes import Axis, round_above
from ..gauges import points_at
from ..legend import LegendEntry, legend
from ..lines import Caption, paragraph
from ..view import View

PLOT_ROWS = 8
MOST_BOUNDARY_LINES = 10


HELP = (
    "Regret is the reward lost to not always pulling the best arm; only the simulator knows it. Each curve "
    "ends in the digit that switches to its algorithm. ┊ ends a batch, as does a tick along the top. As T grows, "
    "no algorithm that works on every instance can stay below c*·log t; at a given T one may. For AP-UCB, l also "
    "draws the bound of its Theorem 4.1."
)


def caption(view: View) -> Caption:
    clock = "log time" if view.log_time else "rounds"
    return Caption("Regret", Text(f"{clock}  ◆ simulator only" if view.frame.truth else "", view.look.palette.muted))


def _bounds(view: View) -> list[tuple[int, Scalar]]:
    """A theorem's bound on the regret, at each round where the run has stated one."""
    stated = ((frame.t, frame.readings.get(key)) for frame in view.past for key in frame.fresh)
    return [(t, one) for t, one in stated if isinstance(one, Scalar) and one.quantity.bounds_regret]


def _bound_line(view: View, bound: Scalar, regret: float, width: int) -> Text:
    palette, spell = view.look.palette, view.look.spell
    name, value = Text(f"{bound.quantity.symbol}:", palette.muted), spell(f"≤ {number(bound.value)}")
    name.truncate(width - len(value) - 1, overflow="ellipsis")
    line = Text.assemble(name, " ", (value, points_at(bound.key, "none")))
    ratio = f", {number(bound.value / regret)} times the regret" if regret else ""
    return line.append(ratio if line.cell_len + len(ratio) <= width else "", palette.muted)


def draw(view: View, width: int, height: int) -> list[Text]:
    palette, now, horizon = view.look.palette, view.frame.t, view.run.horizon
    own = curve_of(view.past)
    if own is None or not view.show_truth:
        hint = " Press t to reveal it." if view.has_letter_keys else ""
        why = f"which is hidden.{hint}" if own else "which nobody knows here."
        return paragraph(view.look.spell(f"Regret needs the true θ, {why}"), width, palette.muted)
    reach = max(min(round_above(1.05 * now), horizon) if now else horizon, 2)
    time = Axis(1, max(reach, 10), log=True) if view.log_time else Axis(0, reach)
    grid = time.spread(width // 2)
    times = np.append(grid[grid < now], now)

    ends = np.unique([frame.t for frame in view.past if frame.t])
    few = view.frame.batch <= MOST_BOUNDARY_LINES
    curves = {slot: curve for slot, curve in sorted(view.curves.items()) if slot != view.slot} | {view.slot: own}
    series = []
    labels = []
    named = {}
    planned = view.run.settings.get(PLANNED_LOG_HORIZON)
    c_star = view.c_star if view.focus.shows_c_star else None
    if c_star is not None:
        log_t = np.full(len(times), planned) if planned else np.log(np.maximum(times, 1))
        bound = c_star * log_t
        series.append(chart.Series(times, bound, palette.truth, joined=False))
    if view.ghost:
        reached = times[times <= view.ghost.t[-1]]
        series.append(chart.Series(reached, view.ghost.sampled(reached).regret, palette.muted))
    for slot, curve in curves.items():
        at = np.union1d(times, ends) if few and slot == view.slot else times
        regret, colour = curve.sampled(at).regret, palette.curve(slot)
        series.append(chart.Series(at, regret, colour))
        if now:
            labels.append(chart.Label(now, regret[-1], str(slot + 1), f"bold {colour}"))
        name = f"{slot + 1} {view.heading.labels[slot]}"
        style = f"bold {colour}" if slot == view.slot else colour
        named[slot] = LegendEntry(view.look.spell(name), style, number(regret[-1]))

    entries = [named[slot] for slot in sorted(named)]
    if view.ghost:
        entries.append(LegendEntry("━ before", palette.muted, number(view.ghost.sampled(times).regret[-1])))
    if c_star is not None:
        entries.append(
            LegendEntry(
                "··· c*·log T as planned" if planned else "··· c*·log t", palette.truth, number(series[0].y[-1])
            )
        )
    key = legend(entries, width, most_rows=min(max(height - PLOT_ROWS, 1), 3))
    size = Axis.around(np.concatenate([one.y for one in series]))
    if bounds := _bounds(view):
        key.append(_bound_line(view, bounds[-1][1], own.regret.item(-1), width))
        if view.log_time:  # the bound is so far above the regret that only a log scale shows both
            rounds, values = np.array([(t, bound.value) for t, bound in bounds]).T
            series.append(chart.Series(rounds, values, palette.text))
            labels.append(chart.Label(rounds[-1], values[-1], "bound", palette.text))
            size = Axis.around(np.append(values, own.regret), log=True, decades=6)
    if not few and view.frame.batch < now:
        series.insert(0, chart.Series(ends, np.full(len(ends), size.high), palette.muted, joined=False, marker="╷"))
    if not now:
        hint = view.look.spell("No pulls yet. Press →" if len(view.run.frames) > 1 else "No pulls yet.")
        labels.append(chart.Label(time.spread(5)[1], size.high / 2, hint, palette.muted))
    verticals = ends.tolist() if few else []
    return key + chart.draw(width, height - len(key), (time, size), series, palette.muted, labels, verticals)
