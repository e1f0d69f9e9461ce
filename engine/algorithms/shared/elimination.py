"""The stages that elimination algorithms share: design, pull, estimate, eliminate, commit."""

import math

import numpy as np

from ...common.arrays import Floats, Ints, Mask, highest, lowest
from ...common.formatting import number
from ...common.rounding import exact_sum, round_up
from ...estimation.least_squares import least_squares
from ...problem.bandit import Bandit, Batch
from ...problem.problem import horizon_in_formulas
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.readings import Active, Gauge, PerArm, Phase, Scalar
from ...steps.step import Reading, Step, Steps
from .ties import pick_best

ESTIMATES_TO_COME = (PerArm(quantities.GAP), PerArm(quantities.GAP_ERROR))


def log_horizon(bandit: Bandit) -> float:
    return math.log(horizon_in_formulas(bandit.horizon))


def span_dimension(bandit: Bandit) -> int:
    """The d of the formulas: the rank of all the arms, also after some are dropped."""
    return max(bandit.arm_set.rank, 1)


def undecided(bandit: Bandit, active: Mask) -> bool:
    """Whether rounds remain and the active arms differ. No data can choose between copies of one arm."""
    arms = bandit.arms.compress(active, axis=0)
    return bandit.remaining > 0 and bool(np.count_nonzero(arms != arms[0]))


def plan_design(bandit: Bandit, active: Mask, rate: float, label: str) -> Steps[Ints]:
    """⌈2·rate·π⌉ pulls of each arm, where π is the D-optimal design on the active arms."""
    design = bandit.arm_set.design(active, bandit.rng)
    counts = round_up(2 * rate * design.weights)
    skipped = active & (counts == 0)
    inputs = {"variance": design.variances, "rank": design.rank}
    yield Step(
        "design",
        "To measure every direction evenly, the design π spreads {size:pull} over {used:arms}"
        + (", and none over {skipped:arms}." if skipped.any() else "."),
        Phase(label),
        Active(active),
        PerArm(quantities.DESIGN, np.where(active, design.weights, np.nan), inputs),
        size=exact_sum(counts),
        used=counts,
        skipped=skipped,
    )
    return counts


def pull(bandit: Bandit, counts: Ints) -> Steps[Batch]:
    start, planned = bandit.t, exact_sum(counts)
    batch = bandit.pull(counts)
    yield Step(
        "pull",
        "Batch {batch} pulls {used:arms}, {size:pull} in all. "
        + (
            "The plan had {planned}, so it was scaled down to end at the horizon."
            if bandit.t - start < planned
            else "Their rewards arrive only now that the batch is over."
        ),
        batch=bandit.batches,
        used=batch.counts,
        size=bandit.t - start,
        planned=planned,
    )
    return batch


def estimate(
    bandit: Bandit, active: Mask, batch: Batch | None, radius: float | None = None
) -> Steps[tuple[Estimate, int]]:
    """Least squares on one batch, or on all data if `batch` is None. Returns the fit and its leader."""
    fit = least_squares(bandit, batch)
    fit.radius = radius or fit.radius
    leader = fit.draw_leader(active, bandit.rng)
    yield Step(
        "estimate",
        "Least squares on {data} rates {leader:arm} best, at {mean} a pull.",
        fit,
        data="this batch's rewards" if batch else "all rewards so far",
        leader=leader,
        mean=float(fit.arms[leader] @ fit.theta),
    )
    return fit, leader


def design_margin(bandit: Bandit, rate: float, planned_log_t: float | None = None) -> Scalar:
    """2ε = 2σ·√(d·log(K·T²) / rate), for a design pulled at this rate."""
    d, log_t = span_dimension(bandit), planned_log_t or log_horizon(bandit)
    margin = 2 * bandit.noise * math.sqrt(d * (math.log(bandit.n_arms) + 2 * log_t) / rate)
    sizes = {"d": d, "K": bandit.n_arms, "T": horizon_in_formulas(bandit.horizon), "log_T": log_t}
    quantity = quantities.for_a_planned_horizon(quantities.MARGIN) if planned_log_t else quantities.MARGIN
    return Scalar(quantity, margin, {"noise": bandit.noise, "rate": rate, **sizes})


def eliminate(means: Floats, active: Mask, margin: Scalar, *readings: Reading) -> Steps[Mask]:
    """Keep the active arms whose estimate is within the margin of the best."""
    top, bottom = highest(means[active]), lowest(means[active])
    test = Gauge(quantities.LARGEST_GAP, top - bottom, margin, "<=", inputs={"top": top, "mean": bottom})
    kept = active if test.holds else active & (top - means <= margin.value)
    yield Step(
        "eliminate",
        "The largest estimated gap is within the margin, {test}, so noise could explain it and no arm goes."
        if test.holds
        else "Out: {dropped:arms}, trailing the leader by more than the margin {margin}. Still in: {kept:arms}.",
        test,
        Active(kept, "" if test.holds else f"est. gap > {number(margin.value)}"),
        *readings,
        test=test,
        margin=margin,
        dropped=active & ~kept,
        kept=kept,
    )
    return kept


def commit(bandit: Bandit, arm: int) -> Steps[None]:
    """Play one arm for all the rounds that remain."""
    if bandit.remaining:
        rounds, _ = bandit.pull_arm(arm, bandit.remaining)
        yield Step(
            "commit",
            "Exploring is over. Batch {batch} plays {arm:arm} for the remaining {rounds:round}.",
            Phase("commit"),
            Active(np.arange(bandit.n_arms) == arm, "not the leader"),
            batch=bandit.batches,
            arm=arm,
            rounds=rounds,
        )


def averages(bandit: Bandit) -> tuple[Floats, PerArm]:
    """Each arm's own average, NaN if it has none, and that as a column."""
    pulls, sums = bandit.pulls, bandit.sums
    means = sums / np.where(pulls, pulls, np.nan)
    return means, PerArm(quantities.AVERAGE, means, {"total": sums, "n": pulls})


def commit_to_the_best(bandit: Bandit, means: Floats, active: Mask) -> Steps[None]:
    measured = active & ~np.isnan(means)
    return commit(bandit, pick_best(bandit, np.where(measured, means, -1e300)))
