"""A frame as plain data: its panels for a wide screen and for a phone, and the explanation of each number on them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from rich.text import Text

from ....engine.teaching.explain import explanations
from ...render import layout
from ...render.layout import BORDER_COLUMNS, BORDER_ROWS, Box
from ...render.panels import explanation, header, timeline
from ...render.panels.board import content_of
from ...render.view import View
from .markup import LOOK, CellRun, as_cells, as_html, escaped

WIDE_COLUMNS, PHONE_COLUMNS = 120, 50
STUDY_ROWS, PHONE_STUDY_COLUMNS = 24, 70


class Block(NamedTuple):
    """Lines of cells. With a title it is a panel, and otherwise a bare strip."""

    box: Box
    lines: list[list[CellRun]]
    title: str = ""  # as HTML, like the note
    note: str = ""
    is_lit: bool = False


class Picture(NamedTuple):
    """What `cells.js` paints."""

    wide: list[Block]
    phone: list[Block]
    explanations: dict[str, str]  # as HTML, by the key that a click gives
    say: str = ""

    def meanings(self, kind: str) -> list[Any]:
        """Of all that can be clicked on: each `number`, or each `stage`."""
        return _meanings((*self.wide, *self.phone), kind)


def _meanings(blocks: Iterable[Block], kind: str) -> list[Any]:
    metas = (meta for block in blocks for line in block.lines for *_, meta in line)
    return list(dict.fromkeys(meta[kind] for meta in metas if kind in meta))


def picture_of(view: View, rows: int) -> Picture:
    places = layout.places(view, WIDE_COLUMNS, rows)
    wide = list(_blocks(view, WIDE_COLUMNS, places))
    phone = list(_blocks(view, layout.MOST_PHONE_COLUMNS, layout.one_below_another(places, view, PHONE_COLUMNS)))
    return Picture(wide, phone, _explained(view, _meanings((*wide, *phone), "number")), escaped(view.frame.say))


def picture_of_a_study(draw: Callable[[int, int], list[Text]]) -> Picture:
    def drawn(columns: int) -> list[Block]:
        lines = draw(columns, STUDY_ROWS)
        return [Block(Box(0, 0, columns, len(lines)), list(map(as_cells, lines)))]

    return Picture(drawn(WIDE_COLUMNS), drawn(PHONE_STUDY_COLUMNS), {})


def _blocks(view: View, columns: int, places: layout.Places) -> Iterator[Block]:
    strips = (header, timeline)
    for row, strip in enumerate(strips):
        yield Block(Box(0, row, columns, 1), list(map(as_cells, strip.draw(view, columns, 1))))
    for name, box in places.items():
        lines, caption = content_of(name, view, box.width - BORDER_COLUMNS, box.height - BORDER_ROWS)
        title, note, is_lit = escaped(caption.title), as_html(caption.note), name == view.focus.panel
        yield Block(box._replace(y=box.y + len(strips)), list(map(as_cells, lines)), title, note, is_lit)


def _explained(view: View, keys: list[str]) -> dict[str, str]:
    arms = {int(arm) for key in keys if (arm := key.rpartition(".")[2]).isdecimal()}
    found = explanations(view.frame, view.names, sorted(arm for arm in arms if arm < len(view.names)))
    return {
        one.key: "".join(f"<p>{'<br>'.join(map(as_html, part))}</p>" for part in explanation.paragraphs(one, LOOK))
        for one in found
        if one.key in keys
    }
