"""Many runs of the scenario's algorithms, drawn as they arrive. Any of them can then be stepped through."""

import time
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from ....engine.common.formatting import printable
from ....engine.studies.report.pictures import curve_pictures
from ....engine.studies.summary import Summary
from ...background import jobs
from ...background.feeds import ChildFeed
from ...background.messages import Failed, StudySoFar, Update
from ...render.lines import spread
from ...render.panels.comparison import Comparison, curves_caption, draw_curves, draw_standings, standings_caption
from ...render.panels.hints import HintList
from ..state.session import ScenarioView
from ..widgets.bars import Hints
from ..widgets.lines import Lines
from .page import Page

RUNS = (200, 1000, 5000)
HINTS = (
    ("↑↓", "select"),
    ("w m b", "step its worst, median, best run"),
    ("s", "median"),
    ("l", "log"),
    ("+", "more runs"),
    ("x", "stop"),
    ("esc", "back"),
)


class Compare(Page):
    """The screen behind `c`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,c,q", "leave"),
        Binding("down,j", "select(1)"),
        Binding("up,k", "select(-1)"),
        Binding("w", "step_through('worst')"),
        Binding("m,enter", "step_through('median')"),
        Binding("b", "step_through('best')"),
        Binding("s", "other_statistic"),
        Binding("l", "other_scale"),
        Binding("plus,equals_sign", "more_runs"),
        Binding("x", "stop"),
    ]

    def __init__(self, view: ScenarioView, step_through: Callable[[int, int, str], None]) -> None:
        super().__init__()
        self._opened_on, self._step_through = view, step_through
        self._feed = ChildFeed(self, self._receive, disposable=True)
        self.summaries: list[Summary] = []
        self._selected = view.slot
        self._size_of_study = 0  # a place in RUNS
        self._statistic = "mean"
        self._rescaled = False  # whether the regret axis is the other kind than its values suggest
        self._started = 0.0
        self._problem = ""
        self._title, self._hints = Static(classes="line"), Hints()
        self._panels = (
            Lines(partial(draw_curves, which=0), partial(curves_caption, which=0), classes="framed"),
            Lines(partial(draw_curves, which=1), partial(curves_caption, which=1), classes="framed"),
            Lines(draw_standings, standings_caption, classes="framed"),
        )
        self._panels[2].styles.height = min(len(view.scenario.algorithms), 7) + 3

    def compose(self) -> ComposeResult:
        yield from (self._title, Horizontal(*self._panels[:2]), self._panels[2], self._hints, self.too_small)

    def on_mount(self) -> None:
        self._hints.view = HintList(HINTS, self._opened_on.look, always=2)
        self.set_interval(0.2, self._show_title)
        self._start()

    def on_unmount(self) -> None:
        self._feed.close()

    @property
    def busy(self) -> bool:
        return self._feed.busy

    def _start(self) -> None:
        self._started, self._problem = time.monotonic(), ""
        self._feed.start(partial(jobs.compare, self._opened_on.scenario, RUNS[self._size_of_study]))
        self._show()

    def _receive(self, updates: list[Update]) -> None:
        for update in updates:
            match update:
                case StudySoFar(summaries):
                    self.summaries = summaries
                case Failed(message=message):
                    self._problem = f"✗ {printable(message)}"
        self._show()

    def _show(self) -> None:
        view = self._opened_on
        c_star = None if view.scenario.made.is_redrawn else view.c_star
        pictures = curve_pictures(self.summaries, c_star, self._statistic) if self.summaries else []
        if pictures and self._rescaled:
            pictures[0] = pictures[0]._replace(log_y=not pictures[0].log_y)
        shown = Comparison(self.summaries, pictures, self._slot, view.look)
        for panel in self._panels:
            panel.view = shown
        self._show_title()

    def _show_title(self) -> None:
        scenario, look = self._opened_on.scenario, self._opened_on.look
        share = sum(summary.runs for summary in self.summaries) / (RUNS[self._size_of_study] * len(scenario.algorithms))
        working = f"{share:.0%} of the runs, {time.monotonic() - self._started:.0f} s"
        state = Text(working if self.busy else "done" if share == 1 else "stopped", look.palette.accent)
        left = Text.assemble(
            (scenario.title, "bold"), (look.spell("  " + "  ".join(scenario.facts[:-1])), look.palette.muted)
        )
        line = (
            Text(self._problem, f"bold {look.palette.fails}")
            if self._problem
            else spread(left, state, self.size.width - 2)
        )
        if line != self._title.content:
            self._title.update(line, layout=bool(self._problem))

    @property
    def _slot(self) -> int:
        return max(min(self._selected, len(self.summaries) - 1), 0)

    def action_select(self, change: int) -> None:
        self._selected = max(self._slot + change, 0)
        self._show()

    def action_other_statistic(self) -> None:
        self._statistic = "median" if self._statistic == "mean" else "mean"
        self._show()

    def action_other_scale(self) -> None:
        self._rescaled = not self._rescaled
        self._show()

    def action_more_runs(self) -> None:
        if self._size_of_study + 1 < len(RUNS):
            self._size_of_study += 1
            self._start()

    def action_stop(self) -> None:
        self._feed.stop()
        self._show_title()

    def action_step_through(self, which: str) -> None:
        if self.summaries and self.is_current:
            self._step_through(self._slot, self.summaries[self._slot].notable_seeds[which], which)
            self.action_leave()
