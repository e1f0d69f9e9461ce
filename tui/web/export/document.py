"""The whole file: its chapters, drawn on all cores if there are many, inside one frame of style and script."""

import base64
import hashlib
import html
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from string import Template

from ....engine.studies.workers import Workers
from ....engine.teaching.lessons.lesson import Lesson, course, load_lesson
from ....engine.teaching.lessons.pages import LessonPage, pages
from ...render.look import DARK, LIGHT
from ...render.view import View
from .markup import css_classes, css_variables
from .pages import CONTENTS, chapter_of_a_lesson, chapter_of_a_run, contents

FOLDER = Path(__file__).parent
FRAMES_IN_A_CHAPTER = 30
FEW_CHAPTERS = 2  # these are drawn before a worker would have started

Report = Callable[[float], None]


def run_page(view: View, report: Report) -> str:
    frames = range(len(view.run.frames))
    parts = [frames[start : start + FRAMES_IN_A_CHAPTER] for start in frames[::FRAMES_IN_A_CHAPTER]]
    chapters = _drawn([partial(chapter_of_a_run, view, part) for part in parts], report)
    return _document(f"{view.run.label}: {view.heading.title}", chapters)


def lesson_page(lesson: Lesson, played: Sequence[LessonPage]) -> str:
    return _document(lesson.title, [chapter_of_a_lesson(lesson, played)])


def course_page(report: Report) -> str:
    lessons = list(map(load_lesson, course()))
    before = {later.name: f"{earlier.name}/{len(earlier.steps)}" for earlier, later in pairwise(lessons)}
    after = {earlier.name: f"{later.name}/1" for earlier, later in pairwise(lessons)}
    tasks = [
        partial(_chapter_of_the_course, one, before.get(one.name, CONTENTS), after.get(one.name, CONTENTS))
        for one in lessons
    ]
    return _document("Batched linear bandits", [contents(), *_drawn(tasks, report)])


def _chapter_of_the_course(lesson: Lesson, before: str, after: str) -> str:
    return chapter_of_a_lesson(lesson, pages(lesson), f"{lesson.name}/", before, after)


def _drawn(tasks: Sequence[Callable[[], str]], report: Report) -> list[str]:
    numbered = [partial(_numbered, place, task) for place, task in enumerate(tasks)]
    chapters = {}
    for place, chapter in Workers().results(numbered) if len(tasks) > FEW_CHAPTERS else (one() for one in numbered):
        chapters[place] = chapter
        report(len(chapters) / len(tasks))
    return [chapters[place] for place in range(len(tasks))]


def _numbered(place: int, task: Callable[[], str]) -> tuple[int, str]:
    return place, task()


def _document(title: str, chapters: list[str]) -> str:
    def text_of(name: str) -> str:
        return (FOLDER / name).read_text(encoding="utf-8")

    script = text_of("cells.js") + text_of("page.js")
    return Template(text_of("page.html")).substitute(
        title=html.escape(title),
        dark=css_variables(DARK),
        light=css_variables(LIGHT),
        style=css_classes() + text_of("page.css"),
        chapters="\n".join(chapters),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
