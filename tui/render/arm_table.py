"""The table of arms as lines of text, for the app and for --replay."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text

from ...engine.common.arrays import Floats
from ...engine.common.formatting import number, to_places
from ...engine.runs.frames import Frame
from ...engine.steps import quantities
from ...engine.steps.readings import PerArm
from .look import Look

TRUTH_MARK = "◆"
EIGHTHS = " ▏▎▍▌▋▊▉"
LONGEST_NAME = 14
SHORTEST_BAR, LONGEST_BAR = 3, 12
OPTIONAL = 3  # columns up to this importance are shown only with room to breathe
NUMBER_WIDTH = 6
MOST_DIGITS = 10
MOST_FEATURES, MOST_SPARSE = 6, 3
ESTIMATES = (
    quantities.MEAN.key,
    quantities.GAP.key,
    quantities.GAP_ERROR.key,
    quantities.WIDTH.key,
    quantities.UPPER.key,
)


@dataclass
class _Column:
    key: str
    header: str
    cells: list[str]
    colour: str
    importance: int  # a narrow table gives up the least important first
    fresh: bool = False
    shares: list[float] | None = None
    bar: int = 0
    gap: int = 1

    def __post_init__(self) -> None:
        self.digits = max([NUMBER_WIDTH - 1, *map(len, self.cells)])

    @property
    def width(self) -> int:
        return max(cell_len(self.header), self.digits + self.bar, NUMBER_WIDTH)


def bar(share: float, width: int) -> str:
    eighths = max(round(share * width * 8), 1) if share > 0 else 0
    return ("█" * (eighths // 8) + EIGHTHS[eighths % 8].strip()).ljust(width)


def pinned_arms(frame: Frame) -> list[int]:
    """The arms that must stay in view, the most important first."""
    arms = (frame.leader, frame.rival, frame.chosen and frame.chosen.arm, *frame.dropped[:1])
    return list(dict.fromkeys(arm for arm in arms if arm is not None))


def visible_arms(frame: Frame, room: int, offset: int = 0) -> list[int]:
    """`room` arms in file order: the pinned ones, then a window on the rest. One row is left to scroll."""
    pinned = pinned_arms(frame)[: max(room - 1, 2)][:room]
    others = np.delete(np.arange(len(frame.pulls)), pinned)
    free = room - len(pinned)
    start = max(min(offset, len(others) - free), 0)
    return sorted(pinned + others[start : start + free].tolist())


def arm_table(
    frame: Frame,
    names: Sequence[str],
    arms: list[int],
    width: int,
    look: Look,
    show_truth: bool = True,
    only: Sequence[str] = (),
) -> list[Text]:
    """`only` names the columns to show, if not all."""
    palette = look.palette
    columns_need = 70 if frame.truth else width * 3 // 5
    name_width = min(max(3, *(cell_len(names[arm]) for arm in arms)), max(LONGEST_NAME, width - columns_need))
    columns = _columns(frame, arms, look, show_truth)
    columns = _fitted([column for column in columns if column.key in only] or columns, width - name_width - 4)

    header = Text(f"    {'arm':<{name_width}}", palette.muted)
    for column in columns:
        header.append(" " * (column.gap + column.width - cell_len(column.header)))
        header.append(column.header, f"not dim {column.colour}" + (" bold underline" if column.fresh else ""))
    lines = [header]
    for row, arm in enumerate(arms):
        out = frame.active is not None and not frame.active[arm] and arm not in frame.dropped
        line = Text()
        line.append_text(_marks(frame, arm, look))
        name = names[arm] if cell_len(names[arm]) <= name_width else set_cell_size(names[arm], name_width - 1) + "…"
        line.append(set_cell_size(name, name_width), palette.muted if out else "bold" if arm == frame.leader else "")
        for column in columns:
            shares = bar(column.shares[row], column.bar - 1) + " " if column.shares and column.bar else ""
            style = Style.parse(palette.muted if out else column.colour + (" bold" if column.fresh else ""))
            line.append(" " * column.gap)
            cell = (shares + column.cells[row].rjust(column.digits)).rjust(column.width)
            line.append(cell, style + Style.from_meta({"number": f"{column.key}.{arm}"}))
        lines.append(line)
    return lines


def _marks(frame: Frame, arm: int, look: Look) -> Text:
    palette = look.palette
    if frame.chosen and arm == frame.chosen.arm:
        state = ("▶", palette.accent)
    elif frame.active is None or frame.active[arm]:
        state = (" " if frame.active is None else "●", palette.holds)
    else:
        state = ("✗", f"bold {palette.fails}") if arm in frame.dropped else ("○", palette.muted)
    rank = "★" if arm == frame.leader else "☆" if arm == frame.rival else " "
    return Text.assemble(state, " ", (rank, palette.accent), " ")


def _columns(frame: Frame, arms: list[int], look: Look, show_truth: bool) -> list[_Column]:
    # Before the first step, a column that is still to come would only be a term that nobody has explained.
    palette, readings = look.palette, frame.columns if frame.index else {}
    nothing_yet = all(reading.values is None for reading in readings.values())

    def of(reading: PerArm) -> _Column:
        key, values = reading.key, reading.values
        fresh = values is not None and (key in frame.fresh or (key in ESTIMATES and "fit" in frame.fresh))
        standing = None if reading.quantity.share else frame.standing
        written = (
            partial(to_places, places=standing.places) if standing else partial(number, digits=_digits(reading, frame))
        )
        cells = ["·" if values is None else look.spell(written(values[arm])) for arm in arms]
        importance = 2 if key == quantities.MEAN.key and quantities.GAP.key in readings else 6
        if key == quantities.GAP_ERROR.key:
            importance = 5
        column = _Column(
            key, look.spell(reading.quantity.symbol), cells, palette.of(reading.quantity), importance, fresh
        )
        if values is None:
            column.colour, column.importance = palette.muted, min(importance, 4)
        if reading.quantity.share:
            column.shares = [0.0] * len(arms) if values is None else _shares(values, arms)
        return column

    is_real = frame.truth is None
    features = [look.spell(_features_text(frame.arms[arm], 4 if is_real else 2)) for arm in arms]
    columns = []
    if all(features):
        columns.append(_Column("features", "features", features, palette.muted, 6 if nothing_yet else 4))
    shares = [reading for reading in readings.values() if reading.quantity.share]
    others = [reading for reading in readings.values() if not reading.quantity.share and reading.key not in ESTIMATES]
    columns += map(of, shares)
    pulled = "pulls" in frame.fresh
    pulls = [number(frame.pulls[arm]) for arm in arms]
    columns.append(_Column("pulls", "trials" if is_real else "pulls", pulls, palette.text, 7, pulled))
    columns += map(of, [readings[key] for key in ESTIMATES if key in readings] + others)
    if show_truth and frame.truth:
        gaps = [number(frame.truth.gaps[arm]) for arm in arms]
        columns.append(_Column("true_gap", f"{TRUTH_MARK}true gap", gaps, palette.truth, 6 if nothing_yet else 5))
    return columns


def _digits(reading: PerArm, frame: Frame) -> int:
    """Three, or more for rewards with a large common part, which would otherwise all look alike."""
    if reading.key not in (quantities.MEAN.key, quantities.UPPER.key) or reading.values is None:
        return 3
    values = reading.values[np.isfinite(reading.values)]
    if not len(values) or not (spread := max(np.ptp(values), frame.estimate.noise if frame.estimate else 0.0)):
        return 3
    common_part = max(np.abs(values).max() / spread, 10)
    return min(2 + math.ceil(math.log10(common_part)), MOST_DIGITS)


def _features_text(arm: Floats, digits: int) -> str:
    """All of a few features, or the few that are not 0, or else nothing."""
    if 0 < len(arm) <= MOST_FEATURES:
        return f"({', '.join(number(x, digits) for x in arm)})"
    used = np.flatnonzero(arm)
    return " ".join(f"x{place + 1}={number(arm[place], digits)}" for place in used) if len(used) <= MOST_SPARSE else ""


def _shares(values: Floats, arms: list[int]) -> list[float]:
    largest = float(np.max(values, where=np.isfinite(values), initial=0.0))
    return [values.item(arm) / largest if largest and np.isfinite(values[arm]) else 0.0 for arm in arms]


def _fitted(columns: list[_Column], width: int) -> list[_Column]:
    """The columns that fit. Spare room goes to space between them, then to bars."""
    for column in columns:
        column.bar = SHORTEST_BAR if column.shares else 0

    def spare(gap: int) -> int:
        return width - sum(column.width + gap for column in columns)

    while len(columns) > 1:
        weakest = min(reversed(columns), key=lambda column: column.importance)
        if spare(gap=1 if weakest.importance > OPTIONAL else 2) >= 0:
            break
        columns.remove(weakest)
    # The fullest columns need the space most.
    crowded = sorted(columns, key=lambda column: column.width - column.digits - column.bar)
    for column in crowded[: max(spare(gap=1), 0)]:
        column.gap = 2
    bars = [column for column in columns if column.shares]
    extra = min(max(spare(gap=2), 0) // max(len(bars), 1), LONGEST_BAR - SHORTEST_BAR)
    for column in bars:
        column.bar += extra
    for column in columns if spare(gap=3) >= 0 else ():
        column.gap = 3
    return columns
