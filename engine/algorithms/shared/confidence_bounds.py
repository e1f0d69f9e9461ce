"""Elimination by confidence bounds: an arm goes when its upper bound is below another's lower bound."""

import numpy as np

from ...common.arrays import Mask
from ...steps.estimate import Estimate
from ...steps.quantity import Quantity
from ...steps.readings import Gauge, Scalar


def compare_bounds(fit: Estimate, active: Mask) -> tuple[Gauge, Mask]:
    """The lowest upper bound of the active arms against their best lower bound, and the arms that stay."""
    means, widths = fit.means, fit.radius * np.sqrt(fit.variances)
    lower, upper = means - widths, means + widths
    safest = np.where(active, lower, -np.inf).argmax()
    weakest = np.where(active, upper, np.inf).argmin()
    floor = Scalar(BEST_LOWER, lower.item(safest), {"mean": means[safest], "width": widths[safest]})
    inputs = {"mean": means[weakest], "width": widths[weakest]}
    test = Gauge(LOWEST_UPPER, upper.item(weakest), floor, inputs=inputs)
    return test, active if test.holds else active & (upper >= floor.value)


BOUNDS_SOURCE = "Spectral Bandits for Smooth Graph Functions (Valko, Munos, Kveton and Kocák, 2014)"
LOWEST_UPPER = Quantity(
    "lowest",
    "least upper",
    "elimination test",
    "The lowest upper bound among the survivors. An arm goes when even that is below the best lower bound.",
    "{mean} + {width}",
    BOUNDS_SOURCE,
    verdicts=("all stay", "arms go"),
)
BEST_LOWER = Quantity(
    "best-lower",
    "best lower",
    "best lower bound",
    "Some survivor pays at least this much, unless its confidence bound has failed.",
    "{mean} − {width}",
    BOUNDS_SOURCE,
)
