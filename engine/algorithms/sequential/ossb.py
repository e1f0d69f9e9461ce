"""OSSB: optimal sampling for structured bandits, in linear form.

w solves the allocation programme at the estimated gaps, and an arm has had n pulls. In each round:

    if every rival has n ≥ (1 + γ)·w·log t    pull the leader
    else, in the k-th such round, if some arm has n ≤ ε·k    pull the arm with the least n
    else    pull the rival with the least n/w
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from msgspec import Meta

from ...common import limits
from ...common.arrays import Floats, Ints
from ...common.rounding import EQUAL
from ...common.schema import Factor, NonNegative, Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, prior_for
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.quantity import Quantity
from ...steps.readings import Gauge, PerArm, Phase, Scalar
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import PAUSE, Round, fresh_fit, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb_fixed
from ..compiled.vectors import best_of
from ..shared.ties import pick_best
from ..shared.weights import allocation_weights, growth_between_solves

EXPLOIT, FORCE, EXPLORE = range(3)


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    fit: RunningFit
    epsilon: float
    epsilon_falls: bool
    gamma: float
    leader: Ints
    weights: Floats  # w, with 0 for the leader
    stale_at: Floats  # the log growth of det V at which w must be solved for again
    counts: Floats  # n
    explored: Ints  # k
    move: Ints  # this round's: EXPLOIT, FORCE or EXPLORE


@kernel
def choose(state: State, now: Round) -> int:
    scores = state.fit.scores
    if state.fit.log_growth[0] >= state.stale_at[0]:
        return PAUSE

    for arm in range(len(scores)):
        scores[arm] = -state.counts[arm] / state.weights[arm] if state.weights[arm] else -1e300
    lagging = best_of(scores, now.luck)
    least_ratio = -scores[lagging]
    if least_ratio >= (1 + state.gamma) * math.log(now.t):
        state.move[0] = EXPLOIT
        return state.leader[0]

    state.explored[0] += 1
    for arm in range(len(scores)):
        scores[arm] = -state.counts[arm]
    starved = best_of(scores, now.luck)
    k = state.explored[0]
    # A near-tie keeps it exploring for ever, so a constant share of k would cost a share of T.
    forced_pulls = min(state.epsilon * k, math.sqrt(k)) if state.epsilon_falls else state.epsilon * k
    if state.counts[starved] <= forced_pulls:
        state.move[0] = FORCE
        return starved
    state.move[0] = EXPLORE
    return lagging


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    state.counts[arm] += 1
    growth = absorb_fixed(state.fit, now.arms, arm, reward)
    state.fit.log_growth[0] += math.log(growth)


@dataclass(frozen=True)
class Ossb:
    """Tracks the lower bound's allocation, round by round."""

    about: ClassVar[About]

    epsilon: Annotated[float, Meta(ge=0, le=1)] | None = parameter(
        None, "Each arm gets at least this share of the k exploring rounds. Unset: min(1/2K, 1/√k)."
    )
    gamma: NonNegative = parameter(0.0, "Explore 1 + γ times as much as the lower bound asks.")
    growth: Factor | None = parameter(
        None, "Solve again when det V has grown by this factor. Unset: max(1.5, 1.1^(d − 1))."
    )
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior = prior_for(bandit, self.lambda_)
        growth = self.growth or max(1.5, growth_between_solves(prior.dimension))
        state = State(
            fit=fresh_fit(bandit, prior),
            epsilon=1 / (2 * bandit.n_arms) if self.epsilon is None else self.epsilon,
            epsilon_falls=self.epsilon is None,
            gamma=self.gamma,
            leader=np.array([0]),
            weights=np.zeros(bandit.n_arms),
            stale_at=np.array([0.0]),
            counts=np.zeros(bandit.n_arms),
            explored=np.array([0]),
            move=np.array([EXPLOIT]),
        )

        def estimate_of(fit: RunningFit) -> Estimate:
            return fit.snapshot().estimate(bandit.arms, bandit.noise, 2 * bandit.noise, "gaps")

        def solve_for_weights() -> Iterator[Step]:
            estimate = estimate_of(state.fit)
            # Lifted clear of 0, where rounding would break a tie between arms that have no data yet.
            leader = pick_best(bandit, estimate.means + 2 * np.abs(estimate.means).max())
            weights, cost, column = allocation_weights(bandit, estimate.gaps(leader), leader)
            state.leader[0] = leader
            state.weights[:] = np.where(np.isinf(weights), 0.0, weights)
            state.stale_at[0] = state.fit.log_growth[0] + math.log(growth) * (1 - EQUAL)
            say = "With {leader:arm} leading, w costs {cost}·log t. It stands until det V grows {growth}-fold."
            yield Step("solve", say, Phase("solve"), estimate, column, leader=leader, cost=cost, growth=growth)

        def describe(before: State, arms: Floats, arm: int) -> Step:
            weights = np.where(state.weights > 0, state.weights, np.nan)
            ratios = PerArm(COVERAGE, before.counts / weights, {"n": before.counts, "weight": weights})
            needed = Scalar(NEEDED, (1 + self.gamma) * math.log(bandit.t), {"gamma": self.gamma, "t": bandit.t})
            test, _ = ratios.least(COVERAGE, needed)
            key, say = MOVES[state.move.item()]
            return Step(key, say, estimate_of(before.fit), test, test=test)

        yield from play_rounds(bandit, state, choose, learn, describe, solve_for_weights)


