"""A lesson's page: its words, its question and the reply. It is a bar below the run, or fills the screen."""

from typing import NamedTuple

from rich.text import Text

from ....engine.common.formatting import counted, printable
from ....engine.teaching.lessons.pages import LessonPage, Paragraph, Question
from ..lines import Caption, wrapped
from ..look import Look
from . import lesson_study

TEXT_WIDTH = 76  # of a page of text. Longer lines are hard to read.
LEAST_STUDY_ROWS = 8
SHOWN = -1  # in place of a guess, where the answer was simply asked for


class Score(NamedTuple):
    """Only the first guess at a question counts."""

    right: int
    guessed: int
    questions: int


class LessonView(NamedTuple):
    """What a page is drawn from."""

    look: Look
    title: str
    page: LessonPage | None  # None while it is being worked out, or if that failed
    fills_the_screen: bool = False
    guess: int | None = None
    score: Score | None = None  # on the last page
    setting: str = ""  # the instance behind a study
    problem: str = ""
    seconds_waited: float = 0.0


def caption(view: LessonView) -> Caption:
    return Caption(view.look.spell(view.title))


def draw(view: LessonView, width: int, height: int) -> list[Text]:
    """All its lines, which may be more than `height`."""
    page, palette = view.page, view.look.palette
    if page is None:
        waiting = f"Running this step's experiment… {view.seconds_waited:.1f} s" if view.seconds_waited > 0.3 else ""
        return wrapped(
            Text(f"✗ {view.problem}", palette.fails) if view.problem else Text(waiting, palette.muted), width
        )
    if not view.fills_the_screen:
        return _joined(_blocks(view, page, width), spaced=False)
    if page.study is None:
        return _page_of_text(view, page, width, height)
    # The picture must not move when a reply takes the place of the choices.
    picture_rows = max(height - rows(view._replace(fills_the_screen=False), width) - 1, LEAST_STUDY_ROWS)
    picture = lesson_study.draw(page.study, view.setting, view.look, width, picture_rows)
    return [*picture, Text(), *_joined(_blocks(view, page, width), spaced=False)]


def rows(view: LessonView, width: int) -> int:
    """Enough for any reply, so that the panels above hold still."""
    unanswered = len(draw(view._replace(guess=None), width, 0))
    question = view.page and view.page.question
    if not question:
        return unanswered
    lengths = [len(_answers(question, guess, view.look, width)) for guess in (None, *range(len(question.choices)))]
    return unanswered - lengths[0] + max(lengths)


def _page_of_text(view: LessonView, page: LessonPage, width: int, height: int) -> list[Text]:
    column = min(width, TEXT_WIDTH)
    needed = len(_joined(_blocks(view._replace(guess=None), page, column), spaced=True))
    lines = _joined(_blocks(view, page, column), spaced=needed <= height)
    margin = Text(" " * ((width - column) // 2))
    return [Text()] * (max(height - needed, 0) // 3) + [margin + line for line in lines]


def _joined(blocks: list[list[Text]], spaced: bool) -> list[Text]:
    space = [Text()] if spaced else []
    return [line for block in blocks for line in space + block][len(space) :]


def _blocks(view: LessonView, page: LessonPage, width: int) -> list[list[Text]]:
    palette, spell = view.look.palette, view.look.spell
    blocks = [wrapped(Text(score_in_words(view.score), f"bold {palette.holds}"), width)] if view.score else []
    if page.heading:
        blocks.append(wrapped(Text(spell(page.heading), f"bold {palette.accent}"), width))
    blocks += [_paragraph(paragraph, view.look, width) for paragraph in page.paragraphs]
    blocks += [wrapped(Text(f"✗ Not so in this run: {printable(c)}", palette.fails), width) for c in page.false_claims]
    if question := page.question:
        asked = wrapped(Text(spell(question.text), f"bold {palette.accent}"), width)
        blocks.append(asked + _answers(question, view.guess, view.look, width))
    return blocks


def _answers(question: Question, guess: int | None, look: Look, width: int) -> list[Text]:
    """The choices, or the reply to the one that was made."""
    return _choices(question, look, width) if guess is None else wrapped(reply_to(question, guess, look), width)


def _paragraph(paragraph: Paragraph, look: Look, width: int) -> list[Text]:
    if not paragraph.is_formula:
        return wrapped(Text(look.spell(paragraph.text)), width)
    lines = (Text(f"    {look.spell(line)}", f"bold {look.palette.curve(0)}") for line in paragraph.text.splitlines())
    return [part for line in lines for part in wrapped(line, width)]


def _choices(question: Question, look: Look, width: int) -> list[Text]:
    """In one line if they fit, and otherwise in one each."""
    choices = [
        Text.assemble(
            (f"[{place + 1}]", f"bold {look.palette.accent}"), f" {look.spell(choice)}", meta={"choice": place}
        )
        for place, choice in enumerate(question.choices)
    ]
    together = Text("   ").join(choices)
    return [together] if together.cell_len <= width else [line for choice in choices for line in wrapped(choice, width)]


def reply_to(question: Question, guess: int, look: Look) -> Text:
    palette, spell = look.palette, look.spell
    answer = spell(question.answer).rstrip(".")
    if guess == question.right:
        text = Text.assemble((f"✓ You had it: {answer}. ", f"bold {palette.holds}"), spell(question.replies[guess]))
    elif guess == SHOWN:
        text = Text.assemble((f"The answer: {answer}. ", "bold"), spell(question.replies[question.right]))
    else:
        reply = f"{spell(question.replies[guess])} ".lstrip()
        text = Text.assemble(
            ("✗ ", f"bold {palette.fails}"), reply, (f"The answer: {answer}.", f"bold {palette.fails}")
        )
    return text


def score_in_words(score: Score) -> str:
    if not score.guessed:
        return "That is the end of this lesson."
    skipped = score.questions - score.guessed
    words = f"Your score: {score.right} of {counted(score.questions, 'question')} right at the first try"
    return f"{words}, and {skipped} skipped." if skipped else f"{words}."
