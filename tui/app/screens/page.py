"""A full screen that gives way to a note while the window is too small, and loses nothing."""

from textual import events
from textual.screen import Screen
from textual.widgets import Static


class Page(Screen[None], inherit_bindings=False):
    """What the app's screens share."""

    AUTO_FOCUS = ""
    smallest: tuple[int, int] = (72, 23)

    def __init__(self) -> None:
        super().__init__()
        self.too_small = Static(id="too-small", markup=False)

    def on_resize(self, event: events.Resize) -> None:
        self.check_size()
        if event.size == self.outer_size:  # it is laid out for this size, and Textual would do that all over again
            event.prevent_default().stop()

    def check_size(self) -> None:
        (width, height), (least_width, least_height) = self.app.size, self.smallest
        self.too_small.display = width < least_width or height < least_height
        if self.too_small.display:
            self.too_small.update(f"Window too small: it needs {least_width}x{least_height}.")

    def action_leave(self) -> None:
        if self.is_current:
            self.dismiss()