# What the screen and the manual say about it.

SOURCE = "Minimal Exploration in Structured Stochastic Bandits (Combes, Magureanu and Proutiere, 2017)"
COVERAGE = Quantity(
    "coverage",
    "n/w",
    "least pulls per unit of weight",
    "How far the arm that lags most has come with its share of the allocation.",
    "{n} / {weight}",
    SOURCE,
    verdicts=("exploit", "explore"),
    inputs={"weight": ("w", "this arm's weight in the allocation")},
)
NEEDED = Quantity(
    "needed",
    "(1+γ)·log t",
    "pulls needed per weight",
    "What the lower bound asks by now.",
    "(1 + {gamma})·log({t})",
    SOURCE,
    inputs={"gamma": ("γ", "the algorithm's parameter gamma")},
)
MOVES = {
    EXPLOIT: ("exploit", "every rival has had its share, {test}, so the leader {arm:arm} is pulled."),
    FORCE: ("force", "{arm:arm} has had too few pulls for the estimate to be trusted, so it is pulled."),
    EXPLORE: ("explore", "{arm:arm} lags furthest behind its share of the allocation, {test}, so it is pulled."),
}

Ossb.about = About(
    name="ossb",
    title="OSSB",
    idea="OSSB keeps each rival's pulls level with the allocation for its current estimate, and otherwise exploits.",
    listing={
        "solve": "when det V has grown, solve for w",
        "exploit": "if all n ≥ w·log t, pull the leader",
        "force": "else pull an arm that is starved,",
        "explore": "  or the one with the least n/w",
    },
    source=f"{SOURCE}.",
    guarantee="The paper proves asymptotic optimality, as ε and γ tend to 0, for a solve in every round and "
    "under a continuity assumption. Nothing is claimed for this form.",
    unconfirmed="The linear form was not checked against the paper.",
    departures=(
        "The linear form has a ridge estimate, and the allocation programme of `e4`.",
        "The allocation and its leader are solved for again only when det V has grown by `growth`, not every round.",
        "The paper's ε is a constant that tends to 0 between runs. Ours falls within a run, which is our choice.",
        "The leader's weight is unbounded, so it is left out of the least n/w.",
    ),
    regret_bound="none claimed for this form",
    batch_bound="T",
    needs_horizon=False,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(PerArm(quantities.WEIGHT), Gauge(COVERAGE, note="tested in every round")),
)
