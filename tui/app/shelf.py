"""What a server offers its visitors, besides the bundled scenarios. Its lessons are worked out once, for all."""

import pickle
from pathlib import Path
from typing import NamedTuple

from ...engine.common.arrays import pickled
from ...engine.teaching.lessons.lesson import Lesson, load_lesson
from ...engine.teaching.lessons.pages import LessonPage, pages


class Shelf(NamedTuple):
    """Names are as the teacher typed them."""

    folder: Path
    scenarios: tuple[str, ...]
    own_lessons: dict[str, str]  # the title of each
    all_lessons: tuple[str, ...]

    def prepare(self, name: str) -> None:
        lesson = load_lesson(name)
        self._file_of(name).write_bytes(pickled((lesson, list(pages(lesson)))))

    def lesson(self, name: str) -> tuple[Lesson, list[LessonPage]]:
        if name not in self.all_lessons:
            lesson = load_lesson(name)
            if lesson.name not in self.all_lessons:  # another spelling of a teacher's file
                return lesson, []
            name = lesson.name
        return pickle.loads(self._file_of(name).read_bytes())

    def _file_of(self, name: str) -> Path:
        return self.folder / f"lesson-{self.all_lessons.index(name)}"
