"""The only importer of plotext. It is handed nothing that is undefined, out of range or too dense."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotext
from rich.text import Text

from ...engine.common.arrays import Floats
from .axes import Axis, tick_labels
from .overlay import Cell, Overlay, cell_of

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

    def pixel(style: str) -> plotext.pixel:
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
        # At a cell's centre: of ticks between two cells, plotext would round some up and some down.
        figure.ruler(name).lim(0, 1).ticks((cell_of(axis.place(np.array(values)), cells) / (cells - 1)).tolist(), words)
        return axis, words

    rows = height - 2  # less the axis and its labels
    y_axis, words = ruled("y", axes[1], rows, (height + 1) // 2)
    columns = max(width - max(map(len, words), default=0) - 1, 2)
    axes = ruled("x", axes[0], columns, width // 9)[0], y_axis

    for orientation, axis, values, cells in ((1, axes[0], verticals, columns), (0, axes[1], horizontals, rows)):
        for place in axis.place(np.array(values, float)).tolist():
            if 0 < place <= 1:
                figure.line(
                    float(cell_of(np.array(place), cells) / (cells - 1)),
                    orientation=orientation,
                    style="dotted",
                )

    for one in (one for one in series if one.joined):
        x, y = _corners(axes[0].place(one.x), axes[1].place(one.y), width, height)
        if len(x):
            figure.draw(
                figure.signal(x.tolist(), y.tolist(), marker=plotext.marker("braille", pixel(one.style))).lines(True)
            )

    built = [_restyled(line, styles, frame_style) for line in figure.build().string().splitlines()[:height]]
    overlay = Overlay(built, columns, rows)
    for one in (one for one in series if not one.joined):
        overlay.add_points(axes[0].place(one.x), axes[1].place(one.y), one.style, one.marker, on_top=False)
    for label in labels:
        x, y = (axis.place(np.array(value)) for axis, value in zip(axes, label[:2], strict=True))
        overlay.add_word(float(x), float(y), label.shift, label.text, label.style)
    for one in on_top:
        overlay.add_points(axes[0].place(one.x), axes[1].place(one.y), one.style, one.marker, on_top=True)
    return overlay.lines()


def _corners(x: Floats, y: Floats, width: int, height: int) -> tuple[Floats, Floats]:
    """Each point costs plotext about 40 µs. So keep one for each cell, and of a straight stretch only its ends."""
    keep = np.isfinite(x) & np.isfinite(y)
    x, y = np.clip(x[keep], 0, 1), np.clip(y[keep], 0, 1)
    moved = np.diff(np.rint(x * width) * 1e4 + np.rint(y * height * 2), prepend=-1) != 0
    moved[-1:] = True
    x, y = x[moved], y[moved]
    turns = np.ones(len(x), bool)
    turns[1:-1] = np.abs(np.diff(np.arctan2(np.diff(y), np.diff(x)))) > 1e-6
    return x[turns], y[turns]


def _restyled(line: str, styles: list[str], frame_style: str) -> list[Cell]:
    cells = []
    style = frame_style
    for place, piece in enumerate(_ESCAPE.split(line)):
        if not place % 2:
            cells += [(character, style) for character in piece]
        elif not piece.startswith("48;"):
            colour = int(piece[5:]) - _FIRST_COLOUR if piece.startswith("38;5;") else -1
            style = styles[colour] if 0 <= colour < len(styles) else frame_style
    return cells
