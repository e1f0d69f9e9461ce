"""Holds the panels, and moves them to where the layout wants them."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from ...render import layout
from ...render.panels.board import PANELS, with_number_lit
from ...render.view import View
from .arms import Arms
from .lines import Lines

ZOOM_ORDER = ("", "arms", "tests", "regret", "geometry", "listing", "why", "features")


class Board(Widget):
    """The middle of the main screen."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.arms = Arms()
        self.panels: dict[str, Lines[View]] = {
            name: self.arms if name == "arms" else Lines(partial(_draw, name), panel.caption, id=name)
            for name, panel in PANELS.items()
        }
        self.plot = ""  # the picture that was asked to have the large place, if any
        self.zoomed = ""  # the panel that fills the board, if any
        self._view: View | None = None
        self._places: layout.Places = {}

    def compose(self) -> ComposeResult:
        for panel in self.panels.values():
            panel.display = False
            yield panel

    def on_resize(self) -> None:
        self.arrange_panels()

    def show(self, view: View) -> None:
        self._view = view
        self.arrange_panels()

    def follow_lesson(self, lit: str) -> None:
        self.plot = ""
        self.zoomed = self.zoomed and lit

    def swap_plot(self) -> None:
        largest = max(self._places, key=lambda name: self._places[name].width * self._places[name].height, default="")
        self._ask_for("regret" if (self.zoomed or self.plot or largest) == "geometry" else "geometry")

    def toggle_why(self) -> None:
        self._ask_for("" if (self.zoomed or self.plot) == "why" else "why")

    def _ask_for(self, plot: str) -> None:
        self.plot = plot
        self.zoomed = self.zoomed and plot
        self.arrange_panels()

    def zoom(self, onward: bool) -> None:
        """Fill the screen with the next panel; after the last, or if not `onward`, show them all again."""
        self.zoomed = ZOOM_ORDER[(ZOOM_ORDER.index(self.zoomed) + 1) % len(ZOOM_ORDER)] if onward else ""
        self.arrange_panels()

    def arrange_panels(self) -> None:
        view = self._view
        if view is None or not self.size.width:
            return
        before, self._places = self._places, layout.places(view, *self.size, self.plot, self.zoomed)
        for name, panel in self.panels.items():
            place = self._places.get(name)
            if place != before.get(name):
                panel.display = place is not None
                if place:
                    panel.styles.offset, (panel.styles.width, panel.styles.height) = place[:2], place[2:]
            if place:
                panel.set_class(place.height == 1, "one-line")
                panel.set_class(name == view.focus.panel, "lit")
                panel.view = view


def _draw(name: str, view: View, width: int, height: int) -> list[Text]:
    return with_number_lit(PANELS[name].draw(view, width, height), view)
