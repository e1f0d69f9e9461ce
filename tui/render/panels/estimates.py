"""A real experiment's estimates, each with its interval, on one scale."""

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import StyleType
from rich.text import Text

from ....engine.common.arrays import Floats
from ....engine.common.formatting import counted
from ....engine.steps.quantity import Hue
from ....engine.steps.readings import Standing
from ..axes import Axis, tick_labels
from ..gauges import points_at
from ..lines import Caption, paragraph
from ..overlay import cell_of
from ..view import View

COLUMNS_FOR_A_TICK = 11

Marks = dict[int, tuple[str, StyleType]]  # by cell

HELP = (
    "The best arms come first. ● is an arm's own estimate, in its 95% interval, and ┊ is the leader's. ◇ is what the "
    "model says, for as long as it fits. Two arms can differ surely though their intervals overlap a little."
)


def caption(view: View) -> Caption:
    standing, palette = view.frame.standing, view.look.palette
    if standing is None:
        return Caption("Estimates")
    note = Text.assemble(("● own, with its 95% interval", palette.curves[Hue.BLUE]))
    if standing.by_model is not None:
        note.append("  ◇ the model's", palette.curves[Hue.PINK])
    return Caption(f"Estimates: {'lower' if standing.lowest_is_best else 'higher'} is better", note)


def draw(view: View, width: int, height: int) -> list[Text]:
    standing, palette = view.frame.standing, view.look.palette
    if standing is None:
        return paragraph("Each arm's estimate appears here once a batch is recorded.", width, palette.muted)
    ranked = _best_first(standing)
    arms = ranked if len(ranked) < height else ranked[: max(height - 2, 1)]
    name_width = min(max(cell_len(view.names[arm]) for arm in arms), width * 2 // 5)
    cells = max(width - name_width - 3, 4)

    by_model = [] if standing.by_model is None else standing.by_model[0, arms]
    values = np.append(standing.own[:, arms], by_model)
    axis = Axis.spanning(values[np.isfinite(values)], margins=(0.04, 0.04))
    lines, is_roomy = [], 2 * len(arms) < height
    for arm in arms:
        name = Text(view.names[arm], "bold" if arm == standing.leader else "")
        name.truncate(name_width, overflow="ellipsis", pad=True)
        mark = "★" if arm == standing.leader else "☆" if arm == standing.rival else " "
        lines.append(Text.assemble((mark, palette.accent), " ", name, " ", _row(view, standing, arm, axis, cells)))
        if is_roomy:
            lines.append(Text(" " * (name_width + 3)) + _joined(_guide(view, standing, axis, cells), cells))
    lines.append(Text(" " * (name_width + 3) + _scale(axis, cells), palette.muted))
    if len(arms) < len(ranked):
        lines.append(Text(f"  and {counted(len(ranked) - len(arms), 'arm')} more", palette.muted))
    return lines


def _best_first(standing: Standing) -> list[int]:
    estimates = standing.own[0]
    if standing.by_model is not None:
        estimates = np.where(np.isnan(estimates), standing.by_model[0], estimates)
    order = np.argsort(estimates if standing.lowest_is_best else -estimates, kind="stable")  # NaN goes last
    return [standing.leader, *order[order != standing.leader].tolist()]


def _cells_at(values: Floats, axis: Axis, cells: int) -> list[int]:
    """Of those that are numbers."""
    return cell_of(axis.place(values[np.isfinite(values)]), cells).tolist()


def _row(view: View, standing: Standing, arm: int, axis: Axis, cells: int) -> Text:
    palette = view.look.palette
    own = points_at(f"own.{arm}", palette.curves[Hue.BLUE])
    drawn = _guide(view, standing, axis, cells)
    if ends := _cells_at(standing.own[1:, arm], axis, cells):
        drawn |= dict.fromkeys(range(ends[0], ends[-1]), ("─", own)) | {ends[0]: ("├", own), ends[-1]: ("┤", own)}
    if standing.by_model is not None:
        by_model = points_at(f"model.{arm}", f"bold {palette.curves[Hue.PINK]}")
        drawn |= dict.fromkeys(_cells_at(standing.by_model[:1, arm], axis, cells), ("◇", by_model))
    drawn |= dict.fromkeys(_cells_at(standing.own[:1, arm], axis, cells), ("●", own))
    return _joined(drawn, cells)


def _guide(view: View, standing: Standing, axis: Axis, cells: int) -> Marks:
    return dict.fromkeys(_cells_at(standing.own[:1, standing.leader], axis, cells), ("┊", view.look.palette.faint))


def _joined(marks: Marks, cells: int) -> Text:
    return Text.assemble(*(marks.get(cell, " ") for cell in range(cells)))


def _scale(axis: Axis, cells: int) -> str:
    """Each label starts at its tick, or ends there if it would run off the end."""
    ticks = axis.ticks(cells // COLUMNS_FOR_A_TICK + 1)
    line = ""
    for cell, label in zip(_cells_at(np.array(ticks), axis, cells), tick_labels(ticks), strict=True):
        start, text = (cell, f"╵{label}") if cell + len(label) < cells else (cell - len(label), f"{label}╵")
        if start > len(line) or (not line and start >= 0):
            line = set_cell_size(line, start) + text
    return line
