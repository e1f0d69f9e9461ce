"""The main screen: a cursor over one run. The view goes down to the panels, and their messages come up."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from ...engine.errors import BanditscopeError
from ...engine.scenario import Scenario, load_scenario
from ...engine.wording import printable
from .. import moves
from ..keys import KEYS
from ..look import Look
from ..panels.arms import Arms
from ..panels.board import Board
from ..panels.header import Header
from ..panels.hints import HintList, Hints
from ..panels.sentence import Sentence
from ..panels.timeline import Timeline
from ..session import Session
from ..view import View
from .dialog import Picker
from .help import Help
from .page import Page
from .pickers import algorithm_entries, scenario_entries

DEMOS = ("optimism-d2-eps0.2", "chu")
STEPS_PER_SECOND = (0.25, 0.5, 1, 2, 4, 8, 16)
BACKWARDS = ("previous_batch", "previous_step", "start")


class Stepper(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.keys, key.action) for key in KEYS),
        *(Binding(str(slot + 1), f"focus_slot({slot})") for slot in range(9)),
    ]

    def __init__(self, scenario: Scenario, look: Look, at: str | None) -> None:
        super().__init__()
        self.session = Session(self, scenario, look, self._show, self.report)
        self.header, self.timeline, self.board = Header(), Timeline(), Board()
        self.sentence, self.hints = Sentence(), Hints()
        self._at, self._speed = at, STEPS_PER_SECOND.index(1)
        self._player: Timer | None = None
        self._ticker: Timer | None = None

    @property
    def view(self) -> View:
        return self.session.view

    def compose(self) -> ComposeResult:
        yield from (self.header, self.timeline, self.board, self.sentence, self.hints, self.too_small)

    def on_mount(self) -> None:
        self._ticker = self.set_interval(0.1, self._show, pause=True)
        self.session.open(self.view.scenario, move=moves.to_place(self._at) if self._at else moves.start)

    def on_unmount(self) -> None:
        self.session.close()

    def _show(self) -> None:
        session, view = self.session, self.view
        self.timeline.status = session.status
        if self._ticker:
            self._ticker.pause() if session.settled else self._ticker.resume()
        if session.worth_showing or self.header.view is None:
            self.header.view = self.timeline.view = self.sentence.view = view
            self.board.show(view)
            self.hints.view = HintList([(key.shown, key.hint) for key in KEYS if key.hint], view.look, always=2)

    def report(self, problem: str) -> None:
        self._pause()
        self.sentence.problem = printable(problem)

    def attempt(self, action: Callable[[], object]) -> None:
        self.sentence.problem = ""
        try:
            action()
        except BanditscopeError as error:
            self.report(str(error))

    def action_move(self, name: str) -> None:
        self._pause()
        self.attempt(lambda: self.session.move(getattr(moves, name), at_once=name in BACKWARDS))

    def on_timeline_stage_clicked(self, message: Timeline.StageClicked) -> None:
        self._pause()
        self.attempt(lambda: self.session.move(moves.to_stage(message.stage), at_once=True))

    def action_play(self) -> None:
        if self._player:
            self._pause()
            return
        if self._at_end:
            self.action_move("start")
        self._play()
        self._play_a_step()

    def action_speed(self, change: int) -> None:
        self._speed = max(min(self._speed + change, len(STEPS_PER_SECOND) - 1), 0)
        self._play() if self._player else self._note_speed("speed")

    @property
    def _at_end(self) -> bool:
        return self.session.complete and self.view.index == len(self.view.run.frames) - 1

    def _play(self) -> None:
        self._pause()
        self._player = self.set_interval(1 / STEPS_PER_SECOND[self._speed], self._play_a_step)
        self._note_speed("▶ playing")

    def _play_a_step(self) -> None:
        self.session.move(moves.next_step, at_once=True)
        if self._at_end:
            self._pause()

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
        self._player, self.timeline.note = None, ""

    def _note_speed(self, word: str) -> None:
        self.timeline.note = f"{word} ×{STEPS_PER_SECOND[self._speed]:g}  + -"

    def _rerun(self, scenario: Scenario) -> None:
        self.session.open(scenario, self.view.slot, moves.same_place(self.view.run, self.view.index))

    def action_new_seed(self) -> None:
        self.attempt(lambda: self._rerun(self.view.scenario.changed(seed=self.view.scenario.seed + 1)))

    def action_reload(self) -> None:
        self.attempt(lambda: self._rerun(self.view.scenario))

    def action_stop(self) -> None:
        if not self.session.settled:
            self.session.stop()
            self.report(
                f"Stopped, with {self.view.run.label} at t = {self.view.run.frames[-1].t:,}. Press r to run again."
            )

    def action_focus_slot(self, slot: int) -> None:
        if slot < len(self.view.scenario.algorithms) and slot != self.view.slot:
            move = moves.end if self._at_end else moves.start
            self.attempt(lambda: self.session.open(self.view.scenario, slot, move))

    def action_other_paper(self) -> None:
        self.attempt(lambda: self._open(DEMOS[not self.view.scenario.instance.changing]))

    def action_open_scenario(self) -> None:
        prompt = "Type to narrow the list, or type the path of a file"
        origin = self.view.scenario.origin
        self.app.push_screen(Picker(self.view.look, "Open a scenario", scenario_entries(), prompt, self._open, origin))

    def _open(self, name: str) -> None:
        self.session.open(load_scenario(name))
        self._pause()
        self.sentence.problem = ""

    def action_pick_algorithm(self) -> None:
        scenario, prompt = self.view.scenario, "Type to narrow the list, or type NAME:key=value"
        current = scenario.algorithms[self.view.slot].name
        self.app.push_screen(
            Picker(self.view.look, "Pick an algorithm", algorithm_entries(scenario), prompt, self._pick, current)
        )

    def _pick(self, text: str) -> None:
        scenario = self.view.scenario
        names = [choice.name for choice in scenario.algorithms]
        choice = scenario.algorithms[names.index(text)] if text in names else scenario.choice(text)
        if choice.is_file and choice.name not in names:
            raise BanditscopeError(f"Code is loaded only when named on the command line: start with -a {choice.name}.")
        if choice not in scenario.algorithms:
            scenario = scenario.changed(algorithms=[*scenario.algorithms, choice])
        self.sentence.problem = ""
        self.session.open(scenario, scenario.algorithms.index(choice))

    def action_toggle(self, name: str) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.session.update(**{name: not getattr(self.view, name)})

    def action_scroll_arms(self, direction: int) -> None:
        arms = self.query_one(Arms)
        arms.scroll_by(direction * max(arms.size.height // 2 - 1, 1))

    def action_help(self) -> None:
        self.app.push_screen(Help(self.view.look, [self.timeline, *self.board.panels.values()], self.view.run.about))

    def action_compare(self) -> None:
        from .compare import Compare

        scenario = self.view.scenario

        def step_through(slot: int, seed: int) -> None:
            self.attempt(lambda: self.session.open(scenario.changed(seed=seed), slot, moves.end))

        self._pause()
        self.app.push_screen(Compare(self.view, step_through))
