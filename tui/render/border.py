"""A panel's border, with its caption."""

from typing import NamedTuple

from rich.text import Text

from .lines import Caption
from .look import Palette


class Border(NamedTuple):
    """Its first and last line, and what stands at each side of the lines between."""

    top: Text
    left: Text
    right: Text
    bottom: Text


def border(caption: Caption, width: int, palette: Palette, is_lit: bool) -> Border:
    corners, rule, side = ("┏┓┗┛", "━", "┃") if is_lit else ("╭╮╰╯", "─", "│")
    colour = palette.accent if is_lit else palette.faint

    def spaced(words: Text) -> Text:
        words = words.copy()
        words.truncate(max(width - 6, 0), overflow="ellipsis")
        return Text.assemble(" ", words, " ") if words else words

    title = spaced(Text(caption.title, f"bold {palette.accent if is_lit else palette.text}"))
    note = spaced(caption.note)
    top = Text.assemble((corners[0] + rule, colour), title, (rule * (width - 3 - title.cell_len) + corners[1], colour))
    bottom = Text.assemble((corners[2] + rule * (width - 3 - note.cell_len), colour), note, (rule + corners[3], colour))
    return Border(top, Text(f"{side} ", colour), Text(f" {side}", colour), bottom)
