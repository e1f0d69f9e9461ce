"""A lesson's steps with their numbers filled in, their claims checked and their questions answered."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ...common.errors import BanditscopeError, shown, unknown
from ...common.files import about_file
from ...common.formatting import printable
from ...inputs.scenario import Scenario
from ...problem.ledger import Curve
from ...runs.frames import Frame
from ...runs.run import Run
from ...studies.independence import Errors
from ...studies.summary import Summary
from ...studies.sweep import Point
from ..reasons import WhyWeights, why_c_star
from .facts import Facts, written
from .lesson import MOST_CHOICES, Lesson, LessonStep
from .results import Material


class Paragraph(NamedTuple):
    """Prose, which wraps. Or a formula, whose lines stay as they were typed."""

    text: str
    is_formula: bool = False


@dataclass(frozen=True)
class Question:
    """What a page asks. Each choice has a reply, which may be empty."""

    text: str
    choices: tuple[str, ...]
    replies: tuple[str, ...]
    right: int

    @property
    def answer(self) -> str:
        return self.choices[self.right]


class Compared(NamedTuple):
    """Every algorithm of a step, over its seeds."""

    summaries: list[Summary]
    c_star: float | None


class Swept(NamedTuple):
    """The points of a step's `vary`, and which plots of them to show."""

    points: list[Point]
    plots: tuple[str, ...]


class Staged(NamedTuple):
    """The place in a run that a page speaks of, with all that is drawn beside it."""

    run: Run
    frame: int
    curves: dict[int, Curve]  # by slot
    c_star: float | None
    why_c_star: WhyWeights | None


@dataclass(frozen=True)
class LessonPage:
    """A step as the student reads it."""

    place: int
    heading: str
    paragraphs: tuple[Paragraph, ...]
    claims: dict[str, bool]
    question: Question | None
    lit_number: str
    staged: Staged | None  # None where the page fills the screen
    study: Compared | Swept | Errors | None

    @property
    def false_claims(self) -> list[str]:
        return [claim for claim, holds in self.claims.items() if not holds]


def pages(lesson: Lesson, first: int = 0) -> Iterator[LessonPage]:
    """From the page at `first` to the end, and then backwards from there, which is the order they are wanted in."""
    results_of = lru_cache(maxsize=4)(Material)

    @cache
    def facts_at(place: int) -> Facts:
        with about_file(f"{lesson.name}: step {place + 1}"):
            return Facts(results_of(lesson.scenarios[place]), lesson.steps[place])

    for place in (*range(first, len(lesson.steps)), *reversed(range(first))):
        facts = facts_at(place)
        following = facts_at(place + 1) if lesson.steps[place].needs_next_step else facts
        with about_file(f"{lesson.name}: step {place + 1}"):
            page = _page(lesson, place, facts, following, results_of(lesson.scenarios[place]))
        yield page


def _page(lesson: Lesson, place: int, facts: Facts, following: Facts, results: Material) -> LessonPage:
    step = lesson.steps[place]
    question = None
    if step.choices:
        question = _own_question(step, facts, following)
    elif step.ask:
        question = _question_from_the_run(step, facts, following, lesson.scenarios[place + 1])
    return LessonPage(
        place=place,
        heading=_prose(facts.fill(step.heading)),
        paragraphs=tuple(_paragraphs(facts.fill(step.say))),
        claims={claim: _truth(facts, claim) for claim in step.claims},
        question=question,
        lit_number=step.light and facts.number_key(step.light),
        staged=None if step.fills_the_screen else _staged(results, step, facts.frame),
        study=_study(step, results),
    )


def _prose(text: str) -> str:
    return printable(" ".join(text.split()))


def _paragraphs(text: str) -> Iterator[Paragraph]:
    """Blank lines part them. One whose lines are all indented by four spaces is a formula."""
    for block in filter(str.strip, re.split(r"\n\s*\n", text)):
        lines = block.strip("\n").splitlines()
        if all(line.startswith("    ") for line in lines):
            yield Paragraph("\n".join(map(printable, textwrap.dedent("\n".join(lines)).splitlines())), is_formula=True)
        else:
            yield Paragraph(_prose(block))


def _truth(facts: Facts, claim: str) -> bool:
    if not isinstance(value := facts.value(claim), bool):
        raise BanditscopeError(f"The claim {shown(claim)} is neither true nor false. Compare it, as in Z > 10.")
    return value


def _staged(results: Material, step: LessonStep, frame: Frame) -> Staged:
    columns = ["features", "pulls", "true_gap", *frame.columns]
    if stray := next((key for key in step.columns if key not in columns), None):
        raise unknown("column at this step", stray, columns)
    instance, slots = results.scenario.instance, range(len(results.scenario.algorithms))
    curves = {slot: curve for slot in slots if (curve := results.run(slot).curve)}
    return Staged(results.run(0), frame.index, curves, instance.c_star, why_c_star(instance))


def _study(step: LessonStep, results: Material) -> Compared | Swept | Errors | None:
    scenario = results.scenario
    match step.panel:
        case "compare":
            summaries = [results.summary(slot, 0, step.runs) for slot in range(len(scenario.algorithms))]
            return Compared(summaries, scenario.shared_c_star if step.c_star else None)
        case "sweep":
            return Swept(results.sweep(step.vary, step.runs), tuple(step.plots))
        case "errors":
            return results.errors(step.runs)
    return None


def _own_question(step: LessonStep, here: Facts, following: Facts) -> Question:
    options = step.options
    is_right = [_truth(following, one.right) if isinstance(one.right, str) else one.right for one in options]
    if sum(is_right) != 1:
        raise BanditscopeError(f"Just one choice must be right, but in this run {sum(is_right)} are.")
    choices = tuple(_prose(here.fill(option.text)) for option in options)
    replies = tuple(_prose(here.fill(option.reply)) for option in options)
    return Question(_prose(here.fill(step.ask)), choices, replies, is_right.index(True))


def _question_from_the_run(step: LessonStep, here: Facts, following: Facts, scenario: Scenario) -> Question:
    answer = following.value(step.answer)
    if isinstance(answer, bool):
        choices = ["yes", "no"]
    elif isinstance(answer, str):
        choices = list(scenario.labels if step.answer == "winner" else scenario.instance.names)[:MOST_CHOICES]
        if answer not in choices:
            choices[-1] = answer
    else:
        raise BanditscopeError(
            f"The answer {shown(step.answer)} is a number. It must be an arm, or a claim such as Z > 10."
        )
    return Question(_prose(here.fill(step.ask)), tuple(choices), ("",) * len(choices), choices.index(written(answer)))
