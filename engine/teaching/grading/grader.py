"""Grades files: the simulator stays here, and each file gets only the problem and the rewards that it pulls for."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common.errors import BanditscopeError
from ...common.formatting import printable, told_apart
from ...problem.arm_set import ArmSet
from ...problem.bandit import Bandit
from ...problem.checks import checked_names
from ...problem.contexts import ContextArray
from ...problem.instance import Instance
from ...problem.problem import Problem
from ...problem.simulator import Simulator
from ...studies.outcomes import mistakes_of, play_seeds
from ...studies.workers import Workers
from ..claims import sides_of, value_of
from .assignment import Allowance, Assignment, Case, Performance
from .messages import NewRun, PullArm, PullBatch, PullSequence, RunOver
from .process import StudentProcess

FRESH_SEEDS = 10**15  # too many to try them all, and few enough for a spreadsheet's digits


class Check(NamedTuple):
    """One check of an assignment, for one file."""

    claim: str
    holds: bool
    found: str  # the two sides' values


class Grade(NamedTuple):
    """How one file did."""

    file: str
    error: str | None  # why it could not finish its runs
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return self.error is None and all(check.holds for check in self.checks)

    @property
    def reason(self) -> str:
        """Why it failed, or nothing."""
        return self.error or "; ".join(f"{one.claim} fails, with {one.found}" for one in self.checks if not one.holds)


def fresh_seed() -> int:
    return secrets.randbelow(FRESH_SEEDS)


def files_in(places: Iterable[str]) -> list[Path]:
    """Each folder's .py files by name, and each file that is named. None is listed twice."""
    files: dict[Path, Path] = {}
    for place in map(Path, places):
        if not place.exists():
            raise BanditscopeError(f"{place}: No such file or directory.")
        found = sorted(path for path in place.iterdir() if _is_handed_in(path)) if place.is_dir() else [place]
        if not found:
            raise BanditscopeError(f"{place}: This folder has no .py file.")
        if not place.is_dir() and place.suffix.lower() != ".py":
            raise BanditscopeError(f"{place}: Name a .py file, or a folder of them.")
        files |= {path.absolute(): path for path in found}
    return list(files.values())


def passed_over(places: Iterable[str], graded: Iterable[Path]) -> list[Path]:
    """What else lies in those folders, since a student who handed that in would get no grade."""
    reached = {part for path in graded for part in (path.absolute(), path.absolute().parent)}
    inside = (path for place in map(Path, places) if place.is_dir() for path in sorted(place.iterdir()))
    return [path for path in inside if path.absolute() not in reached and not path.name.startswith((".", "__"))]


def _is_handed_in(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file() and not path.name.startswith(".")  # macOS leaves ._ files


class _Trial(NamedTuple):
    """A case, with all that is the same for every file."""

    case: Case
    seeds: range
    rivals: dict[str, float]  # their figures


def grade_all(
    assignment: Assignment, files: Sequence[Path], seed: int, workers: Workers, progress: Callable[[float], None]
) -> list[Grade]:
    """All files meet the same instances and the same stream of rewards."""
    runs = assignment.runs
    # Each case has seeds of its own, or its arms would be shuffled just as the last one's were.
    starts = range(seed, seed + runs * len(assignment.cases), runs)
    trials = [_trial(case, range(start, start + runs)) for case, start in zip(assignment.cases, starts, strict=True)]
    cancelled = threading.Event()
    grades = []
    with ThreadPoolExecutor(workers.count) as threads:  # each mostly waits for a process
        try:
            for grade in threads.map(lambda file: _grade(file, trials, assignment.allowance, cancelled), files):
                grades.append(grade)
                progress(len(grades) / len(files))
        finally:
            cancelled.set()
            threads.shutdown(cancel_futures=True)
    return grades


def _trial(case: Case, seeds: range) -> _Trial:
    for seed in seeds:  # a fault of the family must not pass for a student's
        case.family.made.source.at(seed)
    figures = {}
    for slot, label in enumerate(case.family.labels):
        if any(f"{label}/" in check for check in case.checks):
            runs = play_seeds(case.family, slot, seeds, with_c_star=False)
            own = Performance(runs.regret, runs.batches, runs.wrong_arm, runs.wrong_choice).figures
            figures |= {f"{label}/{name}": value for name, value in own.items()}
    return _Trial(case, seeds, figures)


def _grade(file: Path, trials: list[_Trial], allowance: Allowance, cancelled: threading.Event) -> Grade:
    checks = []
    try:
        with StudentProcess(file, allowance, cancelled) as student:
            student.ask()
            for case, seeds, rivals in trials:
                runs = [
                    _one_run(student, case.family.made.source.at(seed), case.family.horizon, seed) for seed in seeds
                ]
                figures = Performance(*np.array(runs).T).figures | rivals
                checks += [_checked(case, claim, figures) for claim in case.checks]
    except BanditscopeError as error:
        return Grade(printable(str(file)), printable(str(error)), [])
    return Grade(printable(str(file)), None, checks)


def _checked(case: Case, claim: str, figures: dict[str, float]) -> Check:
    sides = sides_of(claim, figures.__getitem__)
    assert sides
    return Check(
        case.titled(claim), bool(value_of(claim, figures.__getitem__)), " against ".join(told_apart(sides[0], sides[2]))
    )


def _one_run(student: StudentProcess, instance: Instance, horizon: int, seed: int) -> tuple[float, ...]:
    """One row of `Performance`. The books are kept here, so nothing that the file claims can change them."""
    simulator = Simulator(instance, horizon, seed, "student")
    bandit = Bandit(instance.problem(horizon), simulator, seed, "student", keeps_rounds=False)
    own_seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:7])
    reply: object = NewRun(_anonymous(bandit.problem), bandit.standard_norm_bound, own_seed)
    student.start_the_clock()
    while True:
        match student.ask(reply):
            case PullBatch(counts):
                reply = bandit.pull(counts).sums
            case PullArm(arm, times):
                reply = bandit.pull_arm(arm, times)[1]
            case PullSequence(arms):
                reply = bandit.pull_sequence(np.array(arms) if arms else np.empty(0, np.int64))
            case RunOver(choice) if not bandit.remaining and choice in (None, *range(bandit.n_arms)):
                break
            case _:
                raise BanditscopeError("It broke off a run.")
    if not bandit.changing:
        committed = bandit.last_repeated_arm
        choice = committed if committed is not None else int(bandit.pulls.argmax()) if choice is None else choice
    ledger = simulator.ledger
    return ledger.regret, ledger.batches, *mistakes_of(ledger, None if bandit.changing else choice)


def _anonymous(problem: Problem) -> Problem:
    """With bare features: names could tell which arm is best, and drawn contexts hold their seed."""
    contexts = problem.contexts
    bare = (
        ContextArray(np.array(contexts.block(0, problem.horizon)))
        if problem.changing
        else ArmSet(problem.arm_set.features)
    )
    return Problem(bare, checked_names(None, problem.n_arms), problem.horizon, problem.noise, problem.norm_bound)
