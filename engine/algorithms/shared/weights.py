"""The weights w of the allocation programme, at estimated gaps."""

import numpy as np

from ...common.arrays import Floats, Mask, highest
from ...optimize import optimal_allocation
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.readings import PerArm

LEAST_GAP = 1e-6  # in units of the noise


def floored_gaps(gaps: Floats, is_best: Mask, noise: float) -> Floats:
    """An estimated tie is unresolved, not free. So only a leader and its copies have the gap 0."""
    return np.where(is_best, 0.0, np.maximum(gaps, max(LEAST_GAP * noise, 1e-9 * highest(gaps))))


def growth_between_solves(dimension: int) -> float:
    """Of det V: a tenth for each direction beside the leader's, so that the number of solves hardly depends on d."""
    return 1.1 ** max(dimension - 1, 1)


def allocation_weights(bandit: Bandit, gaps: Floats, leader: int) -> tuple[Floats, float, PerArm]:
    """w at estimated gaps, its cost, and its column."""
    copies = bandit.arm_set.copies_of(leader)
    gaps = floored_gaps(gaps, copies, bandit.noise)
    allocation = optimal_allocation(bandit.arms, gaps, bandit.noise)
    weights = np.where(copies, 0.0, allocation.weights)
    inputs = {"gap": gaps, "multiplier": allocation.multipliers, "noise": bandit.noise}
    weights[leader] = np.inf
    return weights, allocation.c_star, PerArm(quantities.WEIGHT, weights, inputs)
