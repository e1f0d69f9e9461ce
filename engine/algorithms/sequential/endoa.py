"""EndOA: the algorithm of The End of Optimism. With f(δ) = 2·(1 + 1/log T)·log(1/δ) + d·log(d·log T):

warm-up     Pull each arm of a barycentric spanner √(log T) times. Freeze the estimated means.
            Solve for w, give each arm the target w·f(1/T)/2, and set e = σ·√f(1/log T)·max ‖x‖ under H⁻¹.
success     Take turns among the arms below their target, while no estimate has drifted by more than 2e.
recovery    If one does, drop all data, and pull the largest average + σ·√(2·log T / n) from then on.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from ...common import limits
from ...common.arrays import Floats, Ints, Mask
from ...common.rounding import round_up
from ...estimation.least_squares import least_squares
from ...estimation.ridge import Ridge
from ...optimize.spanner import barycentric_spanner
from ...problem.bandit import Bandit
from ...problem.problem import horizon_in_formulas
from ...steps import quantities
from ...steps.quantity import Quantity
from ...steps.readings import Gauge, PerArm, Phase, Scalar, Withdrawn
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import PAUSE, Round, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb_fixed
from ..compiled.vectors import best_of
from ..shared import elimination
from ..shared.radii import end_of_optimism_f
from ..shared.weights import allocation_weights

WARM_UP, SUCCESS, RECOVERY = range(3)


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    fit: RunningFit
    stage: Ints  # WARM_UP, SUCCESS or RECOVERY
    cycle: Ints  # the arms, in an order of the run's own
    place_in_cycle: Ints
    targets: Floats
    frozen_means: Floats
    tolerated: Floats  # 2e
    counts: Floats
    sums: Floats
    bonus: float  # σ·√(2·log T)


@kernel
def choose(state: State, now: Round) -> int:
    fit, count = state.fit, len(state.counts)
    if state.stage[0] == RECOVERY:
        for arm in range(count):
            pulls = state.counts[arm]
            fit.scores[arm] = state.sums[arm] / pulls + state.bonus / math.sqrt(pulls) if pulls else 1e300
        return best_of(fit.scores, now.luck)
    for arm in range(count):
        if abs(fit.means[arm] - state.frozen_means[arm]) > state.tolerated[0]:
            return PAUSE
    place = state.place_in_cycle[0]
    for _ in range(count):
        place = place + 1 if place + 1 < count else 0
        arm = state.cycle[place]
        if state.counts[arm] < state.targets[arm]:
            state.place_in_cycle[0] = place
            return arm
    return PAUSE  # only the warm-up can run out: afterwards the leader's target is unbounded


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    state.counts[arm] += 1
    state.sums[arm] += reward
    if state.stage[0] == SUCCESS:
        absorb_fixed(state.fit, now.arms, arm, reward)


@dataclass(frozen=True)
class EndOa:
    """The first asymptotically optimal algorithm for linear bandits."""

    about: ClassVar[About]

    def play(self, bandit: Bandit) -> Iterator[Step]:
        stages = _Stages(bandit)
        yield from play_rounds(bandit, stages.state, choose, learn, stages.describe, stages.begin_the_next)


class _Stages:
    """What happens in Python, between the stages that the loop plays."""

    def __init__(self, bandit: Bandit) -> None:
        self.bandit = bandit
        self.log_t = elimination.log_horizon(bandit)
        self.spanner: Mask = barycentric_spanner(bandit.arms, bandit.rng)
        self.tolerated = Scalar(TOLERATED, 0.0)
        count, d = bandit.n_arms, bandit.dimension
        self.state = State(
            fit=RunningFit.of(Ridge(np.zeros(d), np.zeros((d, d)), 0.0), count),
            stage=np.array([WARM_UP]),
            cycle=bandit.rng.permutation(count),
            place_in_cycle=np.array([-1]),
            targets=np.where(self.spanner, round_up(np.array(math.sqrt(self.log_t))), 0.0),
            frozen_means=np.zeros(count),
            tolerated=np.array([0.0]),
            counts=np.zeros(count),
            sums=np.zeros(count),
            bonus=bandit.noise * math.sqrt(2 * self.log_t),
        )

    def begin_the_next(self) -> Iterator[Step]:
        yield self._plan() if self.state.stage[0] == WARM_UP else self._abandon()

    def _f(self, log_confidence: float) -> float:
        return end_of_optimism_f(log_confidence, self.log_t, elimination.span_dimension(self.bandit))

    def _plan(self) -> Step:
        bandit, state = self.bandit, self.state
        fit = least_squares(bandit)
        leader = fit.draw_leader(np.ones(bandit.n_arms, bool), bandit.rng)
        weights, _, column = allocation_weights(bandit, fit.gaps(leader), leader)
        price = self._f(self.log_t) / 2
        variance = float(fit.variances.max())
        tolerated = 2 * bandit.noise * math.sqrt(self._f(math.log(self.log_t)) * variance)
        sizes = {"T": horizon_in_formulas(bandit.horizon), "d": elimination.span_dimension(bandit)}
        self.tolerated = Scalar(TOLERATED, tolerated, {"noise": bandit.noise, "variance": variance, **sizes})

        state.stage[0] = SUCCESS
        state.targets[:] = price * weights
        state.tolerated[0] = tolerated
        state.frozen_means[:] = fit.means
        # Least squares goes on from here, with no ridge: rows of zeros stand for directions outside the span.
        state.fit.theta[:] = fit.theta
        state.fit.factor[: fit.root.shape[1]] = fit.root.T
        state.fit.means[:] = fit.means
        say = "After only {t:pull}, {leader:arm} is crowned. Each other arm's target is {price} times its weight."
        return Step("plan", say, Phase("plan"), fit, column, t=bandit.t, leader=leader, price=price)

    def _abandon(self) -> Step:
        state, drift = self.state, self._drift(self.state)
        state.stage[0] = RECOVERY
        state.counts[:] = 0
        state.sums[:] = 0
        say = "An estimate has drifted too far since the warm-up, {drift}. The plan and all data are thrown away."
        return Step("abandon", say, Phase("abandon"), drift, drift=drift)

    def _drift(self, state: State) -> Gauge:
        arm = np.abs(state.fit.means - state.frozen_means).argmax()
        now, then = state.fit.means.item(arm), state.frozen_means.item(arm)
        return Gauge(DRIFT, abs(now - then), self.tolerated, "<=", inputs={"now": now, "then": then})

    def describe(self, before: State, arms: Floats, arm: int) -> Step:
        if before.stage[0] == WARM_UP:
            say = "the warm-up pulls {arm:arm}. It takes turns among {spanner:arms}, which span all the others."
            return Step("warm-up", say, spanner=self.spanner)
        if before.stage[0] == SUCCESS:
            noise, drift = self.bandit.noise, self._drift(before)
            fit = before.fit.snapshot().estimate(arms, noise, 2 * noise, "gaps")
            why = "the crowned arm" if math.isinf(before.targets[arm]) else "still below its target"
            return Step(
                "success",
                "the drift is tolerable, {drift}, so {arm:arm}, {why}, is pulled.",
                fit,
                drift,
                drift=drift,
                why=why,
            )
        counts = np.where(before.counts > 0, before.counts, np.nan)
        means = PerArm(quantities.AVERAGE, before.sums / counts, {"total": before.sums, "n": counts})
        inputs = {"radius": before.bonus, "variance": 1 / counts}
        widths = PerArm(replace(quantities.WIDTH, source=SOURCE), before.bonus / np.sqrt(counts), inputs)
        why = "has the highest average plus width" if before.counts[arm] else "has no data yet"
        return Step("recovery", "ignoring the features, {arm:arm} {why}.", Withdrawn("fit"), means, widths, why=why)


# What the screen and the manual say about it.

SOURCE = f"{quantities.OPTIMISM_PAPER}, Algorithm 1"
DRIFT = Quantity(
    "drift",
    "drift",
    "drift since the warm-up",
    "The most that any arm's estimate has moved since the plan was made. Too much, and the plan rested on bad luck.",
    "abs({now} − {then})",
    SOURCE,
    verdicts=("keep plan", "recover"),
    inputs={
        "now": ("μ̂ now", "the estimated reward now, of the arm that has moved most"),
        "then": ("μ̂ then", "its estimated reward after the warm-up"),
    },
)
TOLERATED = Quantity(
    "tolerated",
    "2e",
    "drift that is tolerated",
    "Twice the error that the warm-up's estimates should stay within, except with chance 1/log T.",
    "2·{noise}·√((2·(1 + 1/log({T}))·log(log({T})) + {d}·log({d}·log({T})))·{variance})",
    SOURCE,
)

EndOa.about = About(
    name="endoa",
    title="EndOA",
    idea="EndOA plans the cheapest exploration after a short warm-up, and follows it unless its estimates drift.",
    listing={
        "warm-up": "pull each spanner arm √(log T) times",
        "plan": "solve for w; set each arm's target",
        "success": "cycle through arms below target",
        "abandon": "if estimates drift, drop all data",
        "recovery": "  and run UCB without features",
    },
    source=f"{SOURCE}.",
    guarantee="Asymptotically optimal: regret / log T tends to c*. It has no finite-time bound, and its variance "
    "is huge, because so short a warm-up often crowns the wrong arm.",
    weakness="Wherever a few pulls an arm cannot tell the best one. It then crowns a wrong arm, and its drift test is "
    "too lenient to notice, so those runs lose a share of T. Its warm-up grows only as √(log T).",
    departures=(
        "We follow Lattimore and Szepesvári. The E⁴ slides' runs used a variant: all arms in the warm-up, twice the "
        "targets, another drift test, and LinUCB to recover.",
        "The constant in f(δ) = 2(1 + 1/log T)·log(1/δ) + c·d·log(d·log T) is taken as c = 1.",
        "The recovery phase's bonus, √(2·log T / n), is our choice.",
        "Warm-up pulls count towards the targets. Estimated gaps are floored as in `e4`.",
    ),
    regret_bound="c*·log T in the limit",
    batch_bound="T",
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(PerArm(quantities.WEIGHT), Gauge(DRIFT, note="watched after the warm-up")),
)
