"""From a data table to a bandit: least squares gives theta, and its residuals give the noise."""

import math
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...optimize.conditioning import span_basis


class Observations(NamedTuple):
    """The rows that have an outcome."""

    features: Floats
    means: Floats
    trials: Floats  # that each mean rests on


class Fit(NamedTuple):
    """The linear model of an outcome column."""

    theta: Floats
    noise: float | None  # of one trial. None if the rows leave no degree of freedom to measure it with.
    rank: int


def fit_outcome(seen: Observations) -> Fit:
    """θ minimises Σ n·(y − ⟨x, θ⟩)², since the mean y of n trials has the variance σ²/n."""
    basis, roots = span_basis(seen.features), np.sqrt(seen.trials)
    theta = basis @ np.linalg.lstsq(roots[:, None] * (seen.features @ basis), roots * seen.means)[0]
    rank = basis.shape[1]
    spare, residuals = len(roots) - rank, roots * (seen.means - seen.features @ theta)
    return Fit(theta, math.sqrt(residuals @ residuals / spare) if spare else None, rank)
