"""Takes a batch's results: typed arm by arm, or from a file."""

from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ....engine.common.errors import BanditscopeError
from ....engine.experiments.state import State
from ....engine.experiments.typed import ADVICE, Typed, as_understood, typed_results
from ...arguments.to_scenario import results_typed
from ...render.look import Look
from ...render.panels import record_sheet
from ...render.panels.record_sheet import Row, Sheet
from ..widgets.lines import Lines
from .dialog import Dialog


class Action(Enum):
    """The rows that are no arm. The value is what the row says."""

    FILE = "Record a file"
    TYPED = "Record what is typed"


class Record(Dialog):
    """A row for a file, one for each planned arm, one that records them, and then the arms that were not planned."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "choose(1)", priority=True),
        Binding("up,shift+tab", "choose(-1)", priority=True),
        Binding("pagedown", "choose(8)"),
        Binding("pageup", "choose(-8)"),
    ]

    def __init__(
        self,
        look: Look,
        state: State,
        drafts: dict[str, str],
        sheet: str,
        record: Callable[[Any, dict[str, Any]], None],
    ) -> None:
        super().__init__(look, f"Record batch {len(state.tallies) + 1}", "↑ ↓ choose  enter go on  esc keep for later")
        assert state.plan
        self._journal, self._planned = state.journal, state.plan.trials
        self._drafts, self._record = drafts, record
        self._file = sheet if Path(sheet).exists() else ""
        others = [name for name in state.journal.names if name not in self._planned]
        self._rows: list[str | Action] = [Action.FILE, *self._planned, Action.TYPED, *others]
        self._understood: dict[str, tuple[str, bool]] = {}
        self._place = 0 if self._file and not any(drafts.values()) else 1
        self._again = False
        self._input = Input(compact=True, select_on_focus=False)
        self._input.cursor_blink = False
        self._sheet = Lines(record_sheet.draw, classes="sheet")

    def compose(self) -> ComposeResult:
        yield from (self._input, self._sheet, self.note)

    def on_mount(self) -> None:
        for name in self._drafts:
            self._understand(name)
        self.action_choose(0)

    def action_choose(self, way: int) -> None:
        self._place = max(min(self._place + way, len(self._rows) - 1), 0)
        match self._rows[self._place]:
            case Action.TYPED:
                text, prompt = "", "Press enter"
                advice = "Enter records what is typed above. An arm left blank was not run."
            case Action.FILE:
                text, prompt = self._file, "The file's name"
                advice = "Enter records it. Options follow its name: --drop-missing."
            case arm:
                text, prompt, advice = self._drafts.get(arm, ""), f"The outcomes of {arm}", ADVICE
        with self.prevent(Input.Changed):
            self._input.value, self._input.placeholder = text, prompt
        self._input.action_end()
        self.tell(advice)
        self._show()

    def on_input_changed(self, event: Input.Changed) -> None:
        row, self._again = self._rows[self._place], False
        if row is Action.FILE:
            self._file = self._input.value
        elif isinstance(row, str):
            self._drafts[row] = self._input.value.strip()
            self._understand(row)
        self._show()

    def _typed(self, name: str) -> Typed:
        return typed_results(name, self._drafts[name], self._journal)

    def _understand(self, name: str) -> None:
        try:
            self._understood[name] = as_understood(self._typed(name)) if self._drafts[name] else "", True
        except BanditscopeError:
            self._understood[name] = "cannot be read", False

    def _show(self) -> None:
        self._sheet.view = Sheet([self._as_shown(row) for row in self._rows], self._place, self.look)

    def _as_shown(self, row: str | Action) -> Row:
        if isinstance(row, Action):
            return Row(row.value, typed=self._file if row is Action.FILE else "", is_action=True)
        understood, is_good = self._understood.get(row, ("", True))
        return Row(row, self._planned.get(row, 0), self._drafts.get(row, ""), understood, is_good)

    def on_lines_clicked(self, message: Lines.Clicked) -> None:
        message.stop()
        self.action_choose(message.meta.get("place", self._place) - self._place)

    def on_input_submitted(self) -> None:
        row = self._rows[self._place]
        if row is Action.TYPED or (row is Action.FILE and self._file.strip()):
            if self.display and self.attempt(self._record_typed if row is Action.TYPED else self._record_file):
                self.action_leave()
        elif row is Action.FILE or not self._drafts.get(row) or self.attempt(lambda: self._typed(row)):
            rows_to_the_action = self._rows.index(Action.TYPED) - self._place  # negative from an unplanned arm
            self.action_choose(min(rows_to_the_action, 1))

    def _record_file(self) -> None:
        self._record(*results_typed(self._file))

    def _record_typed(self) -> None:
        typed = {name: self._typed(name) for name, text in self._drafts.items() if text}
        if not typed:
            raise BanditscopeError("Nothing is typed yet.")
        if len(set(map(type, typed.values()))) > 1:
            raise BanditscopeError("Some arms have a count, and others a list of outcomes. Give them all in one way.")
        try:
            self._record(typed, {"again": self._again})
        except BanditscopeError as error:
            self._again = "`again`" in str(error)
            raise BanditscopeError(str(error).replace("pass `again`", "press enter again")) from None
