"""A cursor over a run that is complete."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...render.view import View
from . import moves


class Cursor[Shown: View]:
    """Holds the view, and says when it has changed."""

    def __init__(self, view: Shown, changed: Callable[[], None]) -> None:
        self._view = view
        self._changed = changed

    @property
    def view(self) -> Shown:
        return self._view

    @property
    def at_end(self) -> bool:
        return self.view.at_last_frame

    def move(self, move: moves.Move, at_once: bool = False) -> None:
        self.update(index=move(self.view.run, self.view.index, True))

    def update(self, **changes: Any) -> None:
        self._view = replace(self.view, **changes)
        self._changed()
