"""Asymptotically optimal information-directed sampling. Gaps and information are in units of the noise.

Norms are under V⁻¹, x̂ is the leader, and b(u) = (√(2·log u + log(det V / λ^d)) + √λ·S)². Each rival z has

    m_z = Δ̂_z² / (2·‖z − x̂‖²),    and ν_z, the θ nearest to θ̂ at which z is as good as x̂.

If m = min m_z ≥ b(t·log t)/2, pull x̂ and store nothing. Otherwise, in the n-th such round, give each arm

    width(x) = √b(n²)·‖x‖
    gap(x) = max over z of (⟨z, θ̂⟩ + width(z)) − ⟨x, θ̂⟩
    information(x) = Σ q_z·(|⟨ν_z − θ̂, x⟩| + width(x))² / 2,    with q_z in proportion to exp(−η·m_z)

and draw from the mixture of x̂ and one partner that has the least (mean gap)² / (mean information).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ...common import limits
from ...common.arrays import Floats, Ints, Mask
from ...common.rounding import EQUAL
from ...common.schema import Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, prior_for
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.quantity import Quantity
from ...steps.readings import Gauge, PerArm, Scalar
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import Round, another_draw, fresh_fit, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb_fixed, lift_means, most_gap_variance, solve
from ..compiled.vectors import best_of, combine_rows, fill, largest
from ..shared.radii import oful_radius, radius_inputs

NO_WEIGHT = 39  # the closest rival has q = 1, and beside that exp(−39) is lost in rounding


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    fit: RunningFit
    noise: float
    bias: float  # √λ·S, in units of the noise
    features: Floats  # the arms as columns, so that the innermost loop runs over arms and is long
    explored: Ints  # the rounds stored so far

    # Of the rivals. These change only when a round is stored.
    stale: Mask
    leader: Ints
    closest: Ints  # the rival with the least m_z
    terms: Floats  # m_z, or ∞ where it is too large to matter
    evidence: Floats  # m
    most_evidence: Floats  # the largest m so far, and at least 1
    shifts: Floats  # ν_z − θ̂
    difference: Floats  # room for z − x̂

    # Of this round.
    exploring: Mask
    widths: Floats
    information: Floats
    chance: Floats  # that the pulled arm had


@kernel
def choose(state: State, now: Round) -> int:
    if state.stale[0]:
        weigh_rivals(state, now)
    leader = int(state.leader[0])
    state.exploring[0] = state.evidence[0] < root_b(state, now.t * math.log(now.t)) ** 2 / 2
    if not state.exploring[0]:
        return leader

    fit, information = state.fit, state.information
    radius = root_b(state, (state.explored[0] + 1.0) ** 2)
    for x in range(len(now.arms)):
        state.widths[x] = radius * math.sqrt(fit.variances[x])
        fit.scores[x] = fit.means[x] / state.noise + state.widths[x]
    top = largest(fit.scores)
    measure_information(state)

    own_gap = top - fit.means[leader] / state.noise
    own_information = information[leader]
    for x in range(len(now.arms)):
        gap = top - fit.means[x] / state.noise
        chance = mixing_chance(own_gap, own_information, gap, information[x])
        mean_gap = own_gap + chance * (gap - own_gap)
        mean_information = own_information + chance * (information[x] - own_information)
        fit.scores[x] = -(mean_gap**2) / mean_information if mean_information > 0 else -1e300
    partner = best_of(fit.scores, another_draw(now.luck, 1))

    chance = mixing_chance(own_gap, own_information, top - fit.means[partner] / state.noise, information[partner])
    if another_draw(now.luck, 2) < chance:
        state.chance[0] = chance
        return partner
    state.chance[0] = 1 - chance
    return leader


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    if state.exploring[0]:
        growth = absorb_fixed(state.fit, now.arms, arm, reward)
        state.fit.log_growth[0] += math.log(growth)
        state.explored[0] += 1
        state.stale[0] = True


@kernel
def root_b(state: State, u: float) -> float:
    """√b(u), which is OFUL's radius at δ = 1/u."""
    return oful_radius(1.0, state.fit.log_growth[0], math.log(max(u, 1.0)), state.bias)


@kernel
def weigh_rivals(state: State, now: Round) -> None:
    """Find the leader, m, and the m_z and ν_z of the rivals that are close enough to get any weight."""
    fit = state.fit
    lift_means(fit)
    state.leader[0] = leader = best_of(fit.scores, now.luck)
    least = weigh(state, now, state.closest[0])  # last round's is likely to be the closest again
    too_far = least + NO_WEIGHT / learning_rate(state, least)
    for z in range(len(now.arms)):
        gap = (fit.means[leader] - fit.means[z]) / state.noise
        most_variance = most_gap_variance(fit.variances[leader], fit.variances[z])
        state.terms[z] = math.inf if gap**2 > 2 * most_variance * too_far else 0.0
    for z in range(len(now.arms)):
        if state.terms[z] == 0 and weigh(state, now, z) < least:
            least, state.closest[0] = state.terms[z], z
    state.evidence[0] = least
    state.most_evidence[0] = max(state.most_evidence[0], least)
    state.stale[0] = False


@kernel
def weigh(state: State, now: Round, z: int) -> float:
    """Fill in ν_z − θ̂ = Δ̂_z·V⁻¹(z − x̂) / ‖z − x̂‖², and m_z, which is also returned."""
    fit, leader = state.fit, state.leader[0]
    for i in range(len(state.difference)):
        state.difference[i] = now.arms[z, i] - now.arms[leader, i]
    variance = solve(fit, state.difference)
    gap = (fit.means[leader] - fit.means[z]) / state.noise
    for i in range(len(state.difference)):
        state.shifts[z, i] = gap / variance * fit.direction[i] if variance > 0 else 0.0
    state.terms[z] = gap**2 / (2 * variance) if variance > 0 else math.inf
    return state.terms[z]


