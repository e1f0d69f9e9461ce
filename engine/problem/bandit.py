"""The bandit counts pulls and cuts batches at the horizon. A reward source pays for them."""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..common import limits
from ..common.arrays import Floats, Ints, highest, lowest
from ..common.errors import BanditscopeError, shown
from ..common.formatting import counted
from ..common.rounding import MOST_PULLS, apportion, exact_sum
from .arm_set import ArmSet
from .problem import Problem
from .rounds_so_far import RoundsSoFar
from .streams import Purpose, random_stream


class RewardSource(Protocol):
    """Whatever pays rewards. The bandit calls it only with checked pulls that fit before the horizon."""

    def pay_batch(self, counts: Ints) -> Floats:
        """Each fixed arm's sum of rewards."""
        ...

    def pay_arm(self, arm: int, times: int) -> float:
        """One fixed arm's sum of rewards."""
        ...

    def pay_sequence(self, arms: Ints) -> Floats:
        """A reward for each of the coming rounds."""
        ...

    def standard_norm_bound(self) -> float:
        """The bound on θ's length that it declares in standard coordinates. It is asked only when needed."""
        ...


class Batch(NamedTuple):
    """What a batch of fixed arms gave."""

    counts: Ints
    sums: Floats  # of each arm's rewards


class Bandit:
    """All that an algorithm sees: the problem, its own pulls and their rewards. It never shows the truth."""

    def __init__(self, problem: Problem, source: RewardSource, seed: int, name: str, keeps_rounds: bool = True) -> None:
        self.problem = problem
        self.horizon = problem.horizon
        self.n_arms = problem.n_arms
        self.dimension = problem.dimension
        self.changing = problem.changing
        self.noise = problem.noise
        self.norm_bound = problem.norm_bound
        self.watched = True  # False in bulk runs, where nobody reads the steps
        self.last_repeated_arm: int | None = None  # if the last batch had several pulls, all of this arm

        self._source = source
        self._seed, self._name = seed, name
        self._t, self._batches = 0, 0
        self._pulls = np.zeros(self.n_arms, np.int64)
        self._sums = np.zeros(self.n_arms)
        self._empty_pulls = 0
        # With changing contexts, counts and sums do not suffice for a fit. The built-in algorithms keep their own.
        self.rounds_so_far = RoundsSoFar(problem.contexts) if keeps_rounds and self.changing else None

    @property
    def t(self) -> int:
        return self._t

    @property
    def remaining(self) -> int:
        return self.horizon - self._t

    @property
    def batches(self) -> int:
        return self._batches

    @property
    def pulls(self) -> Ints:
        """How often each arm has been pulled."""
        return self._pulls.copy()

    @property
    def sums(self) -> Floats:
        """What each arm has paid in all."""
        return self._sums.copy()

    @cached_property
    def arm_set(self) -> ArmSet:
        return self.problem.arm_set

    @cached_property
    def arms(self) -> Floats:
        """The fixed arms, one a row."""
        return self.problem.arm_set.features

    @property
    def longest(self) -> float:
        """max ‖x‖, over all arms of all rounds."""
        return self.problem.contexts.longest

    @cached_property
    def standard_norm_bound(self) -> float:
        """`norm_bound` in standard coordinates, where no arm is longer than 1. No mean reward is larger."""
        return self._source.standard_norm_bound()

    @cached_property
    def block_length(self) -> int:
        return self.problem.contexts.block_length

    @cached_property
    def rng(self) -> np.random.Generator:
        """The algorithm's own randomness, apart from that of the rewards."""
        return self._stream(Purpose.ALGORITHM)

    def look_ahead(self, rounds: int, skip: int = 0) -> Floats:
        """The arms of the coming rounds, as rounds × arms × features. Fewer where an array of them ends."""
        contexts, start = self.problem.contexts, self._t + skip
        return contexts.block(min(start, contexts.rounds), min(start + rounds, contexts.rounds))

    def pull(self, counts: ArrayLike) -> Batch:
        """One batch: pull each fixed arm so many times. Returns the counts pulled, and each arm's reward sum.

        A batch that would pass the horizon is scaled down in proportion.
        """
        counts = _whole_numbers("pull", counts)
        if counts.shape != (self.arm_set.shape[0],):
            raise BanditscopeError(
                f"pull takes one count for each of the {counted(self.n_arms, 'arm')}; got shape {counts.shape}."
            )
        size = exact_sum(counts)
        if size > self.remaining:
            size = self.remaining
            counts = apportion(size, counts, self.rng)
        sums = self._source.pay_batch(counts)
        self._count(counts, sums, size)
        return Batch(counts, sums)

    def pull_arm(self, arm: int, times: int) -> tuple[int, float]:
        """One batch of one fixed arm. Returns how many pulls there was time for, and their reward sum."""
        if not 0 <= arm < len(self.arms) or arm != int(arm) or times < 0 or times != int(times):
            raise BanditscopeError(
                f"pull_arm takes an arm from 0 to {self.n_arms - 1} and a whole count; got {arm} and {times}."
            )
        arm, times = int(arm), min(int(times), self.remaining)
        total = self._source.pay_arm(arm, times)
        self._pulls[arm] += times
        self._sums[arm] += total
        self._advance(times, 1, arm)
        return times, total

    def pull_sequence(self, arms: ArrayLike) -> Floats:
        """One batch: pull these arms in the coming rounds, up to the horizon. Returns their rewards."""
        arms = _whole_numbers("pull_sequence", arms)
        if arms.ndim != 1 or (len(arms) and highest(arms) >= self.n_arms):
            raise BanditscopeError(f"pull_sequence takes a list of arms, each from 0 to {self.n_arms - 1}.")
        arms = arms[: self.remaining]
        rewards = self._source.pay_sequence(arms)
        if self.rounds_so_far:
            self.rounds_so_far.add(self._t, arms, rewards)
        self._count(
            np.bincount(arms, minlength=self.n_arms),
            np.asarray(np.bincount(arms, rewards, self.n_arms), float),
            len(arms),
        )
        return rewards

    def _count(self, counts: Ints, sums: Floats, rounds: int, batches: int = 1) -> None:
        self._pulls += counts
        self._sums += sums
        most_pulled = int(counts.argmax())
        self._advance(rounds, batches, most_pulled if counts.item(most_pulled) == rounds else None)

    def _advance(self, rounds: int, batches: int, only_arm: int | None) -> None:
        if not rounds:
            self._empty_pulls += 1
            limits.EMPTY_PULLS.check(self._empty_pulls)
            return
        self._empty_pulls = 0
        self._t += rounds
        self._batches += batches
        is_one_long_batch = batches == 1 and rounds > 1
        self.last_repeated_arm = only_arm if is_one_long_batch else None

    def _stream(self, purpose: Purpose) -> np.random.Generator:
        return random_stream(self._seed, self._name, purpose)


def _whole_numbers(method: str, values: ArrayLike) -> Ints:
    array = np.asarray(values)
    if array.dtype.kind in "fbu" and (array == np.floor(array, dtype=float)).all() and np.isfinite(array).all():
        array = np.clip(array.astype(float), -1, MOST_PULLS).astype(np.int64)
    if array.dtype.kind != "i" or (array.size and lowest(array) < 0):
        raise BanditscopeError(f"{method} takes whole numbers, none negative; got {shown(array.tolist())}.")
    return array.astype(np.int64, copy=False)
