"""SOLID: a primal-dual approach to the lower bound. The arms come in known sets. All is in units of the noise.

θ̂ and V are the ridge's, b(u) = 2·log u + d·log log T, and x̂ is the leader of an arm's own set. For a matrix A,

    R(A) = min over all sets and their rivals x of Δ̂² / ‖x̂ − x‖²,    with the norm under A⁻¹.

If R(V) > b(t), pull this set's leader. Otherwise draw an arm from this set's distribution p. Then take one
gradient step on  reward + y·(R(W)/2 − 1/z),  where W = Σ ρ·p·xx' and ρ is each set's share of the rounds so far:

    info(x) = (Δ̂·⟨x, W⁻¹v⟩ / ‖v‖²)² / 2,    for the v = x̂ − x that attains R(W), with the norm under W⁻¹
    gain(x) = info(x) + κ·width(x),    where width(x) = √b(k)·‖x‖ under V⁻¹, in the k-th exploring round
    log p(x) rises by a·ρ·(⟨x, θ̂⟩ + width(x) + y·gain(x)),    and y falls by a′·(Σ ρ·p·gain − 1/z).

Phase j has z = e^j, and lasts ⌈z·e^(2j)⌉ exploring rounds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ...common import limits
from ...common.arrays import Floats, Ints, Mask
from ...common.schema import Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, prior_for
from ...problem.bandit import Bandit
from ...problem.instance import LEAST_NOISE
from ...steps.readings import Gauge, PerArm, Scalar
from ...steps.step import Step
from ..about import About
from ..compiled.chances import drawn_from, normalise
from ..compiled.compiler import kernel
from ..compiled.loop import Round, another_draw, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb, absorb_fixed, lift_means, most_gap_variance, solve
from ..compiled.vectors import add_to, best_of, combine_rows, dot, fill
from ..shared import elimination
from ..shared.played_rounds import rows_of_last_set
from .solid_quantities import CHANCE, EVIDENCE, GAIN, GAIN_FLOOR, MULTIPLIER, NEEDED, PHASE, PHASE_LENGTH, SOURCE

MOST_MULTIPLIER = 100.0
MIXTURE_RIDGE = 1e-6  # times λ: W must stay invertible when p gives up on a direction


class State(NamedTuple):
    """All that the compiled loop carries from round to round. Arrays of arms hold all sets, one after another."""

    fit: RunningFit
    arms: Floats
    features: Floats  # the arms as columns, so that the innermost loop runs over arms and is long
    noise: float
    slack: float  # d·log log T
    kappa: float
    restarts: bool  # the `listing` preset
    mixture: RunningFit  # holds W⁻¹
    empty_mixture: Floats  # its factor before any arm is added
    sets_seen: Floats
    leaders: Ints  # each set's, as a row of `arms`
    closest: Ints  # the rivals that R last found, under V and under W
    most_variances: Floats  # for each arm, ‖x̂ − x‖² or more
    difference: Floats  # room for x̂ − x
    log_chances: Floats  # log p
    chances: Floats  # p
    multiplier: Floats  # y
    explored: Ints  # k
    phase: Ints  # j
    rounds_in_phase: Ints
    # Of this round.
    exploring: Mask
    evidence: Floats  # R(V)
    information: Floats
    gradient: Floats
    expected_gain: Floats  # Σ ρ·p·gain


@kernel
def choose(state: State, now: Round) -> int:
    count = len(now.arms)
    state.sets_seen[now.set] += 1
    lift_means(state.fit)
    for m in range(len(state.leaders)):
        here = slice(m * count, (m + 1) * count)
        state.leaders[m] = m * count + best_of(state.fit.scores[here], now.luck)
        own, most_variances = state.fit.variances[int(state.leaders[m])], state.most_variances[here]
        variances = state.fit.variances[here]
        for x in range(count):
            most_variances[x] = most_gap_variance(own, variances[x])

    state.evidence[0], state.closest[0] = closest_rival(state, state.fit, state.closest[0], count)
    state.exploring[0] = state.evidence[0] <= b(state, now.t)
    if not state.exploring[0]:
        return state.leaders[now.set] - now.set * count

    arm = drawn_from(state.chances[now.set * count : (now.set + 1) * count], another_draw(now.luck, 1))
    state.explored[0] += 1
    measure_information(state, count, now.t)
    take_a_step(state, count, now.t)
    count_the_phase(state, count)
    return arm


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    absorb_fixed(state.fit, state.arms, now.set * len(now.arms) + arm, reward)


@kernel
def b(state: State, u: float) -> float:
    return 2 * math.log(u) + state.slack


@kernel
def phase_length(phase: int) -> float:
    return np.ceil(math.exp(3 * phase))


@kernel
def closest_rival(state: State, matrix: RunningFit, last: int, count: int) -> tuple[float, int]:
    """R(A), which is ∞ if there is no rival, and the row that attains it. `most_variances` must be those under A⁻¹."""
    # By that bound, most rivals are plainly further than the one that was closest last time.
    gap, variance = compare_with_leader(state, matrix, last, count)
    beaten = (1 + 1e-6) * gap**2 / variance if variance > 0 else math.inf
    least, closest = math.inf, last
    for m in range(len(state.leaders)):
        first, top = m * count, state.fit.means[state.leaders[m]]
        means, most_variances = state.fit.means[first:], state.most_variances[first:]
        for x in range(count):
            if (top - means[x]) ** 2 > beaten * most_variances[x] * state.noise**2 and first + x != last:
                continue
            gap, variance = compare_with_leader(state, matrix, first + x, count)
            if variance > 0 and gap**2 / variance < least:
                least, closest = gap**2 / variance, first + x
                beaten = min(beaten, (1 + 1e-6) * least)
    return least, closest


@kernel
def compare_with_leader(state: State, matrix: RunningFit, row: int, count: int) -> tuple[float, float]:
    """Δ̂ and ‖v‖² for v = x̂ − x. It leaves A⁻¹v in the matrix's `direction`."""
    leader = state.leaders[row // count]
    for i in range(len(state.difference)):
        state.difference[i] = state.arms[leader, i] - state.arms[row, i]
    return (state.fit.means[leader] - state.fit.means[row]) / state.noise, solve(matrix, state.difference)


@kernel
def measure_information(state: State, count: int, t: int) -> None:
    mixture = state.mixture
    for i in range(len(mixture.factor)):
        fill(mixture.factor[i], 0.0)
        add_to(mixture.factor[i], 1.0, state.empty_mixture[i])
    for row in range(len(state.arms)):
        if state.chances[row] > 0:
            absorb(mixture, state.arms[row], 0.0, state.sets_seen[row // count] / t * state.chances[row])
    overlaps = mixture.scores  # borrowed, to hold an inner product for every arm
    fill(state.most_variances, 0.0)
    for i in range(len(mixture.factor)):  # ‖factor·(x̂ − x)‖² itself, since under W⁻¹ a bound is too loose
        combine_rows(overlaps, mixture.factor[i], state.features)
        for m in range(len(state.leaders)):
            own, others = overlaps[state.leaders[m]], overlaps[m * count :]
            variances = state.most_variances[m * count :]
            for x in range(count):
                variances[x] += (own - others[x]) ** 2

    evidence, state.closest[1] = closest_rival(state, mixture, state.closest[1], count)
    if evidence == math.inf:
        fill(state.information, 0.0)
        return
    gap, variance = compare_with_leader(state, mixture, state.closest[1], count)
    combine_rows(overlaps, mixture.direction, state.features)
    for row in range(len(overlaps)):
        state.information[row] = (gap * overlaps[row] / variance) ** 2 / 2


@kernel
def take_a_step(state: State, count: int, t: int) -> None:
    fit, radius = state.fit, math.sqrt(b(state, state.explored[0]))
    listed_step = 1 / math.sqrt(phase_length(state.phase[0]))
    y, expected_gain = state.multiplier[0], 0.0
    for m in range(len(state.leaders)):
        share, here = state.sets_seen[m] / t, slice(m * count, (m + 1) * count)
        means, variances, information = fit.means[here], fit.variances[here], state.information[here]
        chances, gradient = state.chances[here], state.gradient[here]
        for x in range(count):
            width = radius * math.sqrt(variances[x])
            gain = information[x] + state.kappa * width
            gradient[x] = share * (means[x] / state.noise + width + y * gain)
            expected_gain += share * chances[x] * gain
        length = math.sqrt(dot(gradient, gradient))
        if length > 0:
            step = listed_step if state.restarts else 1 / length
            add_to(state.log_chances[here], step, gradient)
        normalise(state.log_chances[here], chances)

    state.expected_gain[0] = expected_gain
    surplus = expected_gain - math.exp(-state.phase[0])
    multipliers_step = listed_step if state.restarts else 0.5
    moved = y - multipliers_step * surplus
    state.multiplier[0] = min(max(moved, 0.0), MOST_MULTIPLIER)


@kernel
def count_the_phase(state: State, count: int) -> None:
    state.rounds_in_phase[0] += 1
    if state.rounds_in_phase[0] >= phase_length(state.phase[0]):
        state.phase[0] += 1
        state.rounds_in_phase[0] = 0
        if state.restarts:
            fill(state.log_chances, 0.0)
            fill(state.chances, 1 / count)
            state.multiplier[0] = 0.0


@dataclass(frozen=True)
class Solid:
    """Nears the lower bound's allocation by gradient steps, with no programme to solve and no forced pulls."""

    about: ClassVar[About]

    preset: Literal["practical", "listing"] = parameter(
        "practical", "The experiments' steps, or the listing's, which start p and y again in each phase."
    )
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        arms, prior = bandit.problem.stacked_sets.features, prior_for(bandit, self.lambda_)
        rows, restarts = len(arms), self.preset == "listing"
        mixture = RunningFit.of(
            replace(prior, penalty=max(prior.penalty * MIXTURE_RIDGE, LEAST_NOISE**2)).no_data, rows
        )
        state = State(
            fit=RunningFit.rating(prior.no_data, arms),
            arms=arms,
            features=arms.T.copy(),
            noise=bandit.noise,
            slack=prior.dimension * max(math.log(elimination.log_horizon(bandit)), 1.0),
            kappa=2 * prior.largest_mean / bandit.noise if restarts else 1.0,
            restarts=restarts,
            mixture=mixture,
            empty_mixture=mixture.factor.copy(),
            sets_seen=np.zeros(rows // bandit.n_arms),
            leaders=np.zeros(rows // bandit.n_arms, np.int64),
            closest=np.array([0, 0]),
            most_variances=np.zeros(rows),
            difference=np.zeros(bandit.dimension),
            log_chances=np.zeros(rows),
            chances=np.full(rows, 1 / bandit.n_arms),
            multiplier=np.array([0.0]),
            explored=np.array([0]),
            phase=np.array([0]),
            rounds_in_phase=np.array([0]),
            exploring=np.array([False]),
            evidence=np.array([0.0]),
            information=np.zeros(rows),
            gradient=np.zeros(rows),
            expected_gain=np.array([0.0]),
        )
        yield from play_rounds(bandit, state, choose, learn, partial(_describe, bandit, state))


def _describe(bandit: Bandit, state: State, before: State, arms: Floats, arm: int) -> Step:
    chances = before.chances[rows_of_last_set(bandit)]
    estimate = before.fit.snapshot().estimate(arms, bandit.noise, bandit.noise * math.sqrt(b(state, bandit.t)), "gaps")
    needed = Scalar(NEEDED, b(state, bandit.t), {"t": bandit.t, "slack": state.slack})
    evidence = state.evidence.item()
    test = Gauge(EVIDENCE, evidence, needed, inputs={"Z": evidence / 2})
    readings = (estimate, test, PerArm(CHANCE, chances, {"p": chances}))
    if not state.exploring.item():
        say = "the evidence for every set's leader is enough, {test}, so {arm:arm} is pulled."
        return Step("exploit", say, *readings, test=test)

    phase, gain, rounds = before.phase.item(), state.expected_gain.item(), before.rounds_in_phase.item() + 1
    constraint = Gauge(GAIN, gain, Scalar(GAIN_FLOOR, math.exp(-phase), {"z": math.exp(phase)}), inputs={"gain": gain})
    progress = Gauge(PHASE, rounds, Scalar(PHASE_LENGTH, float(phase_length(phase))))
    say = "the evidence falls short, {test}. So an arm is drawn from p: {arm:arm}, which had chance {p}."
    multiplier = Scalar(MULTIPLIER, state.multiplier.item())
    return Step("explore", say, *readings, constraint, progress, multiplier, test=test, p=chances[arm])


# What the screen and the manual say about it.

Solid.about = About(
    name="solid",
    title="SOLID",
    idea="SOLID exploits when the evidence allows, and otherwise draws from a mix that it nudges towards the cheapest.",
    listing={
        "test": "R = evidence against the closest rival",
        "exploit": "if R > b(t), pull the leader",
        "explore": "else draw from p, and take a gradient step on p and on y",
    },
    source=f"{SOURCE}.",
    guarantee="Regret / log T tends to c*, and is Õ((d + log K)·√T) at worst, as the E⁴ slides report. Neither "
    "preset has the theorem's larger b, so neither is covered.",
    unconfirmed="Only the paper's abstract could be read. The test, the steps and the phases follow the code of "
    "the IDS authors. The information, ρ, κ and the constants are from memory.",
    weakness="Where all rewards are far from 0. `practical` scales each step to length 1, so a large common mean "
    "leaves almost nothing of the arms' differences, and p hardly moves.",
    departures=(
        "`practical` has steps of length 1 on p and 0.5 on y, and κ = 1. `listing` has steps 1/√P in a phase of P "
        "rounds, and κ = 2B, where B bounds the mean rewards.",
        "The small ridge in W is ours. y is kept between 0 and 100.",
        "`practical` explores in nearly every round, mostly by drawing the best arm. Use `listing` to show the test.",
    ),
    regret_bound="Õ((d + log K)·√T); c*·log T in the limit",
    batch_bound="T",
    takes_contexts=True,
    needs_known_sets=True,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(
        PerArm(CHANCE),
        Gauge(EVIDENCE, note="tested in every round"),
        Gauge(GAIN, note="only when it explores"),
        Gauge(PHASE, note="only when it explores"),
    ),
)
