"""The D-optimal design: the π that makes the largest variance ‖x‖² under H(π)⁻¹ least."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..common.arrays import Floats, frozen, squared_norms
from ..common.errors import BanditscopeError
from .conditioning import spanning_rows, whitener
from .line_up import line_up

Solver = Literal["fast", "cvxpy"]

TOLERANCE = 1e-3
STEPS_BETWEEN_REFRESHES = 500
MOST_REFRESHES = 200
LARGE = 3e7  # arms × rank². From here on, single steps take longer than SciPy takes to load.


@dataclass(frozen=True)
class Design:
    """Each arm's share π of the pulls, and the variance that this leaves it with."""

    weights: Floats
    variances: Floats
    rank: int
    solver: Solver
    splits_twins: bool = False  # if so, its mirror image would do as well: see `line_up.py`

    @property
    def max_variance(self) -> float:
        return float(self.variances.max())

    @property
    def gap(self) -> float:
        """The certificate. No design has a largest variance below the rank (Kiefer and Wolfowitz)."""
        return max(self.max_variance / self.rank - 1, 0.0) if self.rank else 0.0


def optimal_design(arms: Floats, solver: Solver = "fast", lots: np.random.Generator | None = None) -> Design:
    line = line_up(arms, lots)
    whitened = line.whitened
    rank = whitened.shape[1]

    def certified(weights: Floats | None, by: Solver) -> Design | None:
        if weights is None:
            return None
        variances = squared_norms(whitened @ whitener(whitened, weights))
        design = Design(
            frozen(line.restored(weights)), frozen(line.restored(variances)), rank, by, line.splits_twins(weights)
        )
        return design if design.gap <= TOLERANCE else None

    if (solver == "fast" or not rank) and (design := certified(wolfe_atwood(whitened), "fast")):
        return design
    from .cvxpy_forms import design_by_cvxpy

    if design := certified(design_by_cvxpy(whitened), "cvxpy"):
        return design
    raise BanditscopeError(f"No solver could certify a D-optimal design of these {len(arms):,} arms.")


def wolfe_atwood(arms: Floats) -> Floats | None:
    """Frank-Wolfe with away steps. Unused arms get exactly 0, since any weight rounds up to a pull."""
    count, rank = arms.shape
    if not rank:
        return np.eye(1, count)[0]
    weights = _start(arms)
    # Equal variances go to the earlier arm, whichever way rounding falls.
    preference = 1e-9 * np.arange(count) / count
    good_enough = rank * (1 + 0.999 * TOLERANCE)

    for _ in range(MOST_REFRESHES):
        arms = arms @ whitener(arms, weights)
        inverse, variances = np.eye(rank), squared_norms(arms) - preference
        if variances.max() <= good_enough:
            return weights / weights.sum()
        for _ in range(STEPS_BETWEEN_REFRESHES):
            arm = variances.argmax()
            variance = variances.item(arm)
            if variance <= good_enough:
                break
            supported = np.where(weights, variances, np.inf)
            weakest = supported.argmin()
            if rank - supported.item(weakest) > variance - rank:
                arm, variance = weakest, supported.item(weakest)
            emptying = -weights.item(arm) / (1 - weights.item(arm))
            step = max((variance - rank) / (rank * (variance - 1)), emptying) if variance > 1 else emptying

            weights *= 1 - step
            weights[arm] = 0.0 if step == emptying else weights.item(arm) + step
            direction = inverse.dot(arms[arm])
            gain = step / (1 - step + step * variance)
            inverse -= direction[:, None].dot(gain * direction[None])
            inverse /= 1 - step
            variances -= gain * arms.dot(direction) ** 2
            variances /= 1 - step
    return None


def _start(arms: Floats) -> Floats:
    """Equal weights on a spanning set. In a large problem, all weights are then moved at once for a while."""
    count, rank = arms.shape
    weights = np.zeros(count)
    weights[spanning_rows(arms)] = 1 / rank
    if count * rank**2 < LARGE:
        return weights
    nearly_optimal = _quasi_newton(arms)
    # Some optimal design needs only half as many arms as this (Carathéodory). Past it, single steps find a leaner one.
    return nearly_optimal if rank <= np.count_nonzero(nearly_optimal) <= rank * (rank + 1) else weights


def _quasi_newton(arms: Floats) -> Floats:
    """Minimise Σ w − log det H(w) over w ≥ 0. Its gradient is 1 − each arm's variance, and its minimum is rank·π."""
    from scipy.optimize import Bounds, minimize

    count, rank = arms.shape

    def cost_and_gradient(weights: Floats) -> tuple[float, Floats]:
        rows = np.sqrt(weights[weights > 0, None]) * arms[weights > 0]
        sizes, directions = np.linalg.eigh(rows.T @ rows)
        sizes = np.maximum(sizes, 1e-12)  # a trial step may leave a direction unmeasured
        return weights.sum() - np.log(sizes).sum(), 1 - squared_norms(arms @ (directions / np.sqrt(sizes)))

    options = {"gtol": TOLERANCE / 4, "ftol": 0, "maxfun": 300}
    even = np.full(count, rank / count)
    weights = minimize(cost_and_gradient, even, jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options).x
    return weights / weights.sum()
