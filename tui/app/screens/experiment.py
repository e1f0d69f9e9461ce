"""A real experiment on the usual screen. Its file is the only state, and each change is written at once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ....engine.experiments.experiment import Experiment
from ....engine.experiments.state import State
from ....engine.experiments.wording import about_a_stray_outcome, about_the_leader, what_to_do
from ...arguments.to_flags import with_flags
from ...render.look import Look
from ...render.panels.hints import HintList
from ...render.view import View
from ..dialogs.record import Record
from ..keys import EXPERIMENT_KEYS
from ..state import moves
from ..state.cursor import Cursor
from .viewer import Viewer


class ExperimentScreen(Viewer[Cursor[View]]):
    """Opens at the present: the plan of the next batch, or the verdict."""

    KEYS = EXPERIMENT_KEYS
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key.keys, key.action) for key in KEYS]

    def __init__(self, file: str, look: Look, at: str | None = None) -> None:
        self._experiment = Experiment(file)
        self._state = self._experiment.state()
        self._drafts: dict[str, str] = {}  # typed and not yet recorded, by arm
        self._has_warned = False
        view = View.of_experiment(self._state)
        super().__init__(Cursor(replace(view, index=view.run.find(at or "end"), look=look), self._show))

    def compose(self) -> ComposeResult:
        yield from (self.header, self.timeline, self.board, self.sentence, self.hints, self.too_small)

    def on_mount(self) -> None:
        self._show()

    @property
    def _is_on_top_of_a_simulation(self) -> bool:
        return self.app.screen_stack[0] is not self

    def _idle_actions(self) -> set[str]:
        if self._state.done:
            return {"record", "run_sheet"}
        return set() if self._state.tallies else {"undo"}

    def _show(self) -> None:
        self.show_view()
        idle = self._idle_actions()
        hints = [(key.shown, key.hint) for key in self.KEYS if key.hint and key.action not in idle]
        back = [("esc", "back")] if self._is_on_top_of_a_simulation else []
        self.hints.view = HintList([*hints[:-2], *back, *hints[-2:]], self.view.look, always=2 + len(back))

    def _load(self) -> State:
        self._state = state = self._experiment.state()
        view = View.of_experiment(state)
        self.session.update(heading=view.heading, run=view.run, index=view.run.find("end"))
        return state

    def _change(self, change: Callable[[], object], then: str) -> None:
        def make() -> None:
            change()
            self._load()
            self.tell(f"{self._experiment.report} {then}")

        self.attempt(make)

    async def action_record(self) -> None:
        self._has_warned = False
        self.attempt(self._load)
        if self._state.done:
            self.tell(what_to_do(self._state))
        elif not self.sentence.notice:
            sheet = self._experiment.sheet_name(len(self._state.tallies) + 1)
            await self.ask(Record(self.view.look, self._state, self._drafts, sheet, self._record))

    def _record(self, results: Any, options: dict[str, Any]) -> None:
        self._experiment.record(results, **options)
        self._drafts.clear()
        state = self._load()
        self.session.move(moves.to_place("verdict:last"))
        recorded = with_flags(self._experiment.report.splitlines()[-1])
        stray = about_a_stray_outcome(state)
        self.tell(stray or f"{recorded} {about_the_leader(state)} Press → for what to do next.", is_problem=bool(stray))

    def action_run_sheet(self) -> None:
        def write() -> None:
            self._experiment.write_run_sheet(self._experiment.sheet_name(len(self._experiment.state().tallies) + 1))

        self._change(write, "Fill in its outcomes, and then press enter.")

    def action_undo(self) -> None:
        self._change(self._experiment.undo, "U puts it back.")

    def action_redo(self) -> None:
        self._change(self._experiment.redo, "")

    def action_reload(self) -> None:
        self.attempt(self._load)

    def action_zoom(self, onward: bool) -> None:
        if onward or self.board.zoomed or not self._is_on_top_of_a_simulation:
            super().action_zoom(onward)
        elif self._may_leave():
            self.action_leave()

    def action_quit(self) -> None:
        if self._may_leave():
            super().action_quit()

    def _may_leave(self) -> bool:
        if any(self._drafts.values()) and not self._has_warned:
            self._has_warned = True
            self.report("What you typed is not recorded yet. Press enter to go on with it, or that key again to leave.")
            return False
        return True
