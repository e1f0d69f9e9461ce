"""The table of arms, which scrolls under its pinned rows."""

from ...render.panels import arms
from ...render.panels.board import with_number_lit
from ...render.view import View
from .lines import Lines


class Arms(Lines[View]):
    """Remembers how far the table has been scrolled."""

    def __init__(self) -> None:
        super().__init__(
            lambda view, width, height: with_number_lit(arms.draw(view, width, height, self._scrolled), view),
            lambda view: arms.caption(view, self.size.height),
            id="arms",
        )
        self._scrolled = 0

    def arms_in_view(self, view: View) -> list[int]:
        return arms.arms_in_view(view, self.size.height, self._scrolled)

    def scroll_by(self, rows: int) -> None:
        if self.view:
            last = max(len(self.view.names) - self.size.height + 1, 0)
            self._scrolled = max(min(self._scrolled + rows, last), 0)
            self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-1)

    def on_resize(self) -> None:
        self.watch_view()
