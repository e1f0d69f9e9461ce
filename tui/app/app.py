"""The app: its themes, its first screen, and the keys that work everywhere."""

import asyncio
import gc
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from ...engine.inputs.scenario import Scenario
from ..render.ascii import shape
from ..render.look import DARK, LIGHT, Look, Palette
from .screens.stepper import Opening, Stepper
from .screens.viewer import Viewer
from .shelf import Shelf


class AsciiFilter(LineFilter):
    """Replaces whatever is left on screen that is not ASCII."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [s if s.text.isascii() else Segment("".join(map(shape, s.text)), s.style) for s in segments]


class BanditscopeApp(App[None]):
    """Opens on a scenario, on a lesson, or on the file of a real experiment."""

    TITLE = "banditscope"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self,
        scenario: Scenario | Path,
        at: str | None = None,
        look: Look | None = None,
        lesson: Opening = None,
        page: int = 0,
        shelf: Shelf | None = None,
        warms_up: bool = False,
    ) -> None:
        super().__init__()
        look = look or Look()
        for palette in (DARK, LIGHT):
            self.register_theme(_theme(palette))
        self.animation_level = "none"
        self.theme = look.palette.name
        if isinstance(scenario, Path):
            from .screens.experiment import ExperimentScreen

            self.first: Viewer = ExperimentScreen(str(scenario), look, at)
        else:
            self.first = Stepper(scenario, look, at, lesson, page, shelf, warms_up)

    def get_default_screen(self) -> Viewer:
        return self.first

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = list(super().get_line_filters())
        viewer = next((screen for screen in reversed(self.screen_stack) if isinstance(screen, Viewer)), self.first)
        if viewer.view.look.ascii:
            filters.append(AsciiFilter())
        return filters

    def end_soon(self, return_code: int) -> None:
        """For a signal handler, which may run at any moment, even while the app sleeps or before it has started."""
        try:
            asyncio.get_running_loop().call_soon_threadsafe(partial(self.exit, return_code=return_code))
        except RuntimeError:
            sys.exit(return_code)

    def on_mount(self) -> None:
        # A full collection walks all that the imports made, which would be felt as a slow key.
        gc.freeze()
        gc.set_threshold(50_000)  # more than a repaint allocates


def _theme(palette: Palette) -> Theme:
    return Theme(
        name=palette.name,
        primary=palette.accent,
        secondary=palette.faint,
        accent=palette.accent,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.surface,
        error=palette.fails,
        success=palette.holds,
        dark=palette is DARK,
    )
