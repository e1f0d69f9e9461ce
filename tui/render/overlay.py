"""Loose points and words, laid over a plot that plotext has drawn. Through plotext they would cost a key 10 ms."""

import numpy as np
from rich.cells import cell_len
from rich.text import Span, Text

from ...engine.common.arrays import Floats, Ints

Cell = tuple[str, str]  # a character, and its style

BRAILLE = 0x2800
DOTS = np.array([[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]])  # by column, then by row from below
BACKGROUND = " ┊┈┼"  # what a point may be drawn over


def cell_of(places: Floats, cells: int) -> Ints:
    """The place 0 is the centre of the first cell, and 1 that of the last."""
    return np.floor(np.clip(places, 0, 1) * (cells - 1) + 0.5 + 1e-6).astype(int)


class Overlay:
    """The plot's area is the top right of its lines. Places in it run from 0 to 1, from its bottom left."""

    def __init__(self, lines: list[list[Cell]], columns: int, rows: int) -> None:
        self._lines = lines
        self._columns = columns
        self._rows = rows
        self._own: set[tuple[int, int]] = set()  # cells that hold our points, and not a curve
        self._words: set[tuple[int, int]] = set()

    def _at(self, column: int, row: int) -> tuple[list[Cell], int]:
        return self._lines[self._rows - 1 - row], column - self._columns

    def add_points(self, x: Floats, y: Floats, style: str, marker: str, on_top: bool) -> None:
        inside = (np.abs(x - 0.5) <= 0.5 + 1e-9) & (np.abs(y - 0.5) <= 0.5 + 1e-9)
        x, y = x[inside], y[inside]
        columns, rows = cell_of(x, self._columns), cell_of(y, self._rows)
        across = np.clip((x * (self._columns - 1) + 0.5 - columns) * 2, 0, 1).astype(int)
        up = np.clip((y * (self._rows - 1) + 0.5 - rows) * 4, 0, 3).astype(int)
        dots = np.zeros((self._columns, self._rows), int)
        np.bitwise_or.at(dots, (columns, rows), DOTS[across, up])
        for column, row in np.argwhere(dots).tolist():
            line, place = self._at(column, row)
            if on_top or line[place][0] in BACKGROUND or (column, row) in self._own:
                line[place] = (chr(BRAILLE + dots.item(column, row)) if marker == "braille" else marker, style)
                self._own.add((column, row))

    def add_word(self, x: float, y: float, shift: int, word: str, style: str) -> None:
        if not np.isfinite([x, y]).all():
            return
        # One entry a cell, so a wide character is followed by an empty one, and an accent joins its letter.
        characters: list[str] = []
        for character in word:
            if cell_len(character) or not characters:
                characters += [character, ""][: max(cell_len(character), 1)]
            else:
                characters[-1] += character
        characters = characters[: self._columns]
        size, row = len(characters), int(cell_of(np.array(y), self._rows))
        column = max(min(int(cell_of(np.array(x), self._columns)) + shift, self._columns - size), 0)
        # Words that would cover each other stand side by side.
        while column > 0 and any((other, row) in self._words for other in range(column - 1, column + size + 1)):
            column -= 1
        if (column + size + 1, row) in self._words:
            characters.append(" ")
        for other, character in enumerate(characters, start=column):
            line, place = self._at(other, row)
            line[place] = (character, style)
            self._words.add((other, row))

    def lines(self) -> list[Text]:
        return [_as_text(cells) for cells in self._lines]


def _as_text(cells: list[Cell]) -> Text:
    """Blanks join the run before them, since each span costs again when the line is painted."""
    spans, start, length, open_style = [], 0, 0, None
    for character, style in cells:
        if style != open_style and character != " ":
            if open_style:
                spans.append(Span(start, length, open_style))
            start, open_style = length, style
        length += len(character)
    if open_style:
        spans.append(Span(start, length, open_style))
    return Text("".join([character for character, _ in cells]), spans=spans)
