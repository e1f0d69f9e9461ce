"""The assignment file: a task, a family of instances, and checks against figures or built-in rivals."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta

from ...common import limits
from ...common.arrays import Floats
from ...common.errors import BanditscopeError, shown, unknown
from ...common.files import BUNDLED, about_file, read_bundled, read_bundled_top, read_toml, users_path
from ...common.formatting import printable
from ...common.schema import Count, build
from ...inputs.algorithm_choice import Choice
from ...inputs.scenario import Scenario, check_format, scenario_beside
from ..claims import sides_of

FOLDER = BUNDLED / "assignments"
ASSIGNMENT_FORMAT = 1
Seconds = Annotated[float, Meta(ge=0.1, le=86_400)]


class Performance(NamedTuple):
    """One algorithm's runs, a value each."""

    regret: Floats
    batches: Floats
    wrong_arm: Floats
    wrong_choice: Floats

    @property
    def figures(self) -> dict[str, float]:
        """What a check may name."""
        return {
            "regret": float(self.regret.mean()),
            "median": float(np.median(self.regret)),
            "worst": float(self.regret.max()),
            "batches": float(self.batches.mean()),
            "most_batches": float(self.batches.max()),
            "wrong_arm_rate": float(self.wrong_arm.mean()),
            "wrong_choice_rate": float(self.wrong_choice.mean()),
        }


@dataclass(frozen=True)
class Allowance:
    """What one file may use."""

    seconds_a_run: Seconds = 2.0  # of processor time
    seconds: Seconds = 30.0  # likewise, for all its runs
    megabytes: Annotated[int, Meta(ge=100, le=1_000_000)] = 1000


@dataclass(frozen=True, kw_only=True)
class _File:
    title: str
    task: str
    scenario: str
    checks: list[str] = field(default_factory=list)
    cases: list[dict[str, Any]] = field(default_factory=list)
    horizon: Count | None = None
    set: dict[str, Any] = field(default_factory=dict)
    rivals: list[str] = field(default_factory=list)
    runs: Count = 100
    limits: dict[str, Any] = field(default_factory=dict)
    format: int = ASSIGNMENT_FORMAT


@dataclass(frozen=True)
class _CaseTable:
    name: str
    set: dict[str, Any] = field(default_factory=dict)
    checks: list[str] = field(default_factory=list)


class Case(NamedTuple):
    """One family of instances, and what must hold on it. A file is never told which case it is playing."""

    name: str  # empty for an assignment's only one
    family: Scenario  # its algorithms are the rivals
    checks: tuple[str, ...]

    def titled(self, check: str) -> str:
        return printable(f"{self.name}: {check}" if self.name else check)


@dataclass(frozen=True)
class Assignment:
    """An assignment file, checked."""

    title: str
    task: tuple[str, ...]  # its paragraphs
    cases: tuple[Case, ...]
    runs: int  # of each case
    allowance: Allowance


def assignment_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def assignment_titles() -> dict[str, str]:
    return {name: read_bundled_top(f"assignments/{name}")["title"] for name in assignment_names()}


def load_assignment(name: str) -> Assignment:
    """By its bundled name, or from a .toml file."""
    if name not in assignment_names() and not name.lower().endswith(".toml"):
        raise unknown("assignment", name, assignment_names())
    path = users_path(name)
    document = read_bundled(f"assignments/{name}") if name in assignment_names() else read_toml(path)
    with about_file(name):
        file = build(_File, check_format(document, ASSIGNMENT_FORMAT), "key")
        limits.GRADED_RUNS.check(file.runs)
        if any(Choice.parse(rival).is_file for rival in file.rivals):
            raise BanditscopeError("An assignment never names code to run, so a rival must be a built-in algorithm.")
        scenario = scenario_beside(file.scenario, path.parent)
        tables = [build(_CaseTable, table, "key of a case") for table in file.cases] or [_CaseTable("")]
        if len({table.name for table in tables}) < len(tables):
            raise BanditscopeError("Each case needs a name of its own.")
        cases = tuple(_case(file, table, scenario) for table in tables)
        allowance = build(Allowance, file.limits, "limit")
    task = tuple(printable(" ".join(part.split())) for part in re.split(r"\n\s*\n", file.task.strip()))
    return Assignment(printable(file.title), task, cases, file.runs, allowance)


def _case(file: _File, table: _CaseTable, scenario: Scenario) -> Case:
    family = scenario.changed(horizon=file.horizon, fields=file.set | table.set, algorithms=file.rivals)
    family = (family if file.rivals else replace(family, algorithms=())).check()
    instance, checks = family.instance, tuple(dict.fromkeys(file.checks + table.checks))
    if instance.changing:
        limits.GRADED_CONTEXTS.check(family.horizon * instance.n_arms * instance.dimension)
    _check_the_checks(checks, family.labels, instance.changing)
    return Case(table.name, family, checks)


def _check_the_checks(checks: tuple[str, ...], rivals: tuple[str, ...], changing: bool) -> None:
    """Before any file is run."""
    if not checks:
        raise BanditscopeError('An assignment needs at least one check, such as "regret < 200".')
    names = list(Performance(*np.zeros((4, 1))).figures)
    known = [*names, *(f"{rival}/{name}" for rival in rivals for name in names)]

    def any_value(name: str) -> float:
        if name not in known:
            raise unknown("figure", name, known)
        if changing and "wrong_" in name:
            raise BanditscopeError(f"{name} needs a fixed set of arms.")
        return 0.0

    for check in checks:
        if sides_of(check, any_value) is None:
            raise BanditscopeError(f"The check {shown(check)} must compare two sides, with spaces, as in regret < 200.")
