"""The allocation programme: the cheapest pulls, per unit of log T, that rule out every worse arm.

    c* = min Σ w_x Δ_x   subject to   ‖x‖² under H(w)⁻¹ ≤ Δ_x² / 2 for each x with Δ_x > 0.

The best arm costs nothing, so its weight is unbounded, and in that limit it is simply projected out.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints, squared_norms
from ..common.errors import BanditscopeError
from .conditioning import beyond_best, whitener
from .design import Solver
from .interior_point import interior_point
from .one_direction import along_one_direction
from .standard_form import Bounds, Method, bounds
from .working_set import on_working_set

TOLERANCE = 1e-6
MOST_ARMS_AT_ONCE = 120


@dataclass(frozen=True)
class Allocation:
    """The cheapest pulls per unit of log T, their cost c*, and the proof that nothing is cheaper."""

    weights: Floats  # infinite for the best arms
    c_star: float  # the cost of `weights`, which are feasible
    lower_bound: float  # no feasible weights cost less
    multipliers: Floats  # with the weights, these give `lower_bound`
    solver: Solver

    @property
    def gap(self) -> float:
        """The certificate: how far above the true c* this answer can be, as a ratio."""
        return max(self.c_star / self.lower_bound - 1, 0.0) if self.lower_bound else 0.0

    @property
    def best_arms(self) -> Ints:
        return np.flatnonzero(np.isinf(self.weights))


def optimal_allocation(arms: Floats, gaps: Floats, noise: float = 1.0, solver: Solver = "fast") -> Allocation:
    """Any gaps will do, estimated ones too, so long as the best arms have exactly 0."""
    is_best = gaps == 0
    weights, multipliers = np.where(is_best, np.inf, 0.0), np.zeros(len(arms))
    worse = np.flatnonzero(gaps)
    reaching, projected = beyond_best(arms[is_best], arms[worse])
    if not len(reaching):
        return Allocation(weights, 0.0, 0.0, multipliers, solver)

    worse = worse[reaching]
    gaps = gaps[worse]
    sources = projected / np.sqrt(gaps)[:, None]
    targets = projected * (np.sqrt(2) / gaps)[:, None]
    for name, method in _methods(solver, directions=sources.shape[1]):
        if answer := _certified(method, sources, targets):
            spending, multipliers[worse], found = answer
            weights[worse] = noise**2 * found.loads.max() * spending / gaps
            return Allocation(weights, noise**2 * found.upper, noise**2 * found.lower, multipliers, name)
    raise BanditscopeError(
        f"No solver could certify the allocation for these {len(arms):,} arms, "
        f"whose gaps run from {gaps.min():.3g} to {gaps.max():.3g}."
    )


def _methods(first: Solver, directions: int) -> Iterator[tuple[Solver, Method]]:
    if first == "fast":
        if directions == 1:
            yield "fast", along_one_direction
        yield "fast", interior_point
    from .cvxpy_forms import allocation_by_cvxpy

    yield "cvxpy", allocation_by_cvxpy


def _certified(method: Method, sources: Floats, targets: Floats) -> tuple[Floats, Floats, Bounds] | None:
    aim = TOLERANCE / 2  # the other half is left for pruning
    try:
        with np.errstate(all="ignore"):  # a breakdown fails the certificate, which is warning enough
            large = len(sources) > MOST_ARMS_AT_ONCE
            answer = on_working_set(method, sources, targets, aim) if large else method(sources, targets, aim)
            return answer and _pruned(sources, targets, *answer)
    except np.linalg.LinAlgError:
        return None


def _pruned(
    sources: Floats, targets: Floats, spending: Floats, multipliers: Floats
) -> tuple[Floats, Floats, Bounds] | None:
    """Interior weights are never exactly 0, and each would be rounded up to a pull. Drop the idle ones."""
    leverages = spending * squared_norms(sources.dot(whitener(sources, spending)))
    order = leverages.argsort()
    running_total = leverages[order].cumsum()
    for allowance in (1e-4, 1e-5, 1e-6, 1e-7, 0.0):
        pruned = spending.copy()
        pruned[order[running_total <= allowance]] = 0.0
        found = bounds(sources, targets, pruned, multipliers)
        if found.within(TOLERANCE):
            return pruned, multipliers, found
    return None
