"""(C1) and (C2) as a picture: one bar for each eigenvalue of B⁻¹·B′."""

import math

import numpy as np
from rich.text import Text

from ....engine.common.formatting import number, told_apart
from ....engine.steps.readings import Directions, Gauge
from ..gauges import LEVELS, points_at
from ..view import View

ROWS = 10
WIDEST_BAR = 9
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def draw(directions: Directions, view: View, width: int, height: int) -> list[Text]:
    verdicts = [
        _verdict(directions, view, gauge, width) for gauge in view.frame.gauges if gauge.key in ("trace", "det")
    ]
    return _bars(directions, view, width, height - len(verdicts)) + verdicts


def _verdict(directions: Directions, view: View, gauge: Gauge, width: int) -> Text:
    """Each test, restated as a mean of the bars."""
    palette, d = view.look.palette, len(directions.gains)
    if gauge.key == "trace":
        name, key, value, symbol, level = "(C1) mean", "mean", directions.mean, "A", gauge.level / d
    else:
        name, key, value = "(C2) geometric mean", "geometric_mean", directions.geometric_mean
        symbol, level = "C", math.exp(gauge.level / d)
    line = Text.assemble((name, f"bold {palette.of(gauge.quantity)}"), " ")
    if gauge.pending:
        return line.append("is tested next", palette.muted)
    value_text, level_text = told_apart(value, level)
    line.append(value_text, points_at(f"directions.{key}", "bold"))
    line.append(view.look.spell(f" {gauge.sign} {symbol} = {level_text}"))
    verdict = f" {'✓' if gauge.holds else '✗'} {gauge.quantity.verdict(gauge.holds)}"
    return line.append(
        verdict if line.cell_len + len(verdict) <= width else verdict[:2],
        palette.holds if gauge.holds else palette.fails,
    )


def _bars(directions: Directions, view: View, width: int, height: int) -> list[Text]:
    """Upright, above their values and the names of their directions. A line runs through them at 1."""
    palette, room = view.look.palette, width - len(" 1")
    count = min(len(directions.gains), room)
    chosen = np.linspace(0, len(directions.gains) - 1, count).round().astype(int)
    gains, size = directions.gains[chosen], min(room // count, WIDEST_BAR)
    colours = [palette.curve(0) if gain >= 1 - 1e-6 else palette.fails for gain in gains]

    values = [number(gain, 2).removeprefix("0" if size < 5 and gain < 1 else "") for gain in gains]
    names = [
        view.look.spell(f"θ{feature + 1}".translate(SUBSCRIPTS)) if feature >= 0 else "mix"
        for feature in directions.features[chosen]
    ]
    footers = [words for words in (values, names) if max(map(len, words)) < size][: max(height - 3, 0)]
    rows = max(height - len(footers), 1)

    # The scale puts 1 on the border between two rows, where a line can be drawn.
    rows_to_one = max(math.floor(rows / max(gains.item(0), 1.0)), 1)
    eighths = np.clip(np.rint(gains * rows_to_one * 8), 1, rows * 8).astype(int)
    lines = []
    for row in reversed(range(rows)):
        empty = "▔" if row == rows_to_one - 1 else " "
        line = Text(style=palette.muted)
        for level, colour in zip(np.clip(eighths - 8 * row, 0, 8), colours, strict=True):
            line.append((LEVELS[level] if level else empty) * max(size - 1, 1), colour if level else None)
            line.append(empty if size > 1 else "")
        lines.append(line.append(" 1" if empty != " " else ""))
    styles = (colours, [palette.muted] * count)
    for words, row_styles in zip(footers, styles, strict=False):
        lines.append(
            Text.assemble(
                *((word.center(size - 1) + " ", style) for word, style in zip(words, row_styles, strict=True))
            )
        )
    return lines
