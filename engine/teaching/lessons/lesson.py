"""The lesson file: a title and steps, each with a place in a run and something to say."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from ...common import limits
from ...common.errors import BanditscopeError, unknown
from ...common.files import BUNDLED, about_file, read_bundled, read_bundled_top, read_toml, users_path
from ...common.formatting import counted, printable
from ...common.schema import Count, build
from ...inputs.algorithm_choice import Choice
from ...inputs.scenario import E4_DEMO, Scenario, load_scenario, scenario_beside
from .migration import LESSON_FORMAT, up_to_date

FOLDER = BUNDLED / "lessons"
MOST_CHOICES = 9

RunPanel = Literal["listing", "arms", "tests", "why", "regret", "geometry", "features"]
WholePage = Literal["text", "compare", "sweep", "errors"]


@dataclass(frozen=True)
class Option:
    """One of a question's own choices."""

    text: str
    reply: str = ""
    right: bool | str = False  # or a claim, looked up in the next step


@dataclass(frozen=True)
class LessonStep:
    """One [[steps]] table of a lesson file."""

    say: str
    heading: str = ""
    scenario: str = ""  # unset: that of the step before, with its changes
    algorithms: list[str] = field(default_factory=list)
    seed: int | None = None
    horizon: int | None = None
    set: dict[str, Any] = field(default_factory=dict)
    at: str | int = "start"
    panel: RunPanel | WholePage = "arms"
    show: list[RunPanel] = field(default_factory=list)  # unset: all panels
    columns: list[str] = field(default_factory=list)  # unset: all that fit
    light: str = ""
    truth: bool = True
    c_star: bool = True
    log_time: bool = False
    runs: Count = 100
    vary: dict[str, list[Any]] = field(default_factory=dict)
    plots: list[Literal["regret", "batches", "stops"]] = field(default_factory=lambda: ["regret"])
    claims: list[str] = field(default_factory=list)
    ask: str = ""
    answer: str = ""  # a fact or a claim, looked up in the next step
    choices: list[dict[str, Any]] = field(default_factory=list)

    @property
    def options(self) -> list[Option]:
        return [build(Option, table, "key of a choice") for table in self.choices]

    @property
    def fills_the_screen(self) -> bool:
        return self.panel in get_args(WholePage)

    @property
    def needs_next_step(self) -> bool:
        return bool(self.answer) or any(isinstance(option.right, str) for option in self.options)


@dataclass(frozen=True)
class _File:
    title: str
    steps: list[dict[str, Any]]
    lecture: str = ""
    point: str = ""
    format: int = LESSON_FORMAT


@dataclass(frozen=True)
class Lesson:
    """A lesson file, checked, with the scenario of each step. The last step is added: it holds the main point."""

    name: str
    title: str
    steps: tuple[LessonStep, ...]
    scenarios: tuple[Scenario, ...]  # one a step

    def place_of(self, page: int) -> int:
        """From a page's number, as the screen counts them."""
        if not 1 <= page <= len(self.steps):
            raise BanditscopeError(f"There is no page {page}; this lesson has {counted(len(self.steps), 'page')}.")
        return page - 1


class Listed(NamedTuple):
    """A bundled lesson, as far as a list of them needs it."""

    title: str
    lecture: str


def lesson_files() -> dict[str, str]:
    """The bundled lessons in order, by name. `01-regret.toml` is named `regret`."""
    return {path.stem.partition("-")[2]: f"lessons/{path.stem}" for path in sorted(FOLDER.glob("*.toml"))}


@cache
def course() -> dict[str, Listed]:
    documents = {name: read_bundled_top(file) for name, file in lesson_files().items()}
    return {name: Listed(one["title"], one["lecture"]) for name, one in documents.items()}


def load_lesson(name: str) -> Lesson:
    """By name, by number, or from a .toml file."""
    bundled = lesson_files()
    name = {str(place): known for place, known in enumerate(bundled, start=1)}.get(name, name)
    if name not in bundled and not name.lower().endswith(".toml"):
        raise unknown("lesson", name, bundled)
    path = Path(name) if name in bundled else users_path(name)
    document = read_bundled(bundled[name]) if name in bundled else read_toml(path)
    with about_file(name):
        file = build(_File, up_to_date(document), "key")
        if not file.steps:
            raise BanditscopeError("A lesson needs at least one [[steps]].")
        steps, scenarios = [], []
        for place, table in enumerate(file.steps, start=1):
            with about_file(f"step {place}"):
                steps.append(step := build(LessonStep, table, "key"))
                scenarios.append(_scenario_of(step, scenarios[-1] if scenarios else None, path.parent))
                _check(step, is_last=place == len(file.steps))
    closing = LessonStep(file.point, heading="The main point" if file.point else "", panel="text")
    return Lesson(name, printable(file.title), (*steps, closing), (*scenarios, scenarios[-1]))


def _check(step: LessonStep, is_last: bool) -> None:
    limits.RUNS.check(step.runs)
    if step.answer and step.choices:
        raise BanditscopeError("A question has an `answer` or its own `choices`, but not both.")
    if bool(step.ask) != bool(step.answer or step.choices):
        raise BanditscopeError("A question needs `ask`, and an `answer` or its own `choices`.")
    if step.choices and not 2 <= len(step.choices) <= MOST_CHOICES:
        raise BanditscopeError(f"A question has 2 to {MOST_CHOICES} choices; got {len(step.choices)}.")
    if step.needs_next_step and is_last:
        raise BanditscopeError("This question's answer is looked up in the next step, and there is none.")
    if step.panel == "sweep" and not (step.vary and step.plots):
        raise BanditscopeError("A sweep needs `plots`, and `vary`, as in vary = { noise = [0.5, 1, 2] }.")
    if not all(step.vary.values()):
        raise BanditscopeError("Each key of `vary` needs at least one value.")


def _scenario_of(step: LessonStep, before: Scenario | None, folder: Path) -> Scenario:
    if any(Choice.parse(text).is_file for text in step.algorithms):
        raise BanditscopeError("A lesson is data, and never names code to run.")
    if step.scenario:
        before = scenario_beside(step.scenario, folder)
    if before is None and step.panel != "text":
        raise BanditscopeError("The first step needs a scenario.")
    before = before or load_scenario(E4_DEMO)
    if step.algorithms or step.set or (step.seed, step.horizon) != (None, None):
        before = before.changed(horizon=step.horizon, seed=step.seed, fields=step.set, algorithms=step.algorithms)
    return before.check()
