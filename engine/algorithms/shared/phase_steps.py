"""The two kinds of phase that AP-UCB combines: one ended by the trace, one by the determinant."""

import math

import numpy as np

from ...common.arrays import Floats
from ...estimation.prior import Prior
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ...steps.readings import Directions, Gauge, Later, Phase, Scalar
from ...steps.step import Reading, Step, Steps
from . import phase_quantities
from .phase_plans import Plan, new_plan
from .radii import given_radius, radius_inputs

HISTORY_POINTS = 60


def tight_radius(bandit: Bandit, prior: Prior, alpha: float | None) -> Scalar:
    """α as given, or by Theorem 4.1: 2σ·√(log(2KT/δ)) + √λ·S, with δ = 1/T."""
    if alpha is not None:
        return given_radius(phase_quantities.GIVEN_TIGHT_RADIUS, bandit, alpha)
    spread = 2 * math.sqrt(math.log(2 * bandit.n_arms * bandit.horizon**2))
    return Scalar(phase_quantities.TIGHT_RADIUS, bandit.noise * spread + prior.bias, radius_inputs(bandit, prior))


def plan_by_trace(
    bandit: Bandit, fit: Ridge, radius: Scalar, prior: Prior, factor: float, reach: int, *readings: Reading
) -> Steps[Plan]:
    """Choose by `fit` until trace(old⁻¹·new) passes A·d, where new = λI + Σ xx' over the plan."""
    start = prior.trace_under(fit)
    plan = new_plan(bandit, fit, radius.value, reach)
    plan.extend_to_variance(factor * prior.dimension - start)
    if not _is_wanted(bandit, plan):
        return plan

    limit = Scalar(phase_quantities.TRACE_LIMIT, factor * prior.dimension, {"A": factor, "d": prior.dimension})
    inputs = {"start": start, "added": plan.measure}
    trace = Gauge(phase_quantities.TRACE, start + plan.measure, limit, "<=", _history(plan, start), inputs)
    yield Step(
        "plan",
        "With the tight radius {radius} and no new rewards, "
        + (
            "the plan covers all {rounds:round} in reach, and the trace stays within A·d: {trace}."
            if trace.holds
            else "the plan runs {rounds:round} before the trace passes A·d: {trace}."
        ),
        trace,
        Later(Directions.key, lambda: Directions(fit.root, prior.rows, plan.rows())),
        radius,
        *plan.shown(),
        *readings,
        radius=radius,
        rounds=plan.length,
        trace=trace,
    )
    return plan


def plan_by_growth(bandit: Bandit, fit: Ridge, radius: Scalar, factor: float, label: str) -> Steps[Plan]:
    """Choose by `fit` until the determinant of all data has grown by `factor`."""
    plan = new_plan(bandit, fit, radius.value, bandit.remaining)
    plan.extend_to_growth(factor)
    if not _is_wanted(bandit, plan):
        return plan

    limit = Scalar(phase_quantities.GROWTH_LIMIT, math.log(factor), {"E": factor})
    inputs = {"log_new": fit.log_growth + plan.measure, "log_old": fit.log_growth}
    growth = Gauge(phase_quantities.GROWTH, plan.measure, limit, "<=", _history(plan, 0.0), inputs)
    choices = "picks arms for {rounds:round}" if bandit.changing else "picks {arm:arm} for {rounds:round}"
    yield Step(
        "adapt",
        f"The estimate from all data, with radius {{radius}}, {choices}, "
        + (
            "up to the horizon. The determinant has not grown {factor}-fold: in logs, {growth}."
            if growth.holds
            else "until the determinant has grown {factor}-fold: in logs, {growth}."
        ),
        Phase(label),
        growth,
        radius,
        *plan.shown(),
        radius=radius,
        arm=plan.arm,
        rounds=plan.length,
        factor=factor,
        growth=growth,
    )
    return plan


def _is_wanted(bandit: Bandit, plan: Plan) -> bool:
    """Whether to make the plan's step. A bulk run on fixed arms needs just the last, for its leader."""
    return bandit.watched or (plan.length >= bandit.remaining and not bandit.changing)


def _history(plan: Plan, start: float) -> Floats:
    steps = min(plan.length, HISTORY_POINTS)
    rounds = np.rint(np.arange(steps + 1) * (plan.length / max(steps, 1)))
    return start + plan.measures_after(rounds.astype(np.int64))
