"""Two algorithms at the same round. Each shows what it knew when it last saw rewards, and what it is playing."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from rich.text import Text

from ....engine.common.arrays import Floats
from ....engine.common.formatting import counted, number
from ....engine.runs.run import Run
from ....engine.studies.report.pictures import Line, Picture
from ..gauges import headline, meter
from ..lines import Caption, paragraph, spread
from ..plot_text import picture_lines
from ..view import View
from . import arms, timeline

MOST_SENTENCE_ROWS, MOST_ARM_ROWS = 3, 10


class Pair(NamedTuple):
    """Both sides' views, and the round that they share."""

    views: tuple[View, View]
    now: int


def frame_at(run: Run, now: int) -> int:
    """The last step that was taken with no rewards from after this round."""
    return bisect_right(run.frames, now, key=lambda frame: frame.t) - 1


def rounds_of(*runs: Run) -> list[int]:
    """Those at which any of these runs sees rewards."""
    return sorted({frame.t for run in runs for frame in run.frames})


def caption(pair: Pair, side: int) -> Caption:
    view = pair.views[side]
    regret = f", ◆ regret {number(_regret(view, np.array([pair.now]))[0])}" if view.truth else ""
    return Caption(
        view.look.spell(f"{view.slot + 1} {view.run.label}"), Text(f"{counted(view.frame.batch, 'batch')} seen{regret}")
    )


def rows(pair: Pair) -> int:
    tests = max(len(view.run.frames[0].gauges) for view in pair.views)
    return 2 + min(len(pair.views[0].names) + 1, MOST_ARM_ROWS) + max(tests, 1) + MOST_SENTENCE_ROWS + 1


def draw(pair: Pair, width: int, height: int, side: int) -> list[Text]:
    view, look = pair.views[side], pair.views[side].look
    frame = view.frame
    if frame.t == pair.now:
        state = Text("has just seen its rewards" if frame.t else "has seen nothing yet", look.palette.holds)
    else:
        state = Text(f"last saw rewards at round {number(frame.t)}", look.palette.muted)
    if frame.t != pair.now and view.run.frames[view.index + 1].batch > frame.batch + 1:  # between two checkpoints
        state = Text(f"shown at round {number(frame.t)}, its last kept step", look.palette.muted)
    top = [*timeline.draw(view, width, 1, note=" "), state]

    tests = []
    for gauge in (gauge for gauge in frame.gauges if not gauge.pending):
        line = headline(gauge, look, gauge.key in frame.fresh, width)
        room = width - line.cell_len - 2
        tests.append(spread(line, meter(gauge, look, min(room, 24)), width) if room >= 12 else line)
    sentence = paragraph(look.spell(frame.say), width, "bold" if frame.t == pair.now else "")
    arm_rows = min(max(height - len(top) - len(tests) - min(len(sentence), MOST_SENTENCE_ROWS), 3), MOST_ARM_ROWS)
    return top + arms.draw(view, width, arm_rows) + tests + sentence


def regret_caption(pair: Pair) -> Caption:
    return Caption("Regret", Text("rounds  ◆ simulator only", pair.views[0].look.palette.muted))


def draw_regret(pair: Pair, width: int, height: int) -> list[Text]:
    first = pair.views[0]
    if not first.truth or not pair.now:
        words = "Press → for the next round at which either sees rewards." if first.truth else "The truth is hidden."
        return paragraph(first.look.spell(words), width, first.look.palette.muted)
    times = np.linspace(0, pair.now, width)
    lines = [Line(view.run.label, times, _regret(view, times), None, view.slot) for view in pair.views]
    return picture_lines(Picture("", "", lines), width, height, first.look)


def _regret(view: View, times: Floats) -> Floats:
    assert view.run.curve
    return view.run.curve.sampled(times).regret
