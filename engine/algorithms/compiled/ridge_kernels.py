"""Ridge regression a round at a time, in place: the compiled counterpart of `Ridge`."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, squared_norms
from ...estimation.ridge import Ridge
from ...optimize.rank_one import shrinkage
from .compiler import kernel
from .vectors import add_to, combine_rows, dot, largest

kernel(shrinkage)

LARGE_GROWTH = 2  # of det V in one pull. After more, lowering a variance would leave mostly rounding.
NO_ARMS = (np.zeros(0), np.zeros(0), np.zeros(0))


class RunningFit(NamedTuple):
    """A `Ridge` that is updated in place, with each arm's estimate and variance."""

    theta: Floats
    factor: Floats  # V⁻¹ = factor' · factor. It is the root transposed, so that the loops below run along rows.
    log_growth: Floats  # one number. A logarithm a round is dear, so only algorithms that need it keep it up.
    means: Floats  # ⟨x, θ̂⟩ for each arm
    variances: Floats  # x'V⁻¹x for each arm
    scores: Floats  # room for whatever the algorithm ranks the arms by
    whitened: Floats  # room for z = factor · x
    direction: Floats  # room for V⁻¹x

    @classmethod
    def of(cls, fit: Ridge, n_arms: int) -> RunningFit:
        """With no arm rated yet."""
        d = len(fit.theta)
        by_arm = (np.zeros(n_arms), np.zeros(n_arms), np.zeros(n_arms)) if n_arms else NO_ARMS
        return cls(fit.theta.copy(), fit.root.T.copy(), np.array([fit.log_growth]), *by_arm, np.zeros(d), np.zeros(d))

    @classmethod
    def rating(cls, fit: Ridge, arms: Floats) -> RunningFit:
        running = cls.of(fit, len(arms))
        running.means[:] = arms.dot(fit.theta)
        running.variances[:] = squared_norms(arms.dot(fit.root))
        return running

    def snapshot(self) -> Ridge:
        return Ridge(self.theta.copy(), self.factor.T.copy(), self.log_growth.item())


@kernel
def rate_arms(fit: RunningFit, arms: Floats) -> None:
    """For each arm x, fill in the mean ⟨x, θ̂⟩ and the variance ‖factor · x‖²."""
    factor, d = fit.factor, len(fit.factor)
    # Two arms, x and y, against four rows at a time: short loops cost more to start than to run.
    for first in range(0, len(arms), 2):
        second = min(first + 1, len(arms) - 1)
        x, y = arms[first], arms[second]
        x_variance = y_variance = 0.0
        for row in range(0, d - 3, 4):
            a, b, c, e = factor[row], factor[row + 1], factor[row + 2], factor[row + 3]
            ax = bx = cx = ex = ay = by = cy = ey = 0.0  # the eight inner products
            for i in range(d):
                ax, bx, cx, ex = ax + a[i] * x[i], bx + b[i] * x[i], cx + c[i] * x[i], ex + e[i] * x[i]
                ay, by, cy, ey = ay + a[i] * y[i], by + b[i] * y[i], cy + c[i] * y[i], ey + e[i] * y[i]
            x_variance += ax**2 + bx**2 + cx**2 + ex**2
            y_variance += ay**2 + by**2 + cy**2 + ey**2
        for row in range(d - d % 4, d):  # the rows left over
            x_variance += dot(factor[row], x) ** 2
            y_variance += dot(factor[row], y) ** 2
        fit.means[first], fit.variances[first] = dot(fit.theta, x), x_variance
        fit.means[second], fit.variances[second] = dot(fit.theta, y), y_variance


@kernel
def solve(fit: RunningFit, x: Floats) -> float:
    """Leave V⁻¹x in `direction`, and return x'V⁻¹x."""
    for i in range(len(x)):
        fit.whitened[i] = dot(fit.factor[i], x)
    combine_rows(fit.direction, fit.whitened, fit.factor)
    return dot(fit.whitened, fit.whitened)


@kernel
def absorb(fit: RunningFit, x: Floats, total: float, count: float) -> tuple[float, float]:
    """V gains count·xx', and θ̂ moves along V⁻¹x. Returns the growth of det V, and how far θ̂ moved."""
    growth = 1 + count * solve(fit, x)
    move = (total - count * dot(fit.theta, x)) / growth
    add_to(fit.theta, move, fit.direction)
    shrink = shrinkage(count, growth)
    for i in range(len(x)):
        add_to(fit.factor[i], -shrink * fit.whitened[i], fit.direction)
    return growth, move


@kernel
def absorb_fixed(fit: RunningFit, arms: Floats, arm: int, reward: float) -> float:
    """As `absorb`, and keep the ratings of unchanging arms up to date, at d steps an arm and not d².

    Returns the growth of det V.
    """
    growth, move = absorb(fit, arms[arm], reward, 1.0)
    if growth > LARGE_GROWTH:
        rate_arms(fit, arms)
        return growth
    for other in range(len(arms)):
        overlap = dot(arms[other], fit.direction)
        fit.means[other] += move * overlap
        fit.variances[other] = variance_after(fit.variances[other], overlap, growth)
    return growth


@kernel
def variance_after(variance: float, overlap: float, growth: float) -> float:
    """That of an arm y after a pull of x, where their overlap was y'V⁻¹x."""
    return max(variance - overlap**2 / growth, 0.0)


@kernel
def most_gap_variance(one: float, other: float) -> float:
    """‖x − y‖² ≤ 2·(‖x‖² + ‖y‖²), which needs only the two arms' own variances."""
    return 2 * (one + other)


@kernel
def lift_means(fit: RunningFit) -> None:
    """Make the scores the means, lifted clear of 0, where rounding would break a tie between arms with no data."""
    for arm in range(len(fit.means)):
        fit.scores[arm] = abs(fit.means[arm])
    lift = 2 * largest(fit.scores)
    for arm in range(len(fit.means)):
        fit.scores[arm] = fit.means[arm] + lift
