"""What each arm pays on average: ⟨x, θ⟩, plus an offset of its own where the linear model is wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats, frozen
from ..optimize.conditioning import ROUNDING, true_gaps
from .arm_set import ArmSet
from .contexts import Contexts

UNEXPLAINED = 1e-11  # a fit that leaves less than this share of the means explains them


@dataclass(frozen=True, eq=False)
class Means:
    """The true means."""

    theta: Floats
    offsets: Floats  # one an arm
    exact: Floats | None = None  # of fixed arms, where they were given, so that no rounding can part a tie

    @classmethod
    def given(cls, arms: ArmSet, means: Floats) -> Means:
        """θ is their best linear fit."""
        theta = arms.basis @ np.linalg.lstsq(arms.coordinates, means)[0]
        offsets = means - arms.features @ theta
        is_linear = np.abs(offsets).max() <= UNEXPLAINED * np.abs(means).max()
        return cls(frozen(theta), np.zeros(len(means)) if is_linear else offsets, means)

    @cached_property
    def is_linear(self) -> bool:
        return not np.count_nonzero(self.offsets)

    def of(self, arms: Floats) -> Floats:
        """For one round's arms, or for rounds × arms × features."""
        if self.exact is not None:
            return np.broadcast_to(self.exact, arms.shape[:-1])
        linear = (arms.reshape(-1, len(self.theta)) @ self.theta).reshape(arms.shape[:-1])
        return linear if self.is_linear else linear + self.offsets

    def gaps_of(self, arms: Floats) -> Floats:
        """How much less than the best each of one round's arms pays. A tie is exactly 0."""
        if self.exact is None and self.is_linear:
            return true_gaps(arms, self.theta)
        means = self.of(arms)
        gaps = means.max() - means
        return np.where(gaps > ROUNDING * np.abs(means).max(), gaps, 0.0)

    def range_over(self, contexts: Contexts) -> tuple[Floats, Floats]:
        """Each arm's least and largest mean, over all rounds."""
        means = self.of(contexts.extremes(self.theta))
        return means.min(axis=0), means.max(axis=0)
