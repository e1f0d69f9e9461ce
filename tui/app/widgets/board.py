"""Paints the panels where the layout wants them.

They share one widget. As a widget each, moving them would cost Textual a new layout, and a key 20 ms more.
"""

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...render import layout
from ...render.border import border
from ...render.layout import BORDER_COLUMNS, BORDER_ROWS, Box
from ...render.panels import arms
from ...render.panels.board import PANELS, content_of, panels_of
from ...render.view import View
from .lines import Lines, strips_of


class Board(Widget):
    """The middle of the main screen. It draws when it is painted, so quick key presses share one drawing."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.plot = ""  # the picture that was asked to have the large place, if any
        self.zoomed = ""  # the panel that fills the board, if any
        self._view: View | None = None
        self._scrolled = 0  # the table of arms, by so many rows
        self._drawn_for: object = None
        self.places: layout.Places = {}
        self._strips: dict[str, list[Strip]] = {}

    def show(self, view: View) -> None:
        self._view = view
        self.refresh()

    def follow_lesson(self, lit: str) -> None:
        self.plot = ""
        self.zoomed = self.zoomed and lit

    def swap_plot(self) -> None:
        largest = max(self.places, key=lambda name: self.places[name].width * self.places[name].height, default="")
        self._ask_for("regret" if (self.zoomed or self.plot or largest) == "geometry" else "geometry")

    def toggle_why(self) -> None:
        self._ask_for("" if (self.zoomed or self.plot) == "why" else "why")

    def _ask_for(self, plot: str) -> None:
        self.plot = plot
        self.zoomed = self.zoomed and plot
        self.refresh()

    def zoom(self, onward: bool) -> None:
        """Fill the screen with the next panel; after the last, or if not `onward`, show them all again."""
        order = ("", *(panels_of(self._view) if self._view else ()))
        self.zoomed = order[(order.index(self.zoomed) + 1) % len(order)] if onward else ""
        self.refresh()

    # The table of arms

    @property
    def rows_for_arms(self) -> int:
        return self.places["arms"].height - BORDER_ROWS if "arms" in self.places else self.size.height

    def arms_in_view(self, view: View) -> list[int]:
        return arms.arms_in_view(view, self.rows_for_arms, self._scrolled)

    def scroll_arms(self, rows: int) -> None:
        if self._view and "arms" in self.places:
            last = max(len(self._view.names) - self.rows_for_arms + 1, 0)
            self._scrolled = max(min(self._scrolled + rows, last), 0)
            self._strips.pop("arms", None)
            self.refresh(Region(*self.places["arms"]))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_arms(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_arms(-1)

    def on_click(self, event: events.Click) -> None:
        self.post_message(Lines.Clicked(event.style.meta))

    # Painting

    def render_lines(self, crop: Region) -> list[Strip]:
        if view := self._view:
            style = self.rich_style
            wanted = (view, self.size, style, self.plot, self.zoomed)
            if wanted != self._drawn_for:
                self._drawn_for, self._strips = wanted, {}
                places = layout.places(view, *self.size, self.plot, self.zoomed)
                self.places = dict(sorted(places.items(), key=lambda item: item[1].x))
            for name, box in self.places.items():
                if name not in self._strips:
                    self._strips[name] = self._panel(name, view, box, style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        parts = [self._strips[name][y - box.y] for name, box in self.places.items() if 0 <= y - box.y < box.height]
        return Strip.join(parts) if parts else Strip.blank(self.size.width, self.rich_style)

    def _panel(self, name: str, view: View, box: Box, style: Style) -> list[Strip]:
        panel, width, height = PANELS[name], max(box.width - BORDER_COLUMNS, 1), max(box.height - BORDER_ROWS, 1)
        if box.height == 1:  # the listing's current line, with no border
            return strips_of([Text(" ") + panel.draw(view, width, 1)[0]], style, box.width)
        lines, caption = content_of(name, view, width, height, self._scrolled)
        lines += [Text()] * (height - len(lines))
        edge = border(caption, box.width, view.look.palette, is_lit=name == view.focus.panel)
        top, bottom = strips_of([edge.top, edge.bottom], style, box.width)
        left, right = strips_of([edge.left, edge.right], style, BORDER_COLUMNS // 2)
        return [top, *(Strip.join((left, line, right)) for line in strips_of(lines, style, width)), bottom]
