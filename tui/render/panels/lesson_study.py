"""The picture on a lesson's page that shows many runs: a comparison, a sweep, or the errors of two estimates."""

import numpy as np
from rich.text import Text

from ....engine.common.arrays import Floats
from ....engine.common.formatting import number
from ....engine.studies.independence import Errors
from ....engine.studies.report.pictures import curve_pictures, sweep_pictures
from ....engine.teaching.lessons.pages import Compared, Swept
from ..axes import Axis
from ..gauges import LEVELS
from ..lines import spread
from ..look import Look
from ..plot_text import legend_of, side_by_side
from .comparison import Comparison, draw_standings, ruler, standings_caption

LEAST_PLOT_ROWS = 9
SWEEP_PLOTS = ("regret", "batches", "stops")  # in the order that `sweep_pictures` gives them


def draw(study: Compared | Swept | Errors, setting: str, look: Look, width: int, height: int) -> list[Text]:
    title = [Text(look.spell(setting), look.palette.muted)]
    title[0].truncate(width, overflow="ellipsis")
    if isinstance(study, Compared):
        return title + _comparison(study, look, width, height - 1)
    if isinstance(study, Swept):
        pictures = dict(zip(SWEEP_PLOTS, sweep_pictures(study.points, "mean"), strict=False))
        chosen = [pictures[name] for name in study.plots if name in pictures] or [pictures["regret"]]
        key = legend_of(chosen[0], look, width, most_rows=2)
        return title + key + side_by_side(chosen, look, width, height - 1 - len(key))
    return title + _errors(study, look, width, height - 1)


def _comparison(study: Compared, look: Look, width: int, height: int) -> list[Text]:
    pictures = curve_pictures(study.summaries, study.c_star, "mean")
    comparison = Comparison(study.summaries, pictures, None, look)
    caption = standings_caption(comparison)
    table = [spread(Text(caption.title, "bold"), caption.note, width), *draw_standings(comparison, width, height - 1)]
    left, regret = height - len(table), pictures[0]
    if regret.lines[-1].slot is None:
        regret = regret._replace(title=f"{regret.title}; dotted: {regret.lines[-1].label}")
    return table + side_by_side([regret], look, width, left) if left >= LEAST_PLOT_ROWS else table


def _errors(errors: Errors, look: Look, width: int, height: int) -> list[Text]:
    """Two histograms above one axis. What lies beyond two standard errors is in the colour of failure."""
    reach = float(np.ceil(max(np.abs(np.concatenate(errors)).max(), 4)))
    bins = min(width // 2, 45)
    axis, columns = Axis(-reach, reach), bins * (width // bins)
    rows = max((height - 4) // 2, 1)
    lines = []
    for title, z in (("One independent phase", errors.independent), ("Adaptively chosen data", errors.adaptive)):
        summary = f"  mean {number(round(z.mean(), 2))}, and {number(100 * (np.abs(z) > 2).mean(), 2)}% beyond ±2"
        lines.append(Text.assemble((title, "bold"), look.spell(summary)))
        lines += _histogram(z, axis, bins, width // bins, rows, look)
    name = "the estimate's error, in standard errors"
    return [*lines, Text(ruler(axis, columns), look.palette.muted), Text(name.center(columns), look.palette.muted)]


def _histogram(z: Floats, axis: Axis, bins: int, size: int, rows: int, look: Look) -> list[Text]:
    counts, edges = np.histogram(z, bins, (axis.low, axis.high))
    eighths = np.ceil(counts / counts.max() * rows * 8).astype(int)
    middles = (edges[:-1] + edges[1:]) / 2
    colours = [look.palette.fails if abs(middle) > 2 else look.palette.curve(0) for middle in middles]
    lines = []
    for row in reversed(range(rows)):
        levels = np.clip(eighths - 8 * row, 0, 8)
        floor = " " if row else "_"
        cells = (
            (LEVELS[level] * size, colour) if level else (floor * size, look.palette.faint)
            for level, colour in zip(levels, colours, strict=True)
        )
        lines.append(Text.assemble(*cells))
    return lines
