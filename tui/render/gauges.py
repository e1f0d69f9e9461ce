"""Gauges and single numbers as lines of text, for the app and for --replay."""

import math

import numpy as np
from rich.style import Style
from rich.text import Text

from ...engine.common.formatting import number, printable
from ...engine.steps.readings import Gauge, Scalar
from .look import Look

LEVELS = " ▁▂▃▄▅▆▇█"
LEAST_FOR_A_LABEL = 16


def points_at(key: str, style: str) -> Style:
    return Style.parse(style) + Style.from_meta({"number": key})


def headline(gauge: Gauge, look: Look, fresh: bool = False, width: int = 80) -> Text:
    """Such as `Z 28.4 ≥ 8.4 ✓ stop`."""
    palette, quantity = look.palette, gauge.quantity
    symbol = look.spell(printable(quantity.symbol))
    if gauge.pending:
        return Text(symbol, palette.muted)
    verdict = palette.holds if gauge.holds else palette.fails
    line = Text()
    line.append(f"{symbol} ", points_at(gauge.key, f"bold {palette.of(gauge.quantity)}"))
    line.append(look.spell(gauge.comparison), points_at(gauge.key, "bold" if fresh else "none"))
    line.append(" ✓" if gauge.holds else " ✗", f"bold {verdict}")
    word = f" {quantity.verdict(gauge.holds)}"
    return line.append(word, verdict) if line.cell_len + len(word) <= width else line


def threshold_label(gauge: Gauge, look: Look) -> Text:
    if not isinstance(gauge.threshold, Scalar):
        return Text()
    symbol = look.spell(printable(gauge.threshold.quantity.symbol))
    return Text.assemble((symbol, points_at(f"{gauge.key}.threshold", look.palette.accent)))


def meter(gauge: Gauge, look: Look, width: int) -> Text:
    """A bar from zero to the value, crossed by the threshold. The threshold's name stands against its mark."""
    palette, colour, width = look.palette, look.palette.of(gauge.quantity), max(width, 4)
    label = threshold_label(gauge, look) if width >= LEAST_FOR_A_LABEL else Text()
    size, is_past = label.cell_len, gauge.value > gauge.level
    scale = width if is_past else max(width - size, 4)  # so that the label finds room behind the mark
    finite = [x for x in (gauge.value, gauge.level, 0.0) if math.isfinite(x)]
    low, span = min(finite), (max(finite) - min(finite)) * 1.05 or 1.0
    mark = min(int(np.clip(np.nan_to_num((gauge.level - low) / span), 0, 1) * scale), scale - 1, width - 2)
    filled = round(float(np.clip((gauge.value - low) / span, 0, 1)) * scale)
    # Rounding must never put the bar on the wrong side of the mark.
    filled = max(filled, mark + 2) if is_past else min(filled, mark)

    def stretch(start: int, stop: int) -> Text:
        end = min(max(filled, start), stop)
        return Text.assemble(("█" * (end - start), colour), ("░" * (stop - end), palette.faint))

    tick = ("┃", f"bold {palette.accent}")
    if is_past:  # the label lies on the bar, and must not break it
        label.stylize(f"bold reverse {colour}")
    if is_past and size <= mark:
        return Text.assemble(stretch(0, mark - size), label, tick, stretch(mark + 1, width))
    return Text.assemble(stretch(0, mark), tick, label, stretch(mark + 1 + size, width))[:width]


def climb(gauge: Gauge, look: Look, width: int, rows: int) -> list[Text]:
    """The gauge's history, round by round from left to right, rising to its threshold."""
    assert gauge.history is not None
    palette, label = look.palette, threshold_label(gauge, look)
    width = max(width - label.cell_len - 1, 4)
    history = np.nan_to_num(gauge.history[np.linspace(0, len(gauge.history) - 1, width).round().astype(int)])
    low = min(float(history.min()), 0.0)
    top = max(float(history.max()), gauge.level if math.isfinite(gauge.level) else 0.0)
    heights = np.rint((history / 2 - low / 2) / ((top / 2 - low / 2) or 1.0) * rows * 8).astype(int)
    level = float(np.nan_to_num((gauge.level - low) / ((top - low) or 1.0), posinf=1, neginf=0))
    level_row = min(max(math.ceil(level * rows) - 1, 0), rows - 1)
    lines = []
    for row in reversed(range(rows)):
        cells = "".join(LEVELS[height] for height in np.clip(heights - 8 * row, 0, 8))
        line = Text(cells.replace(" ", "▔") if row == level_row else cells)
        line.highlight_regex("[▁-█]+", palette.of(gauge.quantity))
        line.highlight_regex("▔+", palette.accent)
        lines.append(line + " " + label if row == level_row else line)
    return lines


def scalar_line(scalar: Scalar, look: Look, fresh: bool = False) -> Text:
    """Such as `adaptive 16 ≤ 26.3 Lemma 4.2`."""
    line = Text()
    line.append(look.spell(printable(scalar.quantity.symbol)) + " ", look.palette.muted)
    line.append(look.spell(number(scalar.value)), points_at(scalar.key, "bold" if fresh else "none"))
    if limit := scalar.limit:
        text = f" {'≤' if scalar.value <= limit.value else '>'} {number(limit.value)}"
        line.append(look.spell(text), points_at(f"{scalar.key}.threshold", "none"))
        line.append(f" {limit.quantity.symbol}", look.palette.muted)
    return line
