"""Pick from a list, or type something that is not on it."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from ....engine.common.formatting import printable
from ...render.look import Look
from .dialog import Dialog


class Entry(NamedTuple):
    """One line of a picker. Its detail shows while it is highlighted."""

    value: str
    caption: str
    detail: str = ""
    group: str = ""  # the heading above it, until something is typed


class Picker(Dialog):
    """A list that narrows as one types."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "highlight(1)"),
        Binding("up", "highlight(-1)"),
        Binding("pagedown", "highlight(8)"),
        Binding("pageup", "highlight(-8)"),
    ]

    def __init__(
        self,
        look: Look,
        title: str,
        entries: Sequence[Entry],
        prompt: str,
        pick: Callable[[str], object],
        current: str = "",
        advice: str = "",
    ) -> None:
        super().__init__(look, title, f"↑ ↓ choose among {len(entries)}  enter open  esc back")
        self._entries = entries
        self._shown: dict[int, Entry] = {}  # by row; a heading's row has no entry
        self._advice = advice
        self._pick = pick
        self._current = current
        self._input = Input(placeholder=prompt, compact=True)
        self._input.cursor_blink = False
        self._list = OptionList(compact=True, markup=False)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        if self._advice:
            yield Static(Content(self.look.spell(self._advice)))
        yield from (self._input, self._list, self.note)

    def on_mount(self) -> None:
        self._fill("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._fill(event.value.strip().lower())

    def _fill(self, typed: str) -> None:
        matches = [
            entry for entry in self._entries if typed in entry.value.lower() or entry.caption.startswith(f"{typed}. ")
        ]
        matches.sort(key=lambda entry: (entry.value.lower() != typed, not entry.value.startswith(typed)))
        width = min(max((len(entry.value) for entry in self._entries), default=0), 30) + 2
        options, self._shown = [], {}
        for heading, entries in groupby(matches, key=lambda entry: "" if typed else entry.group):
            if heading:
                options.append(Option(Content.styled(heading, f"bold {self.look.palette.accent}"), disabled=True))
            for entry in entries:
                self._shown[len(options)] = entry
                line = printable(entry.value).ljust(width) + self.look.spell(entry.caption)
                options.append(Option(Content(f" {line}" if heading else line)))
        self._list.set_options(options)
        if self._shown:
            current = (row for row, entry in self._shown.items() if entry.value == self._current and not typed)
            self._highlight(next(current, min(self._shown)))
        else:
            self.tell("Enter opens what you have typed.")

    def _highlight(self, row: int) -> None:
        self._list.highlighted = row
        if row == min(self._shown):
            self._list.scroll_to(y=0, animate=False, immediate=True)  # its heading comes into view too

    def action_highlight(self, moves: int) -> None:
        if self._list.highlighted in self._shown:
            rows = list(self._shown)
            place = max(min(rows.index(self._list.highlighted) + moves, len(rows) - 1), 0)
            self._highlight(rows[place])

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index in self._shown:
            self.tell(self._shown[event.option_index].detail)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._shown[event.option_index].value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        row = self._list.highlighted
        self._choose(self._shown[row].value if row in self._shown else event.value.strip())

    def _choose(self, value: str) -> None:
        if self.display and self.attempt(lambda: self._pick(value)):
            self.action_leave()
