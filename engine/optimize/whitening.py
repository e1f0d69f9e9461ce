"""Standard coordinates: those in which the D-optimal design's matrix H(π) is I/d, and no arm is longer than 1.

An invertible change of the features leaves them as they are, up to a rotation. So a ridge penalty or a bound on θ
that is stated there depends on no unit. Another way to say it: lengths of θ are taken under M = d·H(π).
A rough π will do, so M is then scaled up by the few per cent that its longest arm needs.
"""

import math
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, highest, squared_norms
from .conditioning import spanning_rows

ROUGH = 1.05  # the largest variance may be this many times the rank
MOST_STEPS = 200
ARMS_AT_ONCE = 2000  # contexts can have millions, and so many stay in the cache


class Whitening(NamedTuple):
    """The change to standard coordinates, whose number is the rank of the arms."""

    of_arms: Floats  # d × rank: an arm x becomes x @ of_arms
    of_theta: Floats  # d × rank: θ becomes θ @ of_theta, so that every ⟨x, θ⟩ stays as it is

    def covering(self, arms: Floats) -> Whitening:
        """Rescaled so that the longest of these arms has length 1."""
        blocks = (arms[start : start + ARMS_AT_ONCE] for start in range(0, len(arms), ARMS_AT_ONCE))
        longest = math.sqrt(max(highest(squared_norms(block.dot(self.of_arms))) for block in blocks)) or 1.0
        return Whitening(self.of_arms / longest, self.of_theta * longest)


def whitening_of(arms: Floats, basis: Floats) -> Whitening:
    """`basis` is the arms' `span_basis`."""
    dimension, rank = basis.shape
    if not rank:
        return Whitening(basis, basis)
    pivots = np.sort(spanning_rows(arms.dot(basis)))

    # Take these arms as the axes. If no arm is then longer than 1, an even split over them is the optimal design.
    axes = arms[pivots]
    inverse = np.linalg.inv(axes) if rank == dimension else basis.dot(np.linalg.inv(axes.dot(basis)))
    rebased = arms.dot(inverse)
    if highest(squared_norms(rebased)) <= 1 + 1e-9:
        return Whitening(inverse, axes.T)

    weights = rough_design(rebased)
    # Whitening from the pivots' axes, so that not even the rotation depends on the features.
    of_arms = inverse.dot(np.linalg.inv(np.linalg.cholesky((rebased.T * weights).dot(rebased))).T)
    of_theta = (arms.T * weights).dot(arms.dot(of_arms))  # H(π) @ of_arms
    return Whitening(of_arms, of_theta).covering(arms)


def rough_design(arms: Floats) -> Floats:
    """From an even split, π ← π·g/d, where g is an arm's variance. No step has a tie to break. The arms must span."""
    count, rank = arms.shape
    weights = np.full(count, 1 / count)
    for _ in range(MOST_STEPS):
        variances = np.vecdot(arms.dot(np.linalg.inv((arms.T * weights).dot(arms))), arms)
        if highest(variances) <= ROUGH * rank:
            break
        weights *= variances / rank
    return weights
