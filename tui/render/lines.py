"""Small helpers for laying text out in lines."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text

_MEASURER = Console()  # Rich wants a console to wrap text, though it prints nothing


class Caption(NamedTuple):
    """What stands in a panel's top and bottom borders."""

    title: str
    note: Text = Text()


def wrapped(text: Text, width: int) -> list[Text]:
    """Keeps the styles, and counts wide characters rightly."""
    return list(text.wrap(_MEASURER, max(width, 1)))


def segments_of(line: Text, base: Style) -> list[Segment]:
    """Rich's own way allows for styles that overlap, which few lines have. It would cost a key 5 ms."""
    plain, base, segments, reached = line.plain, _on_top_of(base, line.style), [], 0
    for start, end, style in line.spans:
        if start < reached:
            return list(Segment.apply_style(line.render(_MEASURER), base))
        if start > reached:
            segments.append(Segment(plain[reached:start], base))
        segments.append(Segment(plain[start:end], _on_top_of(base, style)))
        reached = end
    return [*segments, Segment(plain[reached:], base)] if reached < len(plain) else segments


@lru_cache(maxsize=4096)
def _on_top_of(base: Style, style: StyleType) -> Style:
    return base + _MEASURER.get_style(style or "none")


def right_aligned(columns: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """Rows of padded cells, the headers first."""
    widths = [max(map(cell_len, [header, *cells])) + 2 for header, cells in columns.items()]
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return [[" " * (width - cell_len(cell)) + cell for cell, width in zip(row, widths, strict=True)] for row in rows]


def paragraph(text: str, width: int, style: str = "") -> list[Text]:
    if cell_len(text) > len(text):  # textwrap is the quicker, but knows nothing of wide characters
        return wrapped(Text(text, style), width)
    return [Text(line, style) for line in textwrap.wrap(text, max(width, 1))]


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with `right` against the far edge. If they collide, `left` gives way."""
    left = left.copy()
    left.truncate(max(width - right.cell_len - 1, 0), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)
