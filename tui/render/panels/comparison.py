"""The panels of the compare screen."""

from dataclasses import dataclass

import numpy as np
from rich.cells import set_cell_size
from rich.text import Text

from ....engine.common.formatting import number, tick_label, with_error
from ....engine.studies.report.pictures import Picture
from ....engine.studies.summary import Summary
from ..axes import Axis
from ..lines import Caption, right_aligned
from ..look import Look
from ..overlay import cell_of
from ..plot_text import picture_lines


@dataclass(frozen=True, eq=False)
class Comparison:
    """What the compare screen is drawn from."""

    summaries: list[Summary]
    pictures: list[Picture]
    selected: int | None
    look: Look


def curves_caption(view: Comparison, which: int) -> Caption:
    if not view.pictures:
        return Caption("")
    picture, notes = view.pictures[which], []
    if picture.lines[-1].slot is None:
        notes.append(f"··· {picture.lines[-1].label}")
    if picture.log_y:
        notes.append("log scale")
    return Caption(view.look.spell(picture.title), Text("  ".join(notes), view.look.palette.muted))


def draw_curves(view: Comparison, width: int, height: int, which: int) -> list[Text]:
    if not view.pictures:
        return [Text("Waiting for the first runs.", view.look.palette.muted)]
    return picture_lines(view.pictures[which], width, height, view.look, on_top=view.selected)


def standings_caption(view: Comparison) -> Caption:
    return Caption("Final regret", Text("├ best   ▒ middle half   ┃ median   ┤ worst", view.look.palette.muted))


def draw_standings(view: Comparison, width: int, height: int) -> list[Text]:
    """A row an algorithm, with the spread of its final regret on an axis that all rows share."""
    if not view.summaries:
        return []
    palette, spell = view.look.palette, view.look.spell
    columns = {
        "runs": [number(s.runs) for s in view.summaries],
        spell("mean ± s.e."): [spell(with_error(s.regret.mean, s.regret.se)) for s in view.summaries],
        "median": [number(s.regret.median) for s in view.summaries],
        "batches": [number(s.batches.mean) for s in view.summaries],
    }
    header, *rows = ("".join(cells) for cells in right_aligned(columns))
    names = [spell(f"{slot + 1} {s.label}") for slot, s in enumerate(view.summaries)]
    name_width = min(max(map(len, names)), max(width - len(header) - 24, 8))
    room = max(width - name_width - len(header) - 4, 4)
    extremes = np.array([value for s in view.summaries for value in (s.regrets.min(), s.regrets.max())])
    axis = Axis.around(extremes, log=view.pictures[0].log_y, decades=6)

    lines = [Text(f"  {'':<{name_width}}{header}  {ruler(axis, room)}", palette.muted)]
    top = max((view.selected or 0) - (height - 2), 0)
    for slot, summary in list(enumerate(view.summaries))[top:]:
        colour, chosen = palette.curve(slot), slot == view.selected
        mark, name = ("▶ " if chosen else "  ", palette.accent), (set_cell_size(names[slot], name_width), colour)
        row = Text.assemble(mark, name, rows[slot], "  ", (_box(summary, axis, room), colour))
        row.stylize(f"bold on {palette.surface}" if chosen else "")
        lines.append(row)
    return lines


def _cells(axis: Axis, values: list[float], room: int) -> list[int]:
    return cell_of(axis.place(np.array(values)), room).tolist()


def ruler(axis: Axis, room: int) -> str:
    line, ticks = "", axis.ticks(room // 6)
    for value, cell in zip(ticks, _cells(axis, ticks, room), strict=True):
        label = tick_label(value)
        start = max(min(cell - len(label) // 2, room - len(label)), 0)
        line = line.ljust(start) + label if start > len(line) or not line else line
    return line


def _box(summary: Summary, axis: Axis, room: int) -> str:
    best, q1, median, q3, worst = _cells(axis, np.quantile(summary.regrets, (0, 0.25, 0.5, 0.75, 1)).tolist(), room)
    cells = [" " if not best <= cell <= worst else "─" for cell in range(room)]
    cells[best], cells[worst] = "├", "┤"
    cells[q1 : q3 + 1] = "▒" * (q3 - q1 + 1)
    cells[median] = "┃"
    return "".join(cells)
