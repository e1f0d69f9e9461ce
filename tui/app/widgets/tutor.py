"""The lesson bar: it speaks, asks, and tells the screen where to go."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from ....engine.common.formatting import printable
from ....engine.studies.report.results import study_title
from ....engine.teaching.lessons.lesson import Lesson, LessonStep, lesson_files
from ....engine.teaching.lessons.pages import LessonPage, Question, pages
from ...arguments.to_flags import with_flags
from ...background.feeds import ChildFeed
from ...background.messages import Failed, Update
from ...render.layout import BORDER_COLUMNS, BORDER_ROWS
from ...render.look import Look
from ...render.panels import lesson_bar
from ...render.panels.lesson_bar import SHOWN, LessonView, Score
from .lines import Lines

ROWS_LEFT_TO_THE_RUN = 10


class Tutor(Lines[LessonView], can_focus=True):
    """Holds the place in a lesson and the guesses so far, and takes the arrow keys while a lesson is on."""

    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,pagedown,enter,space", "onward"),
        Binding("left,pageup", "back"),
        Binding("escape", "leave"),
        Binding("down", "scroll_text(3)"),
        Binding("up", "scroll_text(-3)"),
        *(Binding(str(choice + 1), f"guess({choice})") for choice in range(9)),
    ]

    class Turned(Message):
        """To another page, which may have had to be waited for, or out of the lesson."""

    @dataclass
    class Finished(Message):
        next_lesson: str | None

    class PageShown(Message):
        """A page has appeared. If it asks a question, the hints for the keys must change."""

    def __init__(self, look: Look) -> None:
        super().__init__(self._lines_in_view, lesson_bar.caption, classes="framed")
        self.lesson: Lesson | None = None
        self.paused: Lesson | None = None
        self.place = 0
        self.pages: dict[int, LessonPage] = {}
        self._look = look
        self._first_guesses: dict[int, int] = {}
        self._guess: int | None = None  # the choice whose reply is on screen
        self._scrolled = 0
        self._overflow = 0  # the lines of this page that do not fit
        self._feed = ChildFeed(self, self._receive, disposable=True)
        self._problem = ""
        self._waiting_since = 0.0

    def restyle(self, look: Look) -> None:
        self._look = look
        self.show_page()

    def on_mount(self) -> None:
        self._ticker = self.set_interval(0.1, self.show_page, pause=True)

    def on_unmount(self) -> None:
        self._feed.close()

    @property
    def step(self) -> LessonStep | None:
        return self.lesson and self.lesson.steps[self.place]

    @property
    def page(self) -> LessonPage | None:
        """None while it is being worked out."""
        return self.pages.get(self.place) if self.lesson else None

    @property
    def fills_the_screen(self) -> bool:
        return self.lesson is not None and (self.page is None or self.page.staged is None)

    @property
    def _question(self) -> Question | None:
        return self.page and self.page.question

    def begin(self, lesson: Lesson, place: int = 0, prepared: Sequence[LessonPage] = ()) -> None:
        """Unless they are `prepared`, its pages are worked out in the background, while the first are being read."""
        self.pages = {page.place: page for page in prepared}
        self._first_guesses = {}
        self._problem = ""
        self._feed.stop()
        if not prepared:
            self._feed.start(partial(pages, lesson, place))
        self.paused, self.place = lesson, place
        self.resume()

    def resume(self) -> None:
        self.lesson, self.paused = self.paused, None
        self.display = True
        self.focus()
        self._go_to(self.place)

    def action_leave(self, finished: bool = False) -> None:
        self.paused = None if finished else self.lesson
        self._ticker.pause()
        self.lesson, self.display = None, False
        self.screen.set_focus(None)
        self.post_message(self.Turned())

    def action_onward(self) -> None:
        if self.lesson is None or (self.place not in self.pages and not self._problem):
            return  # or a step would be passed before its words had appeared
        if self._question and self._guess is None:
            self.action_guess(SHOWN)
        elif self.place + 1 == len(self.lesson.steps):
            self.post_message(self.Finished(self._next_lesson))
        else:
            self._go_to(self.place + 1)

    def action_back(self) -> None:
        if self.place:
            self._go_to(self.place - 1)

    def action_guess(self, choice: int) -> None:
        if self._question and choice < len(self._question.choices):
            self._first_guesses.setdefault(self.place, choice)
            self._guess = choice
            self._scrolled = sys.maxsize  # to the end, where the reply is
            self.show_page()

    def on_lines_clicked(self, message: Lines.Clicked) -> None:
        if "choice" in message.meta:
            self.action_guess(message.meta["choice"])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Unless there is text to scroll, ↓ and ↑ are left to step the run."""
        return action != "scroll_text" or self._overflow > 0 or self.fills_the_screen

    def action_scroll_text(self, rows: int) -> None:
        self._scrolled = max(min(self._scrolled, self._overflow) + rows, 0)
        self.redraw()

    @property
    def hints(self) -> list[tuple[str, str]]:
        if self._question and self._guess is None:
            onward = [(f"1-{len(self._question.choices)}", "your answer"), ("→", "just show me")]
        elif self.lesson and self.place + 1 == len(self.lesson.steps):
            onward = [("→", "next lesson" if self._next_lesson else "finish")]
        else:
            onward = [("→", "next")]
        about_the_run = [] if self.fills_the_screen else [("e", "explain"), ("z", "other panels"), ("↓↑", "step")]
        return [*onward, ("←", "back"), *about_the_run, ("L", "lessons"), ("esc", "leave"), ("q", "quit")]

    @property
    def _next_lesson(self) -> str | None:
        names = list(lesson_files())
        return dict(pairwise(names)).get(self.lesson.name if self.lesson else "")

    def _go_to(self, place: int) -> None:
        self.place, self._guess, self._scrolled = place, None, 0
        self._waiting_since = time.monotonic()
        self.show_page()
        self.post_message(self.Turned())

    def _receive(self, updates: list[Update]) -> None:
        was_waiting = self.place not in self.pages
        for update in updates:
            match update:
                case LessonPage():
                    self.pages[update.place] = update
                case Failed(message=message):
                    self._problem = printable(with_flags(message))
        if was_waiting:
            self.show_page()
            self.post_message(self.Turned())

    def on_resize(self) -> None:
        self.show_page()

    def show_page(self) -> None:
        if not self.lesson:
            return
        if self.place in self.pages or self._problem:
            self._ticker.pause()
        else:
            self._ticker.resume()
        self.view = view = self._view_of(self.lesson)
        width, height = self.app.size
        rows = lesson_bar.rows(view._replace(fills_the_screen=False), max(width - BORDER_COLUMNS, 20))
        bar_rows = min(max(rows, 3), max(height - ROWS_LEFT_TO_THE_RUN - BORDER_ROWS, 3)) + BORDER_ROWS
        self.styles.height = "1fr" if self.fills_the_screen else bar_rows
        self.post_message(self.PageShown())

    def _lines_in_view(self, view: LessonView, width: int, height: int) -> list[Text]:
        lines = lesson_bar.draw(view, width, height)
        self._overflow = max(len(lines) - height, 0)
        top = min(self._scrolled, self._overflow)
        if top < self._overflow:
            return [*lines[top : top + height - 1], Text(view.look.spell("↓ more"), view.look.palette.accent)]
        return lines[top:]

    def _view_of(self, lesson: Lesson) -> LessonView:
        step, is_last = lesson.steps[self.place], self.place + 1 == len(lesson.steps)
        return LessonView(
            look=self._look,
            title=f"{lesson.title}  ({self.place + 1} of {len(lesson.steps)})",
            page=self.page,
            fills_the_screen=self.fills_the_screen,
            guess=self._guess,
            score=self._score(lesson) if is_last else None,
            setting=study_title(lesson.scenarios[self.place], step.runs, step.vary),
            problem=self._problem,
            seconds_waited=0.0 if self.place in self.pages else time.monotonic() - self._waiting_since,
        )

    def _score(self, lesson: Lesson) -> Score:
        guesses = {place: guess for place, guess in self._first_guesses.items() if guess != SHOWN}
        questions = {place: page.question for place, page in self.pages.items() if page.question}
        right = sum(guess == questions[place].right for place, guess in guesses.items())
        return Score(right, len(guesses), sum(bool(step.ask) for step in lesson.steps))
