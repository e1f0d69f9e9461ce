"""banditscope lesson: a lesson in the app, or played headless with its claims checked."""

import textwrap

from rich.text import Text

from ...engine.common.errors import BanditscopeError
from ...engine.common.formatting import counted, printable
from ...engine.inputs.scenario import E4_DEMO, load_scenario
from ...engine.studies.report.results import study_title
from ...engine.teaching.lessons.lesson import Lesson, lesson_files, load_lesson
from ...engine.teaching.lessons.pages import LessonPage, Question, pages
from .console import console, printed_look
from .open import start_app

INDENT, STUDY_ROWS = 4, 18


def main(name: str | None, page: int | None, replay: bool, theme: str, ascii_only: bool) -> int:
    if page is not None and (replay or not name):
        raise BanditscopeError(
            "--page says where one lesson opens in the app. Name the lesson, and leave out --replay."
        )
    if replay:
        lessons = [load_lesson(one) for one in ([name] if name else lesson_files())]
        return int(sum(map(_replay, lessons)) > 0)
    lesson = load_lesson(name or "1")
    place = 0 if page is None else lesson.place_of(page)
    start_app(theme, ascii_only, scenario=load_scenario(E4_DEMO), lesson=lesson if name else "choose", page=place)
    return 0


def _replay(lesson: Lesson) -> int:
    """Returns the number of false claims."""
    from rich.padding import Padding

    out, played = console(), list(pages(lesson))
    out.rule(Text(lesson.title, "bold"), align="left", style="dim")
    for page in played:
        if lines := _lines(lesson, page, min(out.width, 100) - INDENT):
            out.print(Text.assemble((f"\n{page.place + 1:>2}  ", "bold"), _where(lesson, page)))
            out.print(Padding(Text("\n").join(lines), (0, 0, 0, INDENT), expand=False))
    false = sum(len(page.false_claims) for page in played)
    out.print(f"\n{counted(sum(len(page.claims) for page in played), 'claim')} checked, {false} false.\n")
    return false


def _where(lesson: Lesson, page: LessonPage) -> Text:
    step, scenario = lesson.steps[page.place], lesson.scenarios[page.place]
    heading = Text(f"{page.heading}   " if page.heading else "", "bold")
    if step.fills_the_screen:
        return heading
    place = f"{scenario.labels[0]} at {printable(str(step.at))}   {scenario.title}  {'  '.join(scenario.facts)}"
    return Text.assemble(heading, (place, "dim"))


def _lines(lesson: Lesson, page: LessonPage, width: int) -> list[Text]:
    lines = []
    if page.study is not None:
        from ..render.panels import lesson_study

        step = lesson.steps[page.place]
        setting = study_title(lesson.scenarios[page.place], step.runs, step.vary)
        lines += lesson_study.draw(page.study, setting, printed_look(), width, STUDY_ROWS)
    lines += [Text(textwrap.indent(one.text, "    ") if one.is_formula else one.text) for one in page.paragraphs]
    lines += [
        Text(f"{'✓' if holds else '✗ FALSE:'} {printable(claim)}", "green" if holds else "bold red")
        for claim, holds in page.claims.items()
    ]
    return lines + _question_lines(page.question) if page.question else lines


def _question_lines(question: Question) -> list[Text]:
    lines = [Text(question.text, "bold")]
    for place, (choice, reply) in enumerate(zip(question.choices, question.replies, strict=True), start=1):
        lines.append(Text.assemble(f"[{place}] {choice}", (f"  {reply}".rstrip(), "dim")))
    return [*lines, Text(f"Answer: {question.answer}")]
