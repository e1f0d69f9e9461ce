"""Styled text as HTML, and as runs of cells. Colours are only named, so that one drawing serves both themes."""

import html
import re
from functools import cache
from typing import Any

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from ...render.lines import segments_of
from ...render.look import DARK, Look, Palette

HAT = "\u0302"
FIRST_NUMBER = 16  # the colours below are the terminal's own

CellRun = tuple[int, str, int, str, dict[str, Any]]  # its column, text, width, classes, and what a click on it means

_ROLES = ("background", "surface", "text", "muted", "faint", "accent", "holds", "fails", "truth")
_NAMES = (*_ROLES, *(f"curve{slot}" for slot in range(len(DARK.curves))))
_STAND_INS = tuple(f"color({FIRST_NUMBER + place})" for place in range(len(_NAMES)))
LOOK = Look(Palette("web", **dict(zip(_ROLES, _STAND_INS, strict=False)), curves=_STAND_INS[len(_ROLES) :]))


def css_variables(palette: Palette) -> str:
    colours = (*(getattr(palette, role) for role in _ROLES), *palette.curves)
    return "".join(f"--{name}: {colour}; " for name, colour in zip(_NAMES, colours, strict=True))


def css_classes() -> str:
    return "\n".join(
        f".{name} {{ color: var(--{name}); }} .on-{name} {{ --behind: var(--{name}); }}" for name in _NAMES
    )


@cache
def _classes(style: Style) -> str:
    def name(colour: Color | None) -> str:
        return _NAMES[colour.number - FIRST_NUMBER] if colour and colour.number else ""

    ink, paper = name(style.color), name(style.bgcolor)
    if style.reverse:
        ink, paper = paper or "background", ink or "text"
    flags = [flag for flag in ("bold", "underline") if getattr(style, flag)]
    return " ".join(filter(None, (ink, paper and f"on-{paper}", *flags)))


def escaped(words: str) -> str:
    """Browsers set a hat beside its letter in many fonts, so the style sheet draws it."""

    def with_hat(letter: re.Match[str]) -> str:
        height = "tall" if letter[1].isupper() or letter[1] in "bdfhkltθβδλ" else "short"
        return f'<span class="hat {height}">{letter[1]}<span>{HAT}</span></span>'

    return re.sub(rf"(\w){HAT}", with_hat, html.escape(words))


def as_html(text: Text) -> str:
    parts = ((escaped(words), _classes(style or Style.null())) for words, style, _ in segments_of(text, Style.null()))
    return "".join(f'<span class="{classes}">{words}</span>' if classes else words for words, classes in parts)


def as_cells(line: Text) -> list[CellRun]:
    """A run is either characters of one cell each, or one character that is wide or has marks on it."""
    runs, column = [], 0
    for words, style, _ in Segment.simplify(segments_of(line, Style.null())):
        classes, meta = _classes(style or Style.null()), style.meta if style else {}
        for piece in [words] if words.isascii() else _pieces(words):
            shown = piece if "on-" in classes else piece.strip(" ")
            if shown:
                runs.append((column + piece.index(shown), shown, cell_len(shown), classes, meta))
            column += cell_len(piece)
    return runs


def _pieces(words: str) -> list[str]:
    if all(map(_fills_one_cell, set(words))):
        return [words]
    pieces: list[str] = []
    for character in words:
        if pieces and not cell_len(character):
            pieces[-1] += character
        else:
            pieces.append(character)
    return pieces


@cache
def _fills_one_cell(character: str) -> bool:
    return cell_len(character) == 1 and ord(character) <= 0xFFFF  # JavaScript counts a later one as two
