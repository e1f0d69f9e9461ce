"""Ridge regression: θ̂ = V⁻¹·Σ x·reward, where V is the prior's matrix plus Σ xx'."""

import math
from typing import NamedTuple

from ..common.arrays import Floats
from ..optimize.rank_one import updated_root
from ..steps.estimate import Estimate, Shown


class Ridge(NamedTuple):
    """A fit. It holds a root of V⁻¹, which stays accurate at 10¹⁵ pulls. Updates return a new fit."""

    theta: Floats
    root: Floats  # V⁻¹ = root · root'
    log_growth: float  # log(det V / det V₀), which neither overflows nor depends on units
    at_most_one_arm: bool = False  # whether it is known to hold no data, or those of a single arm

    def with_arm(self, arm: Floats, count: int, total: float) -> Ridge:
        """After `count` pulls of one arm that paid `total`."""
        return self.with_rated_arm(arm.dot(self.root), float(arm.dot(self.theta)), count, total)

    def with_rated_arm(self, z: Floats, mean: float, count: int, total: float) -> Ridge:
        """The same, given the arm's z = root'·x and its estimate ⟨x, θ̂⟩."""
        root, direction, growth = updated_root(self.root, z, count)
        surprise = total - count * mean
        theta = self.theta + surprise / growth * direction
        had_no_data = self.log_growth == 0
        return Ridge(theta, root, self.log_growth + math.log(growth), had_no_data)

    def estimate(self, arms: Floats, noise: float, radius: float, shows: Shown = "bounds") -> Estimate:
        return Estimate(arms, self.theta, self.root, noise, radius, shows)
