"""The main screen: a cursor over one simulated run, with the ways to other runs and to lessons."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ....engine.inputs.saving import scenario_text
from ....engine.inputs.scenario import AP_UCB_DEMO, E4_DEMO, Scenario, is_experiment
from ....engine.teaching.lessons.lesson import Lesson, load_lesson
from ...arguments.to_command import command_for, quoted
from ...arguments.to_flags import with_flags
from ...arguments.to_scenario import scenario_typed
from ...render.look import Look
from ...render.panels.hints import HintList
from ...render.view import Focus
from ..dialogs.pickers import LAST_WHAT_IF, algorithm_picker, lesson_picker, scenario_picker
from ..dialogs.save import Save
from ..dialogs.what_if import WhatIf
from ..keys import KEYS
from ..shelf import Shelf
from ..state import moves
from ..state.session import ScenarioView, Session
from ..widgets.tutor import Tutor
from .compare import Compare
from .play_yourself import PlayYourself
from .side_by_side import SideBySide
from .viewer import Viewer

ROWS_FOR_LESSON_AND_SENTENCE = 30

Opening = Lesson | str | None  # a lesson, its name, or "choose"


class Stepper(Viewer[Session]):
    """Turns each key into a move of the session, a dialog or another screen."""

    KEYS = KEYS
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.keys, key.action) for key in KEYS),
        *(Binding(str(slot + 1), f"focus_slot({slot})") for slot in range(9)),
    ]

    def __init__(
        self,
        scenario: Scenario,
        look: Look,
        at: str | None,
        lesson: Opening,
        page: int,
        shelf: Shelf | None,
        warms_up: bool,
    ) -> None:
        super().__init__(Session(self, scenario, look, self._show, self.report))
        self.tutor = Tutor(look)
        self._shelf = shelf  # only on a server
        self._warms_up = warms_up  # it costs a process, so not on a server
        self._at, self._lesson, self._page = at, lesson, page
        self._what_if: Scenario | None = None  # the last that was made, which `o` offers again
        self._parked: dict[bool, tuple[Scenario, int, moves.Move]] = {}  # where p left each kind of instance

    @property
    def view(self) -> ScenarioView:
        return self.session.view

    def compose(self) -> ComposeResult:
        yield from (self.header, self.timeline, self.board, self.sentence, self.tutor, self.hints, self.too_small)

    def on_mount(self) -> None:
        self._ticker = self.set_interval(0.1, self._show, pause=True)
        if self._warms_up:
            self.session.warm_up()
        self.session.open(self.view.scenario, move=moves.to_place(self._at) if self._at else moves.start)
        self.tell(with_flags(self.view.scenario.made.report))
        if isinstance(self._lesson, Lesson):
            self.tutor.begin(self._lesson, self._page)
        elif self._lesson == "choose":
            self.call_later(self.action_pick_lesson)
        elif self._lesson:
            self._begin(self._lesson)

    def on_unmount(self) -> None:
        self.session.close()

    def on_resize(self, event: events.Resize) -> None:
        self._show()

    def _show(self) -> None:
        session, view = self.session, self.view
        self.timeline.status = session.status
        self._ticker.pause() if session.settled else self._ticker.resume()
        if self.header.view is None or (session.worth_showing and not view.looks_like(self.header.view)):
            self.show_view()
        hints = self.tutor.hints if self.tutor.lesson else [(key.shown, key.hint) for key in KEYS if key.hint]
        self.hints.view = HintList(hints, view.look, always=2)
        self.header.display = self.timeline.display = self.board.display = not self.tutor.fills_the_screen
        self.sentence.display = bool(self.sentence.notice) or self._has_room_for_the_sentence

    @property
    def _has_room_for_the_sentence(self) -> bool:
        step = self.tutor.step
        if step is None:
            return True
        return not (step.show or step.fills_the_screen) and self.app.size.height >= ROWS_FOR_LESSON_AND_SENTENCE

    @property
    def usual_focus(self) -> Tutor | None:
        return self.tutor if self.tutor.lesson else None

    # Other runs

    def open(self, scenario: Scenario, slot: int = 0, move: moves.Move = moves.start) -> None:
        self.session.open(scenario, slot, move)
        if self.tutor.lesson:
            self.tutor.action_leave()

    def _open_by_name(self, name: str) -> None:
        file = name.strip("\"'")
        if is_experiment(file):
            from .experiment import ExperimentScreen

            self.app.push_screen(ExperimentScreen(file, self.view.look))
            return
        self.open(self._what_if if self._what_if and name == LAST_WHAT_IF else scenario_typed(name))
        self.tell(with_flags(self.view.scenario.made.report))

    def _carry_on(self, scenario: Scenario, slot: int, move: moves.Move = moves.start) -> None:
        """Open a variant of the scenario on screen. If that is the last what-if, the variant takes its place."""
        was_what_if = self.view.scenario is self._what_if
        self.open(scenario, slot, move)
        if was_what_if:
            self._what_if = scenario

    def _rerun(self, scenario: Scenario) -> None:
        self._carry_on(scenario, self.view.slot, moves.same_place(self.view.run, self.view.index))

    def action_new_seed(self) -> None:
        self.attempt(lambda: self._rerun(self.view.scenario.changed(seed=self.view.scenario.seed + 1)))

    def action_reload(self) -> None:
        self.attempt(lambda: self._rerun(self.view.scenario))

    def action_stop(self) -> None:
        if not self.session.settled:
            self.session.stop()
            self.tell(f"Stopped, with {self.view.run.label} at t = {self.view.run.frames[-1].t:,}. r runs it again.")

    def action_focus_slot(self, slot: int) -> None:
        if slot < len(self.view.scenario.algorithms) and slot != self.view.slot:
            self.attempt(lambda: self.open(self.view.scenario, slot, moves.end if self.session.at_end else moves.start))

    def action_other_paper(self) -> None:
        view = self.view
        changing = view.scenario.instance.changing
        self._parked[changing] = (view.scenario, view.slot, moves.same_place(view.run, view.index))
        back_to = self._parked.get(not changing)
        self.attempt(
            lambda: self.open(*back_to) if back_to else self._open_by_name(E4_DEMO if changing else AP_UCB_DEMO)
        )

    async def action_open_scenario(self) -> None:
        await self.ask(scenario_picker(self.view, self._open_by_name, self._what_if, self._shelf))

    async def action_pick_algorithm(self) -> None:
        await self.ask(algorithm_picker(self.view, self._carry_on))

    async def action_what_if(self) -> None:
        if self.tutor.lesson:  # its words would no longer match the run
            self.tutor.action_leave()
        await self.ask(WhatIf(self.session))

    def on_what_if_changed(self, message: WhatIf.Changed) -> None:
        self._what_if = message.scenario

    def action_compare(self) -> None:
        def step_through(slot: int, seed: int, which: str) -> None:
            self.attempt(lambda: self.open(self.view.scenario.changed(seed=seed), slot, moves.end))
            self.tell(f"This is the {which} run of {self.view.run.label}, seed {seed}. Home goes to its start.")

        self.attempt(lambda: self.app.push_screen(Compare(self.view, step_through)))

    def action_side_by_side(self) -> None:
        if len(self.view.scenario.algorithms) < 2:
            self.report("Side by side needs two algorithms. Press a to add one.")
        else:
            self.attempt(lambda: self.app.push_screen(SideBySide(self.view)))

    def action_play_yourself(self) -> None:
        if self.view.scenario.instance.changing:
            self.report("Playing it yourself needs a fixed set of arms. Press p for a scenario with one.")
        else:
            self.attempt(lambda: self.app.push_screen(PlayYourself(self.view)))

    # Lessons

    async def action_lesson(self) -> None:
        """Enter also closes dialogs, so it is often pressed once too often. That must cost nobody's work."""
        scenario = self.view.scenario
        if scenario is self._what_if:
            self.tell("Your what-if is kept. Press s to save it, or L to leave it for a lesson.")
        elif self.tutor.paused:
            self.tutor.resume()
        elif scenario.origin in (E4_DEMO, AP_UCB_DEMO) and not scenario.is_changed:
            self._begin("1")
        else:
            await self.action_pick_lesson()

    async def action_pick_lesson(self) -> None:
        await self.ask(lesson_picker(self.view, self._open_lesson, self._shelf))

    def _open_lesson(self, name: str) -> None:
        if self.tutor.paused and self.tutor.paused.name == name:
            self.tutor.resume()
        else:
            self._begin(name)

    def _begin(self, name: str) -> None:
        lesson, prepared = self._shelf.lesson(name) if self._shelf else (load_lesson(name), [])
        self.tutor.begin(lesson, prepared=prepared)

    def on_tutor_turned(self) -> None:
        lesson, step, page = self.tutor.lesson, self.tutor.step, self.tutor.page
        self.player.pause()
        self.tell(
            ""
            if lesson or not self.tutor.paused
            else "The lesson is paused. Press enter to go on with it, or L for another."
        )
        if lesson and step and page and page.staged:
            focus = Focus.of(step, page)
            self.board.follow_lesson(step.panel)
            self.session.adopt(
                lesson.scenarios[page.place], page.staged, show_truth=step.truth, log_time=step.log_time, focus=focus
            )
        elif not lesson:
            self.session.update(focus=Focus())
        self._show()

    def on_tutor_page_shown(self) -> None:
        self._show()

    def on_tutor_finished(self, message: Tutor.Finished) -> None:
        if message.next_lesson:
            self._begin(message.next_lesson)
        else:
            self.tutor.action_leave(finished=True)
            self.attempt(lambda: self._open_by_name(E4_DEMO))
            self.tell(
                "That is the end. Now try w to change a value, m to play it yourself, or a for another algorithm."
            )

    # Looking

    def action_switch(self, name: str) -> None:
        self.session.update(**{name: not getattr(self.view, name)})

    def action_geometry(self) -> None:
        self.board.swap_plot()

    def action_why(self) -> None:
        self.board.toggle_why()
        self.follow_the_zoom()

    def action_restyle(self, what: str) -> None:
        super().action_restyle(what)
        self.tutor.restyle(self.view.look)

    # Taking it away

    async def action_save(self) -> None:
        if self.app.is_web:
            self.download("what-if.toml", scenario_text(self.view.scenario, None, self.view.slot))
        else:
            await self.ask(Save(self.view, self.tell))

    def action_copy_command(self) -> None:
        if lesson := self.tutor.lesson:
            command = f"banditscope lesson {quoted(lesson.name)} --page {self.tutor.place + 1}"
        else:
            command = command_for(self.view.scenario, self.view.slot, self.view.index)
        self.app.copy_to_clipboard(command)
        self.tell(f"Offered to the clipboard, which not every terminal allows: {command}")
