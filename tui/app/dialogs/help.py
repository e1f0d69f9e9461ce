"""The help, in Textual's own scrolling view."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...render.panels import help_text
from ...render.view import View
from ..keys import Key
from ..widgets.lines import strips_of
from .dialog import Dialog

DIALOG_WIDTH, FRAME_AND_SCROLLBAR = 86, 5


class HelpText(ScrollView, can_focus=True):
    """It paints only the lines in view. A `Static` or `Markdown` lays out all of them, which is felt."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
        Binding("space,right", "page_down"),
        Binding("left", "page_up"),
    ]

    def __init__(self, view: View, keys: Sequence[Key]) -> None:
        super().__init__()
        self._draw = partial(help_text.draw, [(key.shown, key.meaning) for key in keys], view)
        self._lines: list[Text] = []

    def on_mount(self) -> None:
        # Before the first layout, at the width that it is going to give, so that help is painted only once.
        self._lay_out(min(DIALOG_WIDTH, self.app.size.width) - FRAME_AND_SCROLLBAR)

    def on_resize(self) -> None:
        self._lay_out(self.scrollable_content_region.width)

    def _lay_out(self, width: int) -> None:
        if width != self.virtual_size.width:
            self._lines = self._draw(width)
            self.virtual_size = Size(width, len(self._lines))

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        return strips_of(self._lines[row : row + 1] or [Text()], self.rich_style, self.size.width)[0]


class Help(Dialog):
    """Every key and panel, explained."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "leave")]

    def __init__(self, view: View, keys: Sequence[Key]) -> None:
        super().__init__(view.look, "Help", "↓ space more  esc back")
        self._text = HelpText(view, keys)

    def compose(self) -> ComposeResult:
        yield self._text
