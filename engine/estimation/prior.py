"""The ridge's prior: the matrix V₀ = λI that a fit starts from, and the sizes that radii are built on.

λI and ‖θ‖ depend on the features' units. So by default both are taken in standard coordinates (`whitening.py`),
where no arm is longer than 1, with

    λ = min(1, (σ/S)²).

The ridge's bias √λ·S is then at most one σ. A λ that the user gives is meant in the features as given.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from ..common.errors import BanditscopeError
from ..optimize.whitening import Whitening
from ..problem.bandit import Bandit
from ..problem.instance import LEAST_NOISE
from .ridge import Ridge

LEAST_GIVEN_PENALTY = 1e-9  # times max ‖x‖²
PENALTY_MEANING = "The ridge penalty, in the features as given. Unset: min(1, (σ/S)²), in standard coordinates."


@dataclass(frozen=True)
class Prior:
    """All that a ridge algorithm assumes before its first pull, in the coordinates that it works in."""

    penalty: float  # λ
    norm_bound: float  # S ≥ ‖θ‖
    longest: float  # L ≥ ‖x‖
    coordinates: Whitening

    @cached_property
    def dimension(self) -> int:
        return max(self.coordinates.of_arms.shape[1], 1)

    @cached_property
    def bias(self) -> float:
        """√λ·S: how far the penalty can pull θ̂ from θ, in the units of a radius."""
        return math.sqrt(self.penalty) * self.norm_bound

    @property
    def largest_mean(self) -> float:
        """B = S·L. No mean reward is further from 0."""
        return self.norm_bound * self.longest

    @property
    def no_data(self) -> Ridge:
        """The fit stays in the features as given. Only the root that it starts from knows of other coordinates."""
        features, rank = self.coordinates.of_arms.shape
        root = np.zeros((features, features))
        root[:, :rank] = self.coordinates.of_arms / math.sqrt(self.penalty)
        return Ridge(np.zeros(features), root, 0.0, at_most_one_arm=True)

    @cached_property
    def rows(self) -> Floats:
        """Rows whose Σ xx' is V₀."""
        return math.sqrt(self.penalty) * self.coordinates.of_theta.T.copy()

    def trace_under(self, fit: Ridge) -> float:
        """tr(V⁻¹·V₀)."""
        if fit.at_most_one_arm:  # V is V₀ in every direction but one, and there it is det V / det V₀ times as large
            return len(self.rows) - 1 + math.exp(-fit.log_growth)
        whitened = self.rows.dot(fit.root).ravel()
        return float(whitened.dot(whitened))


def prior_for(bandit: Bandit, given_penalty: float | None) -> Prior:
    if given_penalty is None:
        bound = bandit.standard_norm_bound
        penalty = 1.0 if bound <= bandit.noise else max(bandit.noise / bound, LEAST_NOISE) ** 2
        return Prior(penalty, bound, 1.0, bandit.problem.contexts.whitening)

    least = LEAST_GIVEN_PENALTY * (bandit.longest**2 or 1.0)
    if given_penalty < least:
        raise BanditscopeError(
            f"lambda = {given_penalty:g} is lost in rounding beside these arms; the least is {least:.3g}."
        )
    identity = np.eye(bandit.dimension)
    return Prior(given_penalty, bandit.norm_bound, bandit.longest, Whitening(identity, identity))
