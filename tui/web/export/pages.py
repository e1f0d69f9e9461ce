"""Runs and lessons as pages. Each is a <section>, whose data attributes tell `page.js` where its keys lead."""

import base64
import gzip
import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import msgspec

from ....engine.common.formatting import printable
from ....engine.studies.report.results import study_title
from ....engine.teaching.lessons.lesson import Lesson, course
from ....engine.teaching.lessons.pages import LessonPage, Question
from ...app.state import moves
from ...render.captions import Heading
from ...render.panels import lesson_study
from ...render.panels.lesson_bar import SHOWN, Score, reply_to, score_in_words
from ...render.view import Focus, View
from .markup import LOOK, as_html, escaped
from .pictures import Picture, picture_of, picture_of_a_study

RUN_ROWS, ROWS_FOR_ALL_PANELS, ROWS_FOR_A_FEW = 30, 28, 23
CONTENTS = "contents"
LESSON_HINT = "← → turn the page"
RUN_HINT = "← → a batch, ↑ ↓ a step"
CLICK_HINT = "A click on a number explains it"


def _tag(name: str, inner: str, classes: str = "", **data: object) -> str:
    attributes = [f' class="{classes}"'] if classes else []
    attributes += [f' data-{key}="{html.escape(str(value))}"' for key, value in data.items() if value is not None]
    return f"<{name}{''.join(attributes)}>{inner}</{name}>"


def _chapter(sections: Iterable[str], pictures: dict[str, Picture]) -> str:
    """Its pictures are packed together, since they share so much, and are unpacked when it is first opened."""
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(pictures), 6, mtime=0)).decode()
    return _tag("article", "\n".join(sections), pictures=packed)


# A run


def chapter_of_a_run(view: View, indices: Sequence[int]) -> str:
    run, sections, pictures = view.run, [], {}
    keys = {
        "right": moves.next_batch,
        "left": moves.previous_batch,
        "down": moves.next_step,
        "up": moves.previous_step,
    }
    for index in indices:
        frame = run.frames[index]
        pictures[str(index)] = picture_of(replace(view, index=index, look=LOOK, has_letter_keys=False), RUN_ROWS)
        leads_to = {key: target for key, move in keys.items() if (target := move(run, index, True)) != index}
        sections.append(
            _tag(
                "section",
                _tag("div", "", "picture") + _tag("div", _tag("p", escaped(frame.say), "bold"), "words"),
                "step",
                address=index,
                picture=index,
                stage=frame.stage,
                title=f"Step {index} of {len(run.frames) - 1}",
                hint=f"{RUN_HINT}. {CLICK_HINT}.",
                **leads_to,
            )
        )
    return _chapter(sections, pictures)


# Lessons


def contents() -> str:
    parts = [
        "<h1>Batched linear bandits</h1>",
        "<p>Short lessons for people who know least squares. Each steps through real runs, and asks you what comes "
        "next.</p>",
    ]
    lessons = list(enumerate(course().items(), start=1))
    for lecture, members in groupby(lessons, lambda entry: entry[1][1].lecture):
        links = (f'<li value="{n}"><a href="#{name}/1">{escaped(one.title)}</a></li>' for n, (name, one) in members)
        parts.append(f"<h2>{escaped(lecture)}</h2><ol>{''.join(links)}</ol>")
    first = f"{next(iter(course()))}/1"
    words = _tag("div", "".join(parts), "words")
    return _tag("article", _tag("section", words, "text", address=CONTENTS, title="Contents", right=first))


def chapter_of_a_lesson(
    lesson: Lesson, played: Iterable[LessonPage], prefix: str = "", before: str | None = None, after: str | None = None
) -> str:
    """Its pages are PREFIX1, PREFIX2 and so on. `before` and `after` are the addresses of those around it."""
    addresses = [before, *(f"{prefix}{place + 1}" for place in range(len(lesson.steps))), after]
    sections, pictures = [], {}
    for page in played:
        own = dict(_pictures_of(lesson, page))
        pictures |= own
        is_last = page.place + 1 == len(lesson.steps)
        words = _tag("div", "".join([*(_scores(lesson) if is_last else ()), *_words(page)]), "words")
        hints = [LESSON_HINT, page.question and "A digit answers", page.staged and CLICK_HINT]
        sections.append(
            _tag(
                "section",
                (_tag("div", "", "picture") if own else "") + words,
                "lesson" if own else "text",
                address=addresses[page.place + 1],
                picture=next(iter(own), None),
                title=f"{lesson.title} ({page.place + 1} of {len(lesson.steps)})",
                hint=f"{'. '.join(filter(None, hints))}.",
                left=addresses[page.place],
                right=addresses[page.place + 2],
            )
        )
    return _chapter(sections, pictures)


def _pictures_of(lesson: Lesson, page: LessonPage) -> Iterator[tuple[str, Picture]]:
    """The page's own, and then one for each earlier batch that its timeline leads to."""
    step, scenario, staged = lesson.steps[page.place], lesson.scenarios[page.place], page.staged
    if page.study is not None:
        setting = study_title(scenario, step.runs, step.vary)
        yield str(page.place), picture_of_a_study(partial(lesson_study.draw, page.study, setting, LOOK))
    if staged is None:
        return
    view = View(
        Heading.of(scenario),
        slot=0,
        run=staged.run,
        index=staged.frame,
        curves=staged.curves,
        c_star=staged.c_star,
        why_c_star=staged.why_c_star,
        look=LOOK,
        show_truth=step.truth,
        log_time=step.log_time,
        focus=Focus.of(step, page),
        has_letter_keys=False,
    )
    rows = ROWS_FOR_A_FEW if step.show else ROWS_FOR_ALL_PANELS
    picture = picture_of(view, rows)
    yield str(page.place), picture
    for stage in picture.meanings("stage"):
        if stage < view.frame.stage:
            index = moves.to_stage(stage)(staged.run, staged.frame, True)
            yield f"{page.place}:{stage}", picture_of(replace(view, index=index), rows)


def _words(page: LessonPage) -> Iterator[str]:
    if page.heading:
        yield _tag("h2", escaped(page.heading))
    for paragraph in page.paragraphs:
        yield _tag("pre" if paragraph.is_formula else "p", escaped(paragraph.text))
    for claim in page.false_claims:
        yield _tag("p", escaped(f"✗ Not so in this run: {printable(claim)}"), "fails")
    if page.question:
        yield _question(page.question)


def _question(question: Question) -> str:
    choices = (
        _tag("button", f"<kbd>{place + 1}</kbd> {escaped(choice)}", choice=place)
        for place, choice in enumerate(question.choices)
    )
    replies = (
        _tag("p", as_html(reply_to(question, guess, LOOK)), "reply", guess=guess)
        for guess in (SHOWN, *range(len(question.choices)))
    )
    asked = _tag("p", escaped(question.text), "accent bold")
    inner = f'{asked}{_tag("div", "".join(choices), "choices")}<div aria-live="polite">{"".join(replies)}</div>'
    return _tag("div", inner, "question", answer=question.right)


def _scores(lesson: Lesson) -> Iterator[str]:
    """Each that can come about, so that the script has only to count."""
    questions = sum(bool(step.ask) for step in lesson.steps)
    for guessed in range(questions + 1):
        for right in range(guessed + 1):
            words = score_in_words(Score(right, guessed, questions))
            yield _tag("p", words, "score holds bold", score=f"{right}/{guessed}")
