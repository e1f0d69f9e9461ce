"""The batches so far, one chip each, and the progress of any work."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.style import Style
from rich.text import Text

from ....engine.common.formatting import counted, number, printable
from ....engine.runs.frames import Frame
from ..gauges import LEVELS
from ..lines import spread
from ..view import View

HELP = (
    "One chip a batch, with its rounds; click one to go back to it. Older batches that no longer fit become a picture: "
    "the taller a mark, the longer the batch, on a log scale. × is a plan that was thrown away."
)


class Status(NamedTuple):
    """Of the work that is still going on."""

    label: str
    share: float
    seconds: float
    compiling: bool


class _Stage(NamedTuple):
    last: Frame
    name: str
    batches: int  # more than one between the checkpoints of a long run
    rounds: int
    colour: str

    @property
    def length(self) -> float:
        return self.rounds / max(self.batches, 1)


def draw(view: View, width: int, height: int, status: Status | None = None, note: str = "") -> list[Text]:
    right = _status(view, status, note)
    room = width - right.cell_len - 1
    stages = _stages(view)
    chips = [_chip(view, stages[-1], is_open=True)]
    for stage in reversed(stages[:-1]):
        if sum(chip.cell_len + 1 for chip in chips) > room:
            break
        chips.insert(0, _chip(view, stage, is_open=False))

    def used() -> int:
        return sum(chip.cell_len + 1 for chip in chips)

    if used() > room or len(chips) < len(stages):
        # The latest chips keep their names for as long as the picture of all others fits beside them.
        while len(chips) > 1 and used() + _picture_width(stages[1 : -len(chips)]) > room:
            del chips[0]
        if older := stages[1 : -len(chips)]:
            chips.insert(0, _picture(view, older, room - used()))
    return [spread(Text(" ").join(chips), right, width)]


def _stages(view: View) -> list[_Stage]:
    palette = view.look.palette
    ends = [list(frames)[-1] for _, frames in groupby(view.past, lambda frame: frame.stage)]
    kinds = list(dict.fromkeys(frame.phase.label for frame in ends[1:] if frame.phase.is_batch))
    stages = []
    for before, frame in zip([ends[0], *ends], ends, strict=False):
        colour = palette.curve(kinds.index(frame.phase.label)) if frame.phase.label in kinds else palette.muted
        stages.append(_Stage(frame, _name(frame, before), frame.batch - before.batch, frame.t - before.t, colour))
    return stages


def _style(stage: _Stage, style: str) -> Style:
    return Style.parse(style) + Style.from_meta({"stage": stage.last.stage})


def _chip(view: View, stage: _Stage, is_open: bool) -> Text:
    palette = view.look.palette
    style = f"bold {palette.background} on {stage.colour}" if is_open else f"{stage.colour} on {palette.surface}"
    length = f" ({number(stage.rounds)})" if stage.batches == 1 and stage.rounds > 1 else ""
    return Text.assemble((view.look.spell(f" {stage.name}{length} "), _style(stage, style)))


def _lengths(stages: list[_Stage]) -> str:
    lengths = [round(stage.length) for stage in stages if stage.batches] or [0]
    shortest, longest = min(lengths), max(lengths)
    return (
        f" {counted(longest, 'round')} each"
        if shortest == longest
        else f" {number(shortest)} to {number(longest)} rounds"
    )


def _picture_width(stages: list[_Stage]) -> int:
    return sum(max(stage.batches, 1) for stage in stages) + len(_lengths(stages))


def _picture(view: View, stages: list[_Stage], room: int) -> Text:
    """A mark for each batch, or for evenly spaced ones, and then the range of their lengths."""
    lengths = _lengths(stages) if room > 2 * len(_lengths(stages)) else ""
    room = max(room - len(lengths), 1)
    if _picture_width(stages) - len(_lengths(stages)) > room:
        stages = [stage for stage in stages if stage.batches] or stages  # discarded plans go first
    ends = np.cumsum([max(stage.batches, 1) for stage in stages])
    sampled = ends.searchsorted(np.linspace(1, ends[-1], min(room, ends[-1])).round())
    longest = max(stage.length for stage in stages)

    line = Text()
    for place, marks in groupby(sampled.tolist()):
        stage = stages[place]
        height = math.log(stage.length) / math.log(longest) if stage.length > 1 else 0.0
        mark = LEVELS[1 + round(7 * height)] if stage.batches else "×"
        line.append(mark * len(list(marks)), _style(stage, stage.colour))
    return line.append(lengths, view.look.palette.muted)


def _status(view: View, status: Status | None, note: str) -> Text:
    palette = view.look.palette
    if status is None:
        ended = view.frame.t == view.run.horizon and view.index == len(view.run.frames) - 1
        return Text(view.look.spell(note or ("end" if ended else f"step {view.index}")), palette.muted)
    filled = round(status.share * 10)
    meter = (
        f"{status.seconds:.1f} s" if not status.share else "█" * filled + "░" * (10 - filled) + f" {status.share:.0%}"
    )
    # Loading compiled code takes about a second; much longer, and it is being compiled for the first time.
    doing = "compiling, once only:" if status.compiling and status.seconds > 1.5 else "computing"
    return Text.assemble(
        (f"{doing} {view.look.spell(status.label)[:16]} {meter}", palette.accent), ("  x stops", palette.muted)
    )


def _name(frame: Frame, before: Frame) -> str:
    label = printable(frame.phase.label)
    if not frame.phase.is_batch:
        return f"× {label}" if frame.stage else label
    return f"{number(max(frame.batch, before.batch + 1))} {label}".strip()
