"""Autoplay: a step at a time, at a speed that can be changed."""

from collections.abc import Callable

from textual.message_pump import MessagePump
from textual.timer import Timer

from ...render.view import View
from . import moves
from .cursor import Cursor

STEPS_PER_SECOND = (0.25, 0.5, 1, 2, 4, 8, 16)


class Player:
    """Takes a step at each tick of a timer."""

    def __init__(self, host: MessagePump, cursor: Cursor[View], note: Callable[[str], None]) -> None:
        self._host = host
        self._cursor = cursor
        self._note = note
        self._speed = STEPS_PER_SECOND.index(1)
        self._timer: Timer | None = None

    def toggle(self) -> None:
        if self._timer:
            self.pause()
            return
        if self._cursor.at_end:
            self._cursor.move(moves.start)
        self._start()
        self._step()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None
        self._note("")

    def change_speed(self, by: int) -> None:
        self._speed = max(min(self._speed + by, len(STEPS_PER_SECOND) - 1), 0)
        if self._timer:
            self._start()
        else:
            self._note(f"speed ×{STEPS_PER_SECOND[self._speed]:g}")

    def _start(self) -> None:
        self.pause()
        self._timer = self._host.set_interval(1 / STEPS_PER_SECOND[self._speed], self._step)
        self._note(f"▶ playing ×{STEPS_PER_SECOND[self._speed]:g}  + -")

    def _step(self) -> None:
        self._cursor.move(moves.next_step, at_once=True)
        if self._cursor.at_end:
            self.pause()
