"""LinUCB. In each round, pull the arm with the largest

    ⟨x, θ̂⟩ + α·σ·‖x‖

where θ̂ is the ridge estimate from all rounds so far, and the norm is under V⁻¹, for V = λI + Σ xx'.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...common import limits
from ...common.arrays import Floats
from ...common.schema import NonNegative, Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, prior_for
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.readings import Gauge
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import Round, add_round, fresh_fit, play_rounds, rate_this_round
from ..compiled.ridge_kernels import RunningFit
from ..shared.optimism import most_optimistic
from ..shared.radii import given_radius
from ..shared.score_steps import RIVAL_WIDTH, TO_COME, listing_of_scores, step_of_scores


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    fit: RunningFit
    radius: float  # α·σ


@kernel
def choose(state: State, now: Round) -> int:
    rate_this_round(state.fit, now)
    return most_optimistic(state.fit, state.radius, now.luck)  # the largest ⟨x, θ̂⟩ + α·σ·‖x‖


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    add_round(state.fit, now, arm, reward)


@dataclass(frozen=True)
class LinUcb:
    """Optimism with a constant radius."""

    about: ClassVar[About]

    alpha: NonNegative = parameter(1.0, "The radius, at unit noise.")
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        radius = given_radius(quantities.GIVEN_RADIUS, bandit, self.alpha)
        state = State(fresh_fit(bandit, prior_for(bandit, self.lambda_)), radius.value)

        def describe(before: State, arms: Floats, arm: int) -> Step:
            estimate = before.fit.snapshot().estimate(arms, bandit.noise, radius.value)
            return step_of_scores(estimate, state.fit.scores, arm, RIVAL_WIDTH, "upper bound", radius)

        yield from play_rounds(bandit, state, choose, learn, describe)


# What the screen and the manual say about it.


LinUcb.about = About(
    name="linucb",
    title="LinUCB",
    idea="LinUCB adds a width to each arm's estimate, pulls the highest sum, and refits after every round.",
    listing=listing_of_scores("score = estimate + α·uncertainty"),
    source=f"{quantities.CHU_PAPER}, Algorithm 1.",
    guarantee="None with a constant α: an unlucky start can hide the best arm for good. The paper analyses "
    "`suplinucb` instead, and `oful` is the same rule with a radius that carries a proof.",
    weakness="Now and then at α = 1: after a few unlucky rewards it never pulls the best arm again.",
    departures=(
        "λ follows the instance and is not fixed at 1, and α is multiplied by the noise, so units do not matter.",
    ),
    regret_bound="none proved",
    batch_bound="T",
    needs_horizon=False,
    takes_contexts=True,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(Gauge(RIVAL_WIDTH, note=TO_COME),),
)
