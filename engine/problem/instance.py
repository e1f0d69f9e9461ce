"""An instance is a problem's arms together with the truth behind them. Algorithms never see one."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, frozen, highest
from ..common.errors import BanditscopeError, unknown
from ..common.formatting import counted, number, told_apart
from ..optimize.allocation import Allocation, optimal_allocation
from ..optimize.conditioning import ROUNDING
from .arm_set import ArmSet
from .checks import checked_arms, checked_names, checked_numbers, checked_size
from .contexts import ContextArray, Contexts
from .means import Means
from .problem import NamedArms, Problem
from .rewards import REWARD_MODELS, RewardKind

# Formulas divide by the noise, and rounding is noise too. So algorithms are told at least this share of a mean.
LEAST_NOISE = 1e-12
ROUNDING_OF_A_CHANCE = 1e-9


class Instance(NamedArms):
    """Arms, θ and noise. `arms` is K × d for fixed arms, or T × K × d for contexts that change with the round.

    `means` takes the place of θ, and need not be linear in the features. `assumed_noise` and `norm_bound` are what
    algorithms are told, where that is to differ from the truth.
    """

    def __init__(
        self,
        arms: ArrayLike | Contexts,
        theta: ArrayLike | None = None,
        noise: float = 1.0,
        names: Sequence[str] | None = None,
        *,
        rewards: RewardKind = "gaussian",
        means: ArrayLike | Means | None = None,
        assumed_noise: float | None = None,
        norm_bound: float | None = None,
    ) -> None:
        if not isinstance(arms, Contexts):
            features = checked_arms(arms, axes=(2, 3))
            arms = ArmSet(features) if features.ndim == 2 else ContextArray(features)
        super().__init__(arms, checked_names(names, arms.shape[0]))
        self.truth = self._checked_means(theta, means)
        self.theta = self.truth.theta

        if rewards not in REWARD_MODELS:
            raise unknown("kind of rewards", rewards, REWARD_MODELS)
        self.reward_kind = rewards
        self.rewards = REWARD_MODELS[rewards](checked_size("noise", noise, "a standard deviation"))
        self.noise = self.rewards.noise
        if rewards == "bernoulli":
            self._check_chances()
        self.assumed_noise = assumed_noise and checked_size("assumed_noise", assumed_noise, "a standard deviation")
        self.norm_bound = norm_bound and checked_size("norm_bound", norm_bound, "a length")

    def _checked_means(self, theta: ArrayLike | None, means: ArrayLike | Means | None) -> Means:
        if (theta is None) == (means is None):
            raise BanditscopeError("An instance needs either theta, or else the arms' means.")
        if isinstance(means, Means):
            return means
        if means is not None:
            if self.changing:
                raise BanditscopeError("means needs a fixed set of arms. Where they change, use `misfit=0.1`.")
            values = checked_numbers("means", means, axes=(1,))
            if len(values) != self.n_arms:
                raise BanditscopeError(f"means has {counted(len(values), 'number')} for {counted(self.n_arms, 'arm')}.")
            return Means.given(self.arm_set, values)
        values = checked_numbers("theta", theta, axes=(1,))
        if len(values) != self.dimension:
            raise BanditscopeError(
                f"theta has {counted(len(values), 'number')}, but the arms have {counted(self.dimension, 'feature')}."
            )
        return Means(values, np.zeros(self.n_arms))

    def _check_chances(self) -> None:
        bottom, top = self.truth.range_over(self.contexts)
        outside = np.maximum(-bottom, top - 1)
        if outside.max() > ROUNDING_OF_A_CHANCE:
            arm = int((outside > ROUNDING_OF_A_CHANCE).argmax())
            mean = told_apart(bottom[arm] if bottom[arm] < -ROUNDING_OF_A_CHANCE else top[arm], 1)[0]
            raise BanditscopeError(
                f"With Bernoulli rewards a mean is a chance, from 0 to 1. "
                f"That of {self.names[arm]} {'can be' if self.changing else 'is'} {mean}."
            )

    def at(self, seed: int) -> Instance:
        """Some scenarios draw their instance from the seed. This one is the same for all."""
        return self

    def problem(self, horizon: int) -> Problem:
        """What an algorithm is told. Unless the instance says otherwise, its bound on ‖θ‖ is the exact length."""
        norm_bound = math.hypot(*self.theta.tolist()) if self.norm_bound is None else self.norm_bound
        return Problem(self.contexts, self.names, horizon, self._declared_noise, norm_bound)

    def standard_norm_bound(self) -> float:
        """That bound in standard coordinates. One that is too small or too large is so by the same factor there."""
        to_standard = self.contexts.whitening.of_theta
        exact = math.hypot(*(self.theta @ to_standard).tolist())
        if self.norm_bound is None:
            return exact if self.truth.is_linear else max(exact, float(np.abs(self.means).max()))
        length = math.hypot(*self.theta.tolist())
        return self.norm_bound * (exact / length if exact else float(np.abs(to_standard).max(initial=0)))

    def check_resolution(self) -> None:
        """Refuse known arms whose means differ in a way that the solvers and the fits would take for rounding."""
        if not self.has_known_sets or (arms := self.stacked_sets).rank == min(arms.shape):
            return
        means = arms.features @ self.theta
        unexplained = np.abs(means - arms.coordinates @ np.linalg.lstsq(arms.coordinates, means)[0]).max()
        rounding = 10 * ROUNDING * (np.abs(arms.features) @ np.abs(self.theta)).max()
        if unexplained > max(1e-3 * self.stacked_gaps.max(), rounding):
            raise BanditscopeError(
                "A feature moves the rewards, but is too small, or too nearly constant, to tell from rounding. "
                "Give it other units, or subtract a constant from it."
            )

    @cached_property
    def _declared_noise(self) -> float:
        noise = self.noise if self.assumed_noise is None else self.assumed_noise
        return max(noise, LEAST_NOISE * highest(np.abs(self.means))) or LEAST_NOISE

    @cached_property
    def means(self) -> Floats:
        """The true means of fixed arms, or those of the first round."""
        return frozen(self.truth.of(self.arms_in(0)))

    @cached_property
    def gaps(self) -> Floats:
        """The true gaps of fixed arms, or those of the first round."""
        return frozen(self.truth.gaps_of(self.arms_in(0)))

    @cached_property
    def stacked_gaps(self) -> Floats:
        """For each of `stacked_sets`, the gap to the best arm of its own set."""
        sets = self.stacked_sets.features.reshape(-1, self.n_arms, self.dimension)
        return frozen(np.concatenate([self.truth.gaps_of(arms) for arms in sets]))

    @property
    def is_as_in_the_papers(self) -> bool:
        """The lower bound is proved for linear means and Gaussian noise, and for nothing else."""
        return self.truth.is_linear and self.reward_kind == "gaussian"

    @cached_property
    def allocation(self) -> Allocation:
        """Every set's best arm is free. How often a set comes does not enter, since any share of T is plenty."""
        return optimal_allocation(self.stacked_sets.features, self.stacked_gaps, self.noise)

    @cached_property
    def c_star(self) -> float | None:
        """None where it does not apply, where the arms do not come in known sets, and where it cannot be certified."""
        try:
            return self.allocation.c_star if self.is_as_in_the_papers else None
        except BanditscopeError:
            return None

    def __repr__(self) -> str:
        arms = (
            f"{counted(self.n_arms, 'changing arm' if self.changing else 'arm')}, {counted(self.dimension, 'feature')}"
        )
        return f"<Instance: {arms}, {self.reward_kind} rewards, noise {number(self.noise)}>"
