"""Plans of a phase: choose optimistically by a frozen fit until a measure passes its budget.

The measure is the sum of the arms' variances, or the log growth of the determinant. Neither needs rewards.
"""

import math

import numpy as np

from ...common.arrays import Floats, Ints, squared_norms, triangle_of
from ...common.rounding import EQUAL, MOST_PULLS, round_down
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ...steps.readings import Chosen
from ...steps.step import Reading
from ..compiled.compiler import compiled_if_ready
from ..compiled.ridge_kernels import RunningFit, absorb, rate_arms
from .optimism import most_optimistic
from .played_rounds import contexts_of, with_rounds
from .ties import pick_best


class RepeatedArm:
    """A plan on fixed arms. A frozen fit picks the same arm again and again, so its length has a closed form."""

    def __init__(self, bandit: Bandit, fit: Ridge, radius: float, reach: int) -> None:
        self._bandit = bandit
        self._fit = fit
        self._radius = radius
        self._reach = reach
        self._start = bandit.t
        self._whitened, self._means = bandit.arms.dot(fit.root), bandit.arms.dot(fit.theta)
        variances = squared_norms(self._whitened)
        self.arm = pick_best(bandit, self._means + radius * np.sqrt(variances))
        self._variance = variances.item(self.arm)
        self.length = 0
        self.measure = 0.0
        self._by_growth = False
        self._total = 0.0  # of its rewards, once it is pulled

    @property
    def _features(self) -> Floats:
        return self._bandit.arms[self.arm]

    def extend_to_variance(self, budget: float) -> None:
        within = round_down(budget / self._variance if self._variance else MOST_PULLS)
        self.length = min(within + 1, self._reach)
        self.measure = self.length * self._variance

    def extend_to_growth(self, factor: float) -> None:
        # n pulls of one arm multiply the determinant by 1 + n times its variance.
        self.extend_to_variance(factor - 1)
        self.measure = math.log1p(self.measure)
        self._by_growth = True

    def measures_after(self, rounds: Ints) -> Floats:
        variances = rounds * self._variance
        return np.log1p(variances) if self._by_growth else variances

    def pull(self) -> None:
        self.length, self._total = self._bandit.pull_arm(self.arm, self.length)

    def log_growth_with(self, fit: Ridge) -> float:
        """That of `added_to(fit)`, which needs no rewards."""
        z = self._features.dot(fit.root)
        return fit.log_growth + math.log(1 + self.length * float(z.dot(z)))

    def added_to(self, fit: Ridge) -> Ridge:
        if fit is self._fit:  # which has rated the arm already
            return fit.with_rated_arm(self._whitened[self.arm], self._means.item(self.arm), self.length, self._total)
        return fit.with_arm(self._features, self.length, self._total)

    def rows(self) -> Floats:
        """A few rows whose Σ xx' is the plan's."""
        return math.sqrt(self.length) * self._features[None]

    def shown(self) -> tuple[Reading, ...]:
        estimate = self._fit.estimate(self._bandit.arms, self._bandit.noise, self._radius)
        return estimate, Chosen(self.arm, self._start + 1)


class ArmSequence:
    """A plan on changing contexts. It reads the contexts of the coming rounds, a block at a time."""

    def __init__(self, bandit: Bandit, fit: Ridge, radius: float, reach: int) -> None:
        self._bandit = bandit
        self._fit = fit
        self._radius = radius
        self._reach = reach
        self._start = bandit.t
        self.length = 0
        self.measure = 0.0
        self._arms: Ints = np.empty(0, np.int64)
        self._measures: list[Floats] = []
        self._rewards: Floats = np.empty(0)

    @property
    def arm(self) -> int:
        return self._arms.item(0)

    def extend_to_variance(self, budget: float) -> None:
        self._extend(budget, by_growth=False, first_block=64)

    def extend_to_growth(self, factor: float) -> None:
        self._extend(math.log(factor), by_growth=True, first_block=64 + self._start // 4)

    def _extend(self, budget: float, by_growth: bool, first_block: int) -> None:
        bandit = self._bandit
        blocks = []
        size = first_block
        budget *= 1 + EQUAL
        frozen = RunningFit.of(self._fit, bandit.n_arms)
        growing = RunningFit.of(self._fit, 0) if by_growth else frozen
        while self.measure <= budget:
            contexts = bandit.look_ahead(min(size, bandit.block_length, self._reach - self.length), self.length)
            if not len(contexts):
                break
            arms, measures = np.empty(len(contexts), np.int64), np.empty(len(contexts))
            measures[0] = self.measure  # where the kernel starts from
            luck = bandit.rng.random(len(contexts))
            choose = compiled_if_ready(_choose, contexts.size * bandit.dimension)
            rounds = choose(frozen, growing, by_growth, self._radius, budget, contexts, luck, arms, measures)
            blocks.append(arms[:rounds])
            if bandit.watched:
                self._measures.append(measures[:rounds])
            self.length += rounds
            self.measure = measures.item(rounds - 1)
            size *= 4
        self._arms = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def measures_after(self, rounds: Ints) -> Floats:
        return np.concatenate([[0.0], *self._measures])[rounds]

    def pull(self) -> None:
        self._rewards = self._bandit.pull_sequence(self._arms)
        self.length = len(self._rewards)

    def log_growth_with(self, fit: Ridge) -> float:
        """That of `added_to(fit)`, which needs no rewards."""
        return with_rounds(self._bandit, fit, self._start, self._arms, np.zeros(self.length)).log_growth

    def added_to(self, fit: Ridge) -> Ridge:
        return with_rounds(self._bandit, fit, self._start, self._arms[: self.length], self._rewards)

    def rows(self) -> Floats:
        """A few rows whose Σ xx' is the plan's."""
        bandit = self._bandit
        rows = np.empty((0, bandit.dimension))
        for part, contexts in contexts_of(bandit, self._start, self._start + self.length, bandit.block_length):
            rows = triangle_of(np.concatenate((rows, contexts[np.arange(len(contexts)), self._arms[part]])))
        return rows

    def shown(self) -> tuple[Reading, ...]:
        estimate = self._fit.estimate(self._bandit.problem.arms_in(self._start), self._bandit.noise, self._radius)
        return estimate, Chosen(self.arm, self._start + 1)


def _choose(
    frozen: RunningFit,
    growing: RunningFit,
    by_growth: bool,
    radius: float,
    budget: float,
    contexts: Floats,
    luck: Floats,
    arms: Ints,
    measures: Floats,
) -> int:
    """Fill in `arms` and `measures` up to the round that passes the budget. Returns how many rounds that is."""
    measure = measures[0]
    for i in range(len(contexts)):
        rate_arms(frozen, contexts[i])
        arms[i] = arm = most_optimistic(frozen, radius, luck[i])
        if by_growth:
            growth, _ = absorb(growing, contexts[i, arm], 0.0, 1.0)
            measure += math.log(growth)
        else:
            measure += frozen.variances[arm]
        measures[i] = measure
        if measure > budget:
            return i + 1
    return len(contexts)


Plan = RepeatedArm | ArmSequence


def new_plan(bandit: Bandit, fit: Ridge, radius: float, reach: int) -> Plan:
    """`reach` is the most rounds that the plan may cover."""
    return (ArmSequence if bandit.changing else RepeatedArm)(bandit, fit, radius, reach)
