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
from ..compiled.compiler import kernel
from ..compiled.loop import Round, another_draw, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb, absorb_fixed, lift_means, rate_arms, solve
from ..compiled.vectors import add_to, best_of, dot, fill, largest
from ..shared import elimination
from ..shared.played_rounds import rows_of_last_set
from .solid_quantities import CHANCE, EVIDENCE, GAIN, GAIN_FLOOR, MULTIPLIER, NEEDED, PHASE, PHASE_LENGTH, SOURCE

MOST_MULTIPLIER = 100.0
NO_CHANCE = 1e-41  # beside the least ridge, an arm with less is lost in rounding
MIXTURE_RIDGE = 1e-6  # times λ: W must stay invertible when p gives up on a direction


class State(NamedTuple):
    """All that the compiled loop carries from round to round. Arrays of arms hold all sets, one after another."""

    fit: RunningFit
    arms: Floats
    noise: float
    slack: float  # d·log log T
    kappa: float
    restarts: bool  # the `listing` preset
    mixture: RunningFit  # holds W⁻¹
    empty_mixture: Floats  # its factor before any arm is added
    sets_seen: Floats
    leaders: Ints  # each set's, as a row of `arms`
    last_closest: Ints  # the rival that R last found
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
        state.leaders[m] = m * count + best_of(state.fit.scores[m * count : (m + 1) * count], now.luck)

    state.evidence[0], _ = closest_rival(state, state.fit, count)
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
def closest_rival(state: State, matrix: RunningFit, count: int) -> tuple[float, int]:
    """R(A), and the row that attains it, or -1 if there is no rival. `matrix` must have rated the arms."""
    # ‖x̂ − x‖² ≤ 2·(‖x̂‖² + ‖x‖²), so most rivals are plainly further than the one that was closest last time.
    gap, variance = compare_with_leader(state, matrix, state.last_closest[0], count)
    beaten = (1 + 1e-6) * gap**2 / variance if variance > 0 else math.inf
    least, closest, means = math.inf, -1, state.fit.means
    for m in range(len(state.leaders)):
        leader = state.leaders[m]
        for row in range(m * count, (m + 1) * count):
            most_variance = 2 * (matrix.variances[leader] + matrix.variances[row])
            if (means[leader] - means[row]) ** 2 > min(least, beaten) * most_variance * state.noise**2:
                continue
            gap, variance = compare_with_leader(state, matrix, row, count)
            if variance > 0 and gap**2 / variance < least:
                least, closest = gap**2 / variance, row
    state.last_closest[0] = max(closest, 0)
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
        if state.chances[row] > NO_CHANCE:
            absorb(mixture, state.arms[row], 0.0, state.sets_seen[row // count] / t * state.chances[row])
    rate_arms(mixture, state.arms)

    _, closest = closest_rival(state, mixture, count)
    if closest < 0:
        fill(state.information, 0.0)
        return
    gap, variance = compare_with_leader(state, mixture, closest, count)
    for row in range(len(state.arms)):
        state.information[row] = (gap * dot(state.arms[row], mixture.direction) / variance) ** 2 / 2


@kernel
def take_a_step(state: State, count: int, t: int) -> None:
    fit, radius = state.fit, math.sqrt(b(state, state.explored[0]))
    listed_step = 1 / math.sqrt(phase_length(state.phase[0]))
    state.expected_gain[0] = 0.0
    for m in range(len(state.leaders)):
        share, here = state.sets_seen[m] / t, slice(m * count, (m + 1) * count)
        for row in range(m * count, (m + 1) * count):
            width = radius * math.sqrt(fit.variances[row])
            gain = state.information[row] + state.kappa * width
            state.gradient[row] = share * (fit.means[row] / state.noise + width + state.multiplier[0] * gain)
            state.expected_gain[0] += share * state.chances[row] * gain
        gradient = state.gradient[here]
        length = math.sqrt(dot(gradient, gradient))
        if length > 0:
            step = listed_step if state.restarts else 1 / length
            add_to(state.log_chances[here], step, gradient)
        normalise(state.log_chances[here], state.chances[here])

    surplus = state.expected_gain[0] - math.exp(-state.phase[0])
    multipliers_step = listed_step if state.restarts else 0.5
    moved = state.multiplier[0] - multipliers_step * surplus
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


@kernel
def normalise(log_chances: Floats, chances: Floats) -> None:
    """Chances in proportion to the exponentials. The logs are moved so that the largest is 0."""
    top, total = largest(log_chances), 0.0
    for i in range(len(chances)):
        log_chances[i] -= top
        chances[i] = math.exp(max(log_chances[i], -200.0))  # tinier numbers are slow to compute with
        total += chances[i]
    for i in range(len(chances)):
        chances[i] /= total


@kernel
def drawn_from(chances: Floats, luck: float) -> int:
    for arm in range(len(chances) - 1):
        luck -= chances[arm]
        if luck < 0:
            return arm
    return len(chances) - 1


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
            noise=bandit.noise,
            slack=prior.dimension * max(math.log(elimination.log_horizon(bandit)), 1.0),
            kappa=2 * prior.largest_mean / bandit.noise if restarts else 1.0,
            restarts=restarts,
            mixture=mixture,
            empty_mixture=mixture.factor.copy(),
            sets_seen=np.zeros(rows // bandit.n_arms),
            leaders=np.zeros(rows // bandit.n_arms, np.int64),
            last_closest=np.array([0]),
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
