"""Asks an algorithm for its next batch.

A generator cannot be stored. So the algorithm starts afresh each time, on the problem as it is now understood. Whatever
it asks to pull, it is handed the batch that was really run, until those run out. Its next wish is the advice.
"""

import contextlib
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms import algorithm_class
from ..common.arrays import Floats, Ints, frozen
from ..common.errors import BanditscopeError
from ..common.formatting import listed
from ..common.rounding import MOST_PULLS
from ..common.schema import parameters_of
from ..inputs.algorithm_choice import Choice
from ..problem.arm_set import ArmSet
from ..problem.bandit import Bandit, Batch
from ..problem.problem import Problem
from .fit import with_intercept
from .tally import Tally
from .verdict import Verdict

DEFAULT_ALGORITHM = "pay-as-you-go"
ALGORITHMS = (
    DEFAULT_ALGORITHM,
    "e4",
    "phased-elimination",
    "linear-eliminator",
    "rage",
    "batched-thompson",
    "base",
    "improved-ucb",
)
MOST_UNRELATED_ARMS = 60  # without features each arm is a dimension, so the algorithm sees only the most promising
MOST_ARMS = 1000


def checked_choice(text: str, most_batches: int) -> Choice:
    choice = Choice.parse(text)
    if choice.is_file or algorithm_class(choice.name).about.name not in ALGORITHMS:
        raise BanditscopeError(
            f"An experiment needs a built-in algorithm that plans a few batches on fixed arms: {listed(ALGORITHMS, 9)}."
        )
    if "batches" in parameters_of(algorithm_class(choice.name)):
        choice = replace(choice, parameters={"batches": most_batches, **choice.parameters})
    choice.build()
    return choice


class RecordedRewards:
    """A reward source that pays the batches of a journal, in their order."""

    def __init__(self, batches: Iterable[Batch], norm_bound: float) -> None:
        self.batches = deque(batches)
        self._norm_bound = norm_bound

    def pay_batch(self, counts: Ints) -> Floats:
        return self.batches.popleft().sums

    def pay_arm(self, arm: int, times: int) -> float:
        raise NotImplementedError("A journal holds whole batches.")

    def pay_sequence(self, arms: Ints) -> Floats:
        raise NotImplementedError("A journal holds whole batches.")

    def standard_norm_bound(self) -> float:
        return self._norm_bound


class _Wish(Exception):
    """Ends the replay with what the algorithm would do next: these counts, or with none, commit."""

    def __init__(self, counts: Floats | None) -> None:
        self.counts = counts


class _ReplayedBandit(Bandit):
    def __init__(self, problem: Problem, source: RecordedRewards, seed: int, name: str) -> None:
        super().__init__(problem, source, seed, name)
        self.watched = False
        self._recorded = source.batches

    def pull(self, counts: ArrayLike) -> Batch:
        wanted = np.minimum(np.asarray(counts, float), MOST_PULLS)
        if not wanted.any():
            return Batch(np.zeros(self.n_arms, np.int64), np.zeros(self.n_arms))
        if not self._recorded:
            raise _Wish(wanted)
        return super().pull(self._recorded[0].counts)

    def pull_arm(self, arm: int, times: int) -> tuple[int, float]:
        raise _Wish(None)


class _View(NamedTuple):
    """The arms that the algorithm is shown, and their features."""

    arms: Ints
    features: Floats


def advice(
    choice: Choice, features: Floats, tally: Tally, verdict: Verdict, remaining: int, seed: int
) -> Floats | None:
    """The trials that it wants of each arm, which may be more than remain. None if it would commit."""
    ratings, view = verdict.trusted, _view(features, tally, verdict)
    # Rewards lose the drift, and are measured from the leader. So an arm that a batch missed counts as a tie with it.
    rewards = verdict.sign * (tally.means - ratings.offsets[:, None] - ratings.means[verdict.leader])
    batches = [
        Batch(counts[view.arms], (counts * means)[view.arms])
        for counts, means in zip(tally.trials, rewards, strict=True)
    ]
    horizon = sum(int(batch.counts.sum()) for batch in batches) + remaining
    arm_set, noise = ArmSet(frozen(view.features)), verdict.fit.noise
    theta = np.linalg.lstsq(view.features, verdict.gaps(ratings, verdict.leader)[view.arms])[0]
    bound = float(np.linalg.norm(theta @ arm_set.whitening.of_theta)) + noise

    problem = Problem(arm_set, ("",) * len(view.arms), horizon, noise, float(np.linalg.norm(theta)) + noise)
    source = RecordedRewards([batch for batch in batches if batch.counts.any()], bound)
    algorithm, about = choice.build()
    try:
        with contextlib.closing(algorithm.play(_ReplayedBandit(problem, source, seed, about.name))) as steps:  # pyright: ignore[reportArgumentType]
            deque(steps, maxlen=0)
    except _Wish as wish:
        if wish.counts is not None:
            return np.asarray(np.bincount(view.arms, wish.counts, len(features)), float)
    return None


def _view(features: Floats, tally: Tally, verdict: Verdict) -> _View:
    """Only arms that the results can compare with the leader. The checks of `planning.py` bring in the others."""
    ratings, is_tried = verdict.trusted, tally.trials.sum(axis=0) > 0
    comparable = np.flatnonzero(np.isfinite(ratings.gap_errors(verdict.leader)))
    distances = -verdict.doubts(ratings, verdict.leader)
    distances[verdict.leader] = -1.0
    by_promise = comparable[np.argsort(distances[comparable], kind="stable")]
    if verdict.uses_model:
        arms = np.union1d(by_promise[:MOST_ARMS], comparable[is_tried[comparable]])
        return _View(arms, with_intercept(features[arms]))
    arms = np.sort(by_promise[:MOST_UNRELATED_ARMS])
    return _View(arms, np.eye(len(arms)))
