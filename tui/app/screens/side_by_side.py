"""Two of the scenario's algorithms, stepped together from round to round."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from ....engine.common.formatting import number, printable
from ....engine.runs.run import Run
from ...background import jobs
from ...background.feeds import ChildFeed, SlicedFeed
from ...background.messages import Failed, Progress, RunRecorded, Update
from ...render.lines import spread
from ...render.panels import side_by_side
from ...render.panels.hints import HintList
from ...render.panels.side_by_side import Pair, frame_at, rounds_of
from ...render.view import Focus
from ..state.session import ScenarioView
from ..widgets.bars import Hints
from ..widgets.lines import Lines
from .page import Page

LEAST_PLOT_ROWS = 8
HINTS = (
    ("→←", "next look at rewards"),
    ("↓↑", "the left one's next"),
    ("1-9", "the right one"),
    ("End", "end"),
    ("esc", "back"),
)


class SideBySide(Page):
    """The screen behind `v`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,v,q", "leave"),
        Binding("right,pagedown,space", "step(1, 2)"),
        Binding("left,pageup", "step(-1, 2)"),
        Binding("down", "step(1, 1)"),
        Binding("up", "step(-1, 1)"),
        Binding("home", "jump(False)"),
        Binding("end", "jump(True)"),
        *(Binding(str(slot + 1), f"choose({slot})") for slot in range(9)),
    ]

    def __init__(self, view: ScenarioView) -> None:
        super().__init__()
        self._opened_on = replace(view, focus=Focus())
        self.slots = (view.slot, (view.slot + 1) % len(view.scenario.algorithms))
        self.now = view.frame.t
        self.runs: dict[int, Run] = {}
        self._light, self._heavy = SlicedFeed(self, self._receive), ChildFeed(self, self._receive, disposable=True)
        self._status = ""
        self._title, self._hints = Lines(self._draw_title, classes="one-row"), Hints()
        self._sides = [
            Lines(partial(side_by_side.draw, side=side), partial(side_by_side.caption, side=side), classes="framed")
            for side in (0, 1)
        ]
        self._row = Horizontal(*self._sides)
        self._plot = Lines(side_by_side.draw_regret, side_by_side.regret_caption, classes="framed sheet")

    def compose(self) -> ComposeResult:
        yield from (self._title, self._row, self._plot, self._hints, self.too_small)

    def on_mount(self) -> None:
        self._hints.view = HintList(HINTS, self._opened_on.look, always=1)
        self._start()

    def on_unmount(self) -> None:
        self._light.close()
        self._heavy.close()

    def on_resize(self, event: events.Resize) -> None:
        self._show()

    @property
    def is_ready(self) -> bool:
        return all(slot in self.runs for slot in self.slots)

    def _start(self) -> None:
        scenario = self._opened_on.scenario
        if (run := self._opened_on.run).frames[-1].t == run.horizon:
            self.runs.setdefault(self._opened_on.slot, run)
        self._light.stop()
        self._heavy.stop()
        self._status = "computing"
        if missing := [slot for slot in self.slots if slot not in self.runs]:
            feed = self._light if all(jobs.is_light(scenario, slot) for slot in missing) else self._heavy
            feed.start(partial(jobs.record_whole, scenario, missing))
        self._show()

    def _receive(self, updates: list[Update]) -> None:
        for update in updates:
            match update:
                case Progress(share):
                    self._status = f"computing {share:.0%}"
                case RunRecorded(slot, run):
                    self.runs[slot] = run
                case Failed(message=message):
                    self._status = f"✗ {printable(message)}"
                    break
        self._show()

    def _show(self) -> None:
        self._title.view = (self.now, self._status, self.is_ready)
        if not self.is_ready:
            return
        first, second = (
            replace(self._opened_on, slot=slot, run=self.runs[slot], index=frame_at(self.runs[slot], self.now))
            for slot in self.slots
        )
        pair = Pair((first, second), self.now)
        self._row.styles.height = min(side_by_side.rows(pair) + 2, self.app.size.height - 2 - LEAST_PLOT_ROWS)
        for panel in (*self._sides, self._plot):
            panel.view = pair

    def _draw_title(self, state: tuple[int, str, bool], width: int, height: int) -> list[Text]:
        (now, status, is_ready), heading, look = state, self._opened_on.heading, self._opened_on.look
        if status.startswith("✗") and not is_ready:
            return [Text(status, f"bold {look.palette.fails}")]
        left = Text.assemble((heading.title, "bold"), (look.spell("  " + "  ".join(heading.facts)), look.palette.muted))
        return [
            spread(
                left, Text(f"both at round {number(now)}" if is_ready else status, f"bold {look.palette.accent}"), width
            )
        ]

    def action_step(self, by: int, sides: int) -> None:
        if self.is_ready:
            rounds = rounds_of(*(self.runs[slot] for slot in self.slots[:sides]))
            place = bisect_right(rounds, self.now) if by > 0 else bisect_left(rounds, self.now) - 1
            self.now = rounds[max(min(place, len(rounds) - 1), 0)]
            self._show()

    def action_jump(self, to_the_end: bool) -> None:
        self.now = self._opened_on.scenario.horizon if to_the_end else 0
        self._show()

    def action_choose(self, slot: int) -> None:
        if slot < len(self._opened_on.scenario.algorithms) and slot not in self.slots:
            self.slots = (self.slots[0], slot)
            self._start()
