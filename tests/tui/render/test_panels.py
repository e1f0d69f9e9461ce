import json

import numpy as np
import pytest
from helpers import ARMS
from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from banditscope.engine import BanditscopeError
from banditscope.engine.inputs.algorithm_choice import Choice
from banditscope.engine.problem.arm_set import ArmSet
from banditscope.engine.problem.problem import Problem
from banditscope.engine.runs.play import Play
from banditscope.tui.commands import replay
from banditscope.tui.render.captions import Heading
from banditscope.tui.render.lines import segments_of
from banditscope.tui.render.look import Look
from banditscope.tui.render.panels import header, sentence, timeline
from banditscope.tui.render.panels.board import PANELS
from banditscope.tui.render.view import View


class Measured:
    """A source of rewards with no truth behind it, as a real experiment is."""

    averages = np.array([1.0, 0.1, 0.7])

    def pay_batch(self, counts):
        return counts * self.averages

    def pay_arm(self, arm, times):
        return times * self.averages[arm]

    def standard_norm_bound(self):
        return 2.0


def without_truth(name):
    problem = Problem(ArmSet(ARMS), ("a", "b", "c"), horizon=5000, noise=1.0, norm_bound=1.0)
    play = Play(*Choice.parse(name).build(), problem, Measured(), seed=0)
    return play.run(play.frames())


@pytest.mark.parametrize("name", ["e4", "phased-elimination", "base", "batched-thompson", "rs-oful", "ap-ucb"])
def test_a_run_with_no_truth_is_drawn_and_replayed_and_shows_none(name, capfd):
    result = without_truth(name)
    heading = Heading("Real", ("K=3",), (result.label,), ("",))
    assert (result.pulls[-1].sum(), result.curve, np.isnan(result.regret).all()) == (5000, None, True)
    for index in range(len(result.frames)):
        view = View(heading, 0, result, index)
        lines = [line for panel in (*PANELS.values(), header, timeline, sentence) for line in panel.draw(view, 90, 12)]
        text = " ".join(line.plain for line in lines + [panel.caption(view).note for panel in PANELS.values()])
        assert ("nobody knows" in text, "◆" in text) == (True, False)

    replay.print_text(heading, [result], None, Look())
    text = capfd.readouterr().out
    assert ("5,000 trials in" in text, "◆" in text) == (True, False)
    replay.print_json_lines([result])
    assert json.loads(capfd.readouterr().out.splitlines()[-1])["summary"]["regret"] is None


def test_a_round_by_round_algorithm_asks_for_a_simulator():
    with pytest.raises(BanditscopeError, match="needs simulated rewards"):
        without_truth("linucb")


@pytest.mark.parametrize(
    "spans", [[], [(1, 3, "red"), (4, 6, "bold")], [(0, 5, "red"), (2, 4, "on blue"), (1, 3, "green")]]
)
def test_segments_are_styled_as_rich_would(spans):
    line, base = Text("abcdefg", "italic", spans=[Span(*span) for span in spans]), Style.parse("white on black")
    styles = [segment.style for segment in segments_of(line, base) for _ in segment.text]
    assert styles == [base + line.get_style_at_offset(Console(), place) for place in range(7)]
