"""The rows of the dialog that records a batch: what was planned, what is typed, and how that is understood."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from ....engine.common.formatting import printable
from ..look import Look

LONGEST_NAME, PLANNED_WIDTH, UNDERSTOOD_WIDTH = 16, 9, 26


class Row(NamedTuple):
    """An arm, or something to do."""

    name: str
    planned: int = 0
    typed: str = ""
    understood: str = ""
    is_good: bool = True
    is_action: bool = False


class Sheet(NamedTuple):
    """What the rows are drawn from."""

    rows: Sequence[Row]
    place: int
    look: Look


def draw(sheet: Sheet, width: int, height: int) -> list[Text]:
    palette = sheet.look.palette
    top = max(min(sheet.place - height // 2, len(sheet.rows) - height + 1), 0)
    shown = sheet.rows[top : top + height - 1]
    name_width = min(max([3, *(cell_len(row.name) for row in shown if not row.is_action)]), LONGEST_NAME)
    typed_width = max(width - name_width - PLANNED_WIDTH - UNDERSTOOD_WIDTH - 6, 8)

    def cells(name: str, planned: str, typed: str, understood: Text) -> Text:
        return Text.assemble(
            _cut(name, name_width), planned.rjust(PLANNED_WIDTH), "  ", _cut(typed, typed_width), "  ", understood
        )

    lines = [Text("  ", palette.muted) + cells("arm", "planned", "outcomes", Text("read as"))]
    for place, row in enumerate(shown, start=top):
        if row.is_action:
            line = Text.assemble((f"[ {row.name} ]", f"bold {palette.accent}"), "  ", printable(row.typed))
        else:
            understood = Text(sheet.look.spell(row.understood), palette.holds if row.is_good else palette.fails)
            line = cells(row.name, f"{row.planned:,}" if row.planned else "none", row.typed, understood)
        line = Text.assemble(("▶ " if place == sheet.place else "  ", palette.accent), line)
        line.truncate(width, overflow="ellipsis", pad=True)
        line.stylize(Style(bgcolor=palette.surface if place == sheet.place else None, meta={"place": place}))
        lines.append(line)
    return lines


def _cut(words: str, width: int) -> Text:
    text = Text(printable(words))
    text.truncate(width, overflow="ellipsis", pad=True)
    return text
