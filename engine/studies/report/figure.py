"""Figures as PNG, SVG or PDF files for a slide, and a study's pictures in one. The only importer of matplotlib."""

import contextlib
import io
import warnings
from collections.abc import Generator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...common.errors import BanditscopeError
from ...common.files import write_whole
from ...common.formatting import tick_label
from .pictures import Picture

STYLE: Any = {
    "font.size": 14,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.grid": True,
    "grid.alpha": 0.25,
    "lines.linewidth": 2.5,
    "text.parse_math": False,  # a label is a user's text, dollar signs and all
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # many journals refuse the default, Type 3
}
NO_MATPLOTLIB = "A figure needs matplotlib: pip install matplotlib, or install the `figures` extra."
SLIDE_WIDTH = 13.33  # inches
DASHES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (9, 2)))
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#333333", "#56b4e9")

THEORY = "#5f3dc4"

Rows = Sequence[tuple[str, Sequence[Picture]]]


def check_figure(path: Path) -> None:
    """Whatever would stop the drawing is reported before the work is done."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BanditscopeError(f"{path}: A figure's name must end in .png, .svg or .pdf.")
    if not find_spec("matplotlib"):
        raise BanditscopeError(NO_MATPLOTLIB)


@contextlib.contextmanager
def new_figure(height: float) -> Generator[Any]:
    """A matplotlib figure to draw on. A notebook shows it as a picture, with no need for pyplot."""
    if not find_spec("matplotlib"):
        raise BanditscopeError(NO_MATPLOTLIB)
    from matplotlib.figure import Figure

    figure: Any = Figure(figsize=(SLIDE_WIDTH, height), layout="constrained")
    figure._repr_png_ = partial(_as_bytes, figure, "png", dots_an_inch=72)
    with _house_style():
        yield figure


def write_figure(figure: Any, path: Path) -> None:
    write_whole(path, _as_bytes(figure, path.suffix[1:].lower(), dots_an_inch=150))


def _as_bytes(figure: Any, kind: str, dots_an_inch: int) -> bytes:
    data = io.BytesIO()
    with _house_style():
        figure.savefig(data, format=kind, dpi=dots_an_inch)
    return data.getvalue()


@contextlib.contextmanager
def _house_style() -> Generator[None]:
    import matplotlib

    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Data has no positive")
        yield


def figure_of(rows: Rows) -> Any:
    """Each row has a title and its pictures."""
    with new_figure(height=6 * len(rows)) as figure:
        for part, (title, pictures) in zip(figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
            part.suptitle(title, x=0.01, ha="left", fontweight="bold")
            panels = part.subplots(1, len(pictures), squeeze=False)[0]
            handles = [_draw(axes, picture) for axes, picture in zip(panels, pictures, strict=True)]
            labels = [line.label for line in pictures[0].lines]
            columns = max(min(len(labels), 100 // (max(map(len, labels)) + 6)), 1)
            part.legend(handles[0], labels, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _draw(axes: Any, picture: Picture) -> list[Any]:
    from matplotlib.ticker import FuncFormatter, NullFormatter

    handles = []
    for line in picture.lines:
        if line.slot is None:
            handles += axes.plot(line.x, line.y, color=THEORY, linestyle=":")
            continue
        colour = COLOURS[line.slot % len(COLOURS)]
        marker = "osD^v"[line.slot % 5] if picture.points else ""
        handles += axes.plot(line.x, line.y, color=colour, linestyle=DASHES[line.slot % len(DASHES)], marker=marker)
        if line.band:
            axes.fill_between(line.x, *line.band, color=colour, alpha=0.16, linewidth=0)
    axes.set(title=picture.title, xlabel=picture.x_label)
    axes.set(xscale="log" if picture.log_x else "linear", yscale="log" if picture.log_y else "linear")
    axes.set_ylim(bottom=picture.floor)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick_label(value)))
        axis.set_minor_formatter(NullFormatter())
    if picture.categories:
        axes.set_xticks(range(len(picture.categories)), picture.categories)
    return handles
