"""The linear eliminator. Phase j has 2^j rounds, and starts afresh from V = λI:

    plan     in each round take the active arm with the largest ‖x‖ under V⁻¹, and add its xx' to V
    pull     the plan as one batch, and fit the ridge estimate θ̂ on that batch alone
    keep     the arms whose ⟨x, θ̂⟩ + r·‖x‖ reaches the largest ⟨y, θ̂⟩ − r·‖y‖

The radius is r = 2σ·√(14·log(2K·log₂T / δ)) + √λ·S, with δ = 1/T.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...common import limits
from ...common.arrays import Floats, Ints, Mask
from ...common.schema import NonNegative, Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, Prior, prior_for
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.quantity import Quantity
from ...steps.readings import Active, Gauge, Phase, Scalar
from ...steps.step import Step, Steps
from ..about import About
from ..compiled.compiler import compiled
from ..compiled.ridge_kernels import LARGE_GROWTH, RunningFit, absorb, rate_arms, variance_after
from ..compiled.vectors import combine_rows, least_known
from ..shared import elimination
from ..shared.confidence_bounds import LOWEST_UPPER, compare_bounds
from ..shared.radii import given_radius, radius_inputs


@dataclass(frozen=True)
class LinearEliminator:
    """Elimination whose batches are planned greedily, with no design to solve for."""

    about: ClassVar[About]

    radius: NonNegative | None = parameter(None, "The radius, at unit noise. Unset: the paper's.")
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior = prior_for(bandit, self.lambda_)
        radius = self._radius(bandit, prior)
        active = np.ones(bandit.n_arms, bool)
        no_data = prior.no_data
        length = 1
        while elimination.undecided(bandit, active):
            counts = yield from _plan(bandit, active, no_data, min(length, bandit.remaining))
            batch = yield from elimination.pull(bandit, counts)
            fit = RunningFit.of(no_data, 0)
            compiled(_absorb_batch)(fit, bandit.arms, batch.counts, batch.sums)
            active = yield from _eliminate(
                fit.snapshot().estimate(bandit.arms, bandit.noise, radius.value), active, radius
            )
            length *= 2
        yield from elimination.commit(bandit, int(active.argmax()))

    def _radius(self, bandit: Bandit, prior: Prior) -> Scalar:
        if self.radius is not None:
            return given_radius(quantities.GIVEN_RADIUS, bandit, self.radius)
        spread = 2 * math.sqrt(14 * math.log(2 * bandit.n_arms * bandit.horizon * max(math.log2(bandit.horizon), 1)))
        return Scalar(RADIUS, bandit.noise * spread + prior.bias, radius_inputs(bandit, prior))


def _plan(bandit: Bandit, active: Mask, no_data: Ridge, rounds: int) -> Steps[Ints]:
    survivors = active.nonzero()[0]
    bandit.rng.shuffle(survivors)  # ties go to the first, so shuffle once a phase
    arms = bandit.arms.take(survivors, axis=0)
    fit = RunningFit.rating(no_data, arms)
    planned = np.zeros(len(survivors), np.int64)
    stride = 16 * bandit.block_length  # compiled code cannot answer Ctrl-C
    for done in range(0, rounds, stride):
        compiled(_plan_least_known)(fit, arms, arms.T.copy(), planned, min(stride, rounds - done))
    counts = np.zeros(bandit.n_arms, np.int64)
    counts[survivors] = planned
    say = "Starting afresh and always taking the least known survivor, the plan gives {rounds:pull} to {used:arms}."
    yield Step("plan", say, Phase("eliminate"), Active(active), rounds=rounds, used=counts)
    return counts


def _plan_least_known(fit: RunningFit, arms: Floats, by_feature: Floats, counts: Ints, rounds: int) -> None:
    """Only variances matter here. With a row for each feature, those of all arms are updated at once."""
    overlaps, variances = fit.scores, fit.variances
    for _ in range(rounds):
        arm = least_known(variances, 0.0)
        counts[arm] += 1
        growth, _ = absorb(fit, arms[arm], 0.0, 1.0)  # V needs no reward
        if growth > LARGE_GROWTH:
            rate_arms(fit, arms)
            continue
        combine_rows(overlaps, fit.direction, by_feature)
        for other in range(len(arms)):
            variances[other] = variance_after(variances[other], overlaps[other], growth)


def _absorb_batch(fit: RunningFit, arms: Floats, counts: Ints, sums: Floats) -> None:
    """Arm by arm, since V⁻¹·Σ x·reward would be mostly rounding where λ is tiny."""
    for arm in range(len(arms)):
        if counts[arm]:
            absorb(fit, arms[arm], sums[arm], float(counts[arm]))


def _eliminate(fit: Estimate, active: Mask, radius: Scalar) -> Steps[Mask]:
    test, kept = compare_bounds(fit, active)
    say = (
        "Every survivor's upper bound reaches the best lower bound, {test}, so no arm goes."
        if test.holds
        else "Out: {dropped:arms}, whose upper bound is below the best lower bound: {test}."
    )
    yield Step(
        "eliminate", say, fit, test, radius, Active(kept, "upper < best lower"), test=test, dropped=active & ~kept
    )
    return kept


# What the screen and the manual say about it.

SOURCE = "Spectral Bandits for Smooth Graph Functions (Valko, Munos, Kveton and Kocák, 2014)"
RADIUS = Quantity(
    "radius",
    "radius",
    "confidence radius",
    "Valid because a phase's arms are chosen without its rewards. Its constant is a cautious one.",
    "2·{noise}·√(14·log(2·{K}·{T}·max(log({T})/log(2), 1))) + √({ridge})·{S}",
    SOURCE,
)

LinearEliminator.about = About(
    name="linear-eliminator",
    title="LinElim",
    idea="The linear eliminator doubles its phases, always pulls the least known survivor, and drops clear losers.",
    listing={
        "plan": "each round, plan the least known arm",
        "pull": "pull the batch",
        "eliminate": "fit on it; drop if upper < best lower",
        "commit": "one arm left: play it to the end",
    },
    source=f"{SOURCE}.",
    guarantee="Regret Õ(√(dT)) with probability 1 − δ, in log₂ T batches.",
    weakness="Up to about T = 10⁵, and later with much noise. The paper's radius is over 35σ, so until then it "
    "drops almost nothing, and loses as much as an even split.",
    departures=(
        "δ = 1/T: with at most that chance it drops the best arm. S is the exact length of θ.",
        "Once one arm is left, the remaining phases are played as one batch.",
    ),
    regret_bound="Õ(√(dT))",
    batch_bound="log₂ T",
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(Gauge(LOWEST_UPPER, note="tested after each batch"),),
)