@kernel
def learning_rate(state: State, evidence: float) -> float:
    """η = log K / √(the largest m so far)."""
    return math.log(len(state.terms)) / math.sqrt(max(state.most_evidence[0], evidence))


@kernel
def measure_information(state: State) -> None:
    count = len(state.information)
    overlaps = state.fit.scores  # borrowed, to hold ⟨ν_z − θ̂, x⟩ for every x
    eta = learning_rate(state, state.evidence[0])
    total = 0.0
    fill(state.information, 0.0)
    for z in range(count):
        exponent = eta * (state.terms[z] - state.evidence[0])
        if exponent < NO_WEIGHT:
            q = math.exp(-exponent)
            total += q
            combine_rows(overlaps, state.shifts[z], state.features)
            for x in range(count):
                state.information[x] += q * (abs(overlaps[x]) + state.widths[x]) ** 2
    for x in range(count):
        state.information[x] /= 2 * total


@kernel
def mixing_chance(own_gap: float, own_information: float, gap: float, information: float) -> float:
    """The chance of the partner that makes (mean gap)² / (mean information) least."""
    if information <= own_information * (1 + EQUAL):
        return 0.0
    if gap <= own_gap * (1 + EQUAL):
        return 1.0
    return min(max(own_gap / (gap - own_gap) - 2 * own_information / (information - own_information), 0.0), 1.0)


@dataclass(frozen=True)
class Ids:
    """Trades regret for information at the best rate on offer."""

    about: ClassVar[About]

    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior, noise = prior_for(bandit, self.lambda_), bandit.noise
        state = State(
            fit=fresh_fit(bandit, prior),
            noise=noise,
            bias=prior.bias / noise,
            features=bandit.arms.T.copy(),
            explored=np.array([0]),
            stale=np.array([True]),
            leader=np.array([0]),
            closest=np.array([0]),
            terms=np.zeros(bandit.n_arms),
            evidence=np.array([0.0]),
            most_evidence=np.array([1.0]),
            shifts=np.zeros(bandit.arms.shape),
            difference=np.zeros(bandit.dimension),
            exploring=np.array([False]),
            widths=np.zeros(bandit.n_arms),
            information=np.zeros(bandit.n_arms),
            chance=np.array([0.0]),
        )

        def describe(before: State, arms: Floats, arm: int) -> Step:
            ridge = before.fit.snapshot()
            radius = root_b(before, bandit.t * math.log(bandit.t))
            estimate = ridge.estimate(arms, noise, noise * radius, "gaps")
            inputs = {**radius_inputs(bandit, prior), "t": bandit.t, "log_growth": ridge.log_growth}
            test, _ = estimate.evidence(state.leader.item()).least(EVIDENCE, Scalar(NEEDED, radius**2 / 2, inputs))
            if not state.exploring.item():
                say = "the evidence for {arm:arm} is enough, {test}. It is pulled, and the reward is not stored."
                return Step("exploit", say, estimate, test, PerArm(INFORMATION), test=test)
            gains = PerArm(INFORMATION, state.information, {"information": state.information.copy()})
            say = (
                "the evidence falls short, {test}. The best trade of regret for information gives {arm:arm} chance {p}."
            )
            return Step("explore", say, estimate, test, gains, test=test, p=state.chance.item())

        yield from play_rounds(bandit, state, choose, learn, describe)


# What the screen and the manual say about it.

SOURCE = "Asymptotically Optimal Information-Directed Sampling (Kirschner, Lattimore, Vernade and Szepesvári, 2021)"
EVIDENCE = Quantity(
    "m",
    "m",
    "evidence for the leader",
    "The same statistic as E⁴'s Z. IDS exploits while it is high enough, and stores nothing from those rounds.",
    quantities.Z_TERM.formula,
    SOURCE,
    verdicts=("exploit", "explore"),
)
NEEDED = Quantity(
    "needed",
    "b/2",
    "evidence needed to exploit",
    "It grows with t, so IDS keeps coming back to explore a little more.",
    "(√(2·log(max({t}·log({t}), 1)) + {log_growth}) + √({ridge})·{S}/{noise})² / 2",
    SOURCE,
)
INFORMATION = Quantity(
    "information",
    "info",
    "information gain",
    "How much a pull would help to rule out the rivals, the closest of them counting most.",
    "{information}",
    SOURCE,
    inputs={
        "information": ("Σ q·(|⟨ν−θ̂, x⟩| + width)²/2", "summed over the rivals, with weights q and alternatives ν")
    },
)

Ids.about = About(
    name="ids",
    title="IDS",
    idea="IDS exploits when the evidence allows, and otherwise buys the most information per squared regret.",
    listing={
        "test": "m = evidence against the closest rival",
        "exploit": "if m ≥ b/2, pull the leader",
        "explore": "else mix it with the arm of least gap²/information, and refit",
    },
    source=f"{SOURCE}: the paper's prose and its authors' code.",
    guarantee="Regret Õ(d√T), and asymptotically optimal: regret / log T tends to c*.",
    departures=(
        "The learning rate is log K / √(the largest m so far, at least 1).",
        "S is the exact length of θ. Every round counts as a batch, as in the E⁴ slides.",
    ),
    regret_bound="Õ(d√T); c*·log T in the limit",
    batch_bound="T",
    needs_horizon=False,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(PerArm(INFORMATION), Gauge(EVIDENCE, note="tested in every round")),
)
