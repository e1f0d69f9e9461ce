"""The only importer of plotext. It is handed nothing that is undefined, out of range or too dense."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotext
from rich.text import Span, Text

from ...engine.common.arrays import Floats
from .axes import Axis, tick_labels

_ESCAPE = re.compile(r"\x1b\[([\d;]*)m")
_FIRST_COLOUR = 16  # plotext gets palette numbers from here up, which are read back as our styles
SMALLEST = (12, 4)

plotext.terminal.limit(False, False)


class Series(NamedTuple):
    """A line, kept to the edges; or loose points, of which those outside are left out."""

    x: Floats
    y: Floats
    style: str
    joined: bool = True
    marker: str = "braille"


class Label(NamedTuple):
    """A word at a point of the plot."""

    x: float
    y: float
    text: str
    style: str
    shift: int = 0  # in cells, from starting at the point


def draw(
    width: int,
    height: int,
    axes: tuple[Axis, Axis],
    series: Sequence[Series],
    frame_style: str,
    labels: Sequence[Label] = (),
    verticals: Sequence[float] = (),
    horizontals: Sequence[float] = (),
    on_top: Sequence[Series] = (),
) -> list[Text]:
    """plotext has one global figure, so it is cleared, drawn and built within this call."""
    if width < SMALLEST[0] or height < SMALLEST[1]:
        return [Text("too small to plot", frame_style)]
    styles: list[str] = []

    def pixel(style: str) -> "plotext.pixel":
        if style not in styles:
            styles.append(style)
        return plotext.pixel(_FIRST_COLOUR + styles.index(style))

    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.theme("colorless")
    figure.axes(False)
    figure.axes(True, side=0)

    def ruled(name: str, axis: Axis, cells: int, most_ticks: int) -> tuple[Axis, list[str]]:
        axis, values = axis.on_cells(cells, min(most_ticks, 7))
        words = [axis.names[int(value)][:12] for value in values] if axis.names else tick_labels(values)
        figure.ruler(name).lim(0, 1).ticks(_on_a_cell(axis.place(np.array(values)), cells).tolist(), words)
        return axis, words

    rows = height - 2  # less the axis and its labels
    y_axis, words = ruled("y", axes[1], rows, (height + 1) // 2)
    columns = max(width - max(map(len, words), default=0) - 1, 2)
    axes = ruled("x", axes[0], columns, width // 9)[0], y_axis

    for orientation, axis, values in ((1, axes[0], verticals), (0, axes[1], horizontals)):
        for place in axis.place(np.array(values, float)).tolist():
            if 0 < place <= 1:
                figure.line(
                    float(_on_a_cell(np.array(place), columns if orientation else rows)),
                    orientation=orientation,
                    style="dotted",
                )

    def plot(one: Series) -> None:
        x, y = _drawable(axes[0].place(one.x), axes[1].place(one.y), one.joined, width, height)
        if one.marker != "braille":
            x, y = _on_a_cell(x, columns), _on_a_cell(y, rows)
        if len(x):
            signal = figure.signal(x.tolist(), y.tolist(), marker=plotext.marker(one.marker, pixel(one.style)))
            figure.draw(signal.lines(one.joined))

    for one in series:
        plot(one)
    taken: set[tuple[int, int]] = set()
    for label in labels:
        place = np.array([axis.place(np.array(value)) for axis, value in zip(axes, label[:2], strict=True)])
        if np.isfinite(place).all():
            x, y = float(_on_a_cell(place[0], columns)), float(_on_a_cell(place[1], rows))
            column = round(x * (columns - 1)) + label.shift
            column, row = max(min(column, columns - len(label.text)), 0), round(y * (rows - 1))
            # Labels that would cover each other stand side by side.
            cells = range(-1, len(label.text) + 1)
            while column > 1 and any((column + cell, row) in taken for cell in cells):
                column -= 1
            spaced = f"{label.text} " if (column + len(label.text) + 1, row) in taken else label.text
            taken.update((column + cell, row) for cell in cells[1:-1])
            text = plotext.colorize(spaced, pixel(label.style))
            figure.draw(figure.text(column / (columns - 1), row / (rows - 1), text))
    for one in on_top:
        plot(one)
    return [_restyled(line, styles, frame_style) for line in figure.build().string().splitlines()[:height]]


def _on_a_cell(places: Floats, cells: int) -> Floats:
    """At the nearest cell's centre. Of places between two cells, plotext would round some up and some down."""
    return np.floor(np.clip(places, 0, 1) * (cells - 1) + 0.5 + 1e-6) / (cells - 1)


def _drawable(x: Floats, y: Floats, joined: bool, width: int, height: int) -> tuple[Floats, Floats]:
    keep = np.isfinite(x) & np.isfinite(y)
    if not joined:
        keep &= (np.abs(x - 0.5) <= 0.5 + 1e-9) & (np.abs(y - 0.5) <= 0.5 + 1e-9)
    x, y = np.clip(x[keep], 0, 1), np.clip(y[keep], 0, 1)
    # Each point costs plotext about 20 µs. Keep one for each dot, and along a line one for each cell.
    cells = np.rint(x * width * (1 if joined else 2)) * 1e4 + np.rint(y * height * (2 if joined else 4))
    if not joined:
        first = np.unique(cells, return_index=True)[1]
        return x[first], y[first]
    moved = np.diff(cells, prepend=-1) != 0
    moved[-1:] = True
    return x[moved], y[moved]


def _restyled(line: str, styles: list[str], frame_style: str) -> Text:
    """Blanks join the run before them, since each span costs again when the line is painted."""
    plain = ""
    spans = []
    style = frame_style
    for place, piece in enumerate(_ESCAPE.split(line)):
        if place % 2 and not piece.startswith("48;"):
            colour = int(piece[5:]) - _FIRST_COLOUR if piece.startswith("38;5;") else -1
            style = styles[colour] if 0 <= colour < len(styles) else frame_style
        elif not place % 2 and piece:
            joins = bool(spans) and (piece.isspace() or spans[-1].style == style)
            start, _, kept = spans.pop() if joins else (len(plain), 0, style)
            plain += piece
            spans.append(Span(start, len(plain), kept))
    return Text(plain, spans=spans)
