"""A study's pictures as lines of text."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from rich.console import Console
from rich.text import Text

from ...engine.studies.report.pictures import Line, Picture
from . import chart
from .axes import Axis
from .legend import LegendEntry, legend
from .look import Look

ROWS = 16


def picture_lines(picture: Picture, width: int, height: int, look: Look, on_top: int | None = None) -> list[Text]:
    palette = look.palette
    xs = np.concatenate([line.x for line in picture.lines])
    ys = np.concatenate([values for line in picture.lines for values in (line.y, *(line.band or ())[1:])])
    low, high = float(xs.min()), float(xs.max())
    x_axis = (
        Axis(low, high, picture.log_x, picture.categories)
        if high > low
        else Axis(low - 1, low + 1, False, picture.categories)
    )
    y_axis = Axis.around(ys[ys >= picture.floor], picture.log_y)

    def dotted(line: Line, y: np.ndarray, style: str, count: int) -> chart.Series:
        """Evenly along the drawn line, which is straight on the axes as they are."""
        x = x_axis.spread(count)
        x = x[(x >= line.x[0]) & (x <= line.x[-1] * (1 + 1e-9))]
        return chart.Series(
            x, y_axis.value_at(np.interp(x_axis.place(x), x_axis.place(line.x), y_axis.place(y))), style, False
        )

    bands = []
    curves = []
    labels = []
    for line in sorted(picture.lines, key=lambda line: (line.slot is not None, line.slot == on_top)):
        if line.slot is None:
            bands.append(dotted(line, line.y, palette.truth, width // 2)._replace(marker="·"))
            continue
        colour = palette.curve(line.slot)
        # A band that hugs its line would only blur it.
        if (
            line.band
            and np.abs(y_axis.place(line.band[1]) - y_axis.place(line.y))[len(line.y) // 2 :].max() * height > 0.4
        ):
            bands += [dotted(line, edge, colour, width // 2) for edge in line.band]
        curves.append(chart.Series(line.x, line.y, colour))
        marked = range(len(line.x)) if picture.points else [-1]
        labels += [chart.Label(line.x[at], line.y[at], str(line.slot + 1), f"bold {colour}") for at in marked]
    return chart.draw(width, height, (x_axis, y_axis), bands + curves, palette.muted, labels)


def side_by_side(pictures: Sequence[Picture], look: Look, width: int, height: int) -> list[Text]:
    """Each between its title and the name of its horizontal axis."""
    width = max(width // len(pictures), 20)
    columns = [
        [
            Text(look.spell(f"{picture.title} (log)" if picture.log_y else picture.title), "bold"),
            *picture_lines(picture, width - 2, height - 2, look),
            Text(picture.x_label.center(width), look.palette.muted),
        ]
        for picture in pictures
    ]
    rows = list(zip_longest(*columns, fillvalue=Text()))
    for cell in (cell for row in rows for cell in row):
        cell.truncate(width, pad=True)
    return [Text().join(row) for row in rows]


def legend_of(picture: Picture, look: Look, width: int, most_rows: int) -> list[Text]:
    entries = [
        LegendEntry(look.spell(f"··· {line.label}"), look.palette.truth)
        if line.slot is None
        else LegendEntry(look.spell(f"{line.slot + 1} {line.label}"), look.palette.curve(line.slot))
        for line in picture.lines
    ]
    return legend(entries, width, most_rows)


def print_pictures(out: Console, pictures: Sequence[Picture], look: Look) -> None:
    """Side by side, above one legend."""
    for line in side_by_side(pictures, look, min(out.width, 160) - 2, ROWS):
        out.print(line, soft_wrap=True)
    out.print(Text("\n").join(legend_of(pictures[0], look, out.width, most_rows=40)))
