"""The widget that paints a panel: any function from a view and a size to lines of text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from ...render.lines import Caption, segments_of


class Lines[Shown](Widget):
    """Draws when it is painted, so a hidden panel costs nothing and quick key presses share one drawing."""

    ALLOW_SELECT = False
    view: reactive[Shown | None] = reactive(None, init=False)

    @dataclass
    class Clicked(Message):
        """On text whose style says what it stands for, such as {"number": "Z"} or {"stage": 2}."""

        meta: dict[str, Any]

    def __init__(
        self,
        draw: Callable[[Shown, int, int], list[Text]],
        caption: Callable[[Shown], Caption] | None = None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._caption = caption
        self._caption_shown: Caption | None = None
        self._view_drawn: Shown | None = None
        self._canvas_drawn: object = None
        self._strips: list[Strip] = []

    def watch_view(self) -> None:
        if self._caption and self.view and (caption := self._caption(self.view)) != self._caption_shown:
            self._caption_shown = caption
            # As `Text`, since a plain string would be read as markup.
            self.border_title = Text(caption.title)
            self.border_subtitle = Text.assemble(caption.note)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(event.style.meta))

    def redraw(self) -> None:
        """For a change that is not in the view."""
        self._canvas_drawn = None
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), style = canvas = self.size, self.rich_style
        if self.view is not self._view_drawn or canvas != self._canvas_drawn:
            self._view_drawn, self._canvas_drawn = self.view, canvas
            lines = [] if self.view is None else self._draw(self.view, width, height)[:height]
            self._strips = strips_of(lines, style, width)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)


def strips_of(lines: list[Text], style: Style, width: int) -> list[Strip]:
    """Lines as Textual paints them: all of this width, and on a widget's background."""
    return [Strip(segments_of(line, style)).adjust_cell_length(width, style) for line in lines]
