"""OAM: optimal allocation matching. The arms come in known sets, and Δ̂ is the gap to the leader of an arm's own set.

θ̂ is least squares on all data, and norms are under its G⁻¹. Δmin is the least positive Δ̂, and F = f(1/T).

    warm-up   Until G has full rank, pull the arm furthest from the span of those pulled.
    exploit   If σ²·F·‖x‖² ≤ max(Δmin, Δ̂)² for every arm of this round's set, pull its leader.
    explore   Otherwise, in the k-th such round, let w solve the allocation programme, and give each arm the
              target min(w·F/2, σ²·F/Δmin²). Within this round's set:
                  if every arm has reached its target, pull the largest ⟨x, θ̂⟩ + σ·√f(1/k²)·‖x‖
                  else if some arm has n ≤ ε·k, pull the arm with the least n
                  else pull the arm with the least n/target
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from ...common import limits
from ...common.arrays import Floats, Ints
from ...common.schema import Factor, parameter
from ...estimation.prior import prior_for
from ...optimize.allocation import optimal_allocation
from ...problem.bandit import Bandit
from ...problem.instance import LEAST_NOISE
from ...steps.quantity import Hue, Quantity
from ...steps.readings import Gauge, PerArm, Scalar
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import PAUSE, Round, play_rounds
from ..compiled.ridge_kernels import RunningFit, absorb_fixed
from ..compiled.vectors import best_of, best_within, largest, least_known
from ..shared import elimination
from ..shared.played_rounds import rows_of_last_set
from ..shared.radii import end_of_optimism_f
from ..shared.weights import LEAST_GAP, floored_gaps, growth_between_solves

SPAN, WAIT, EXPLOIT, IDLE, FORCE, TRACK = range(6)
VANISHING = 1e-10  # a ridge this much smaller than the usual one stands in for none
EQUAL_GROWTH = 1e-6  # an eleventh pull grows det G by just 1.1, but for the vanishing ridge and its rounding
EQUAL_TARGETS = 1e-6  # a rival's target can equal the leader's, and the solver is no more exact than this
OUTSIDE_THE_SPAN = 1e-6  # a squared distance, in standard coordinates


class State(NamedTuple):
    """All that the compiled loop carries from round to round. Arrays of arms hold all sets, one after another."""

    fit: RunningFit
    arms: Floats
    noise: float
    penalty: float
    dimension: int
    log_t: float
    epsilon: float
    papers_epsilon: bool  # 1/log log t
    epsilon_falls: bool
    rank: Ints  # of the arms pulled so far
    gaps: Floats  # Δ̂
    least_gap: Floats  # Δmin
    weights: Floats  # w, infinite for the leaders
    stale_at: Floats  # the log growth of det G at which w must be solved for again
    targets: Floats
    counts: Floats  # n
    explored: Ints  # k
    forced_pulls: Floats  # ε·k
    move: Ints  # this round's
    moves: Ints  # how often each move has been made


@kernel
def choose(state: State, now: Round) -> int:
    fit, count = state.fit, len(now.arms)
    here = slice(now.set * count, (now.set + 1) * count)
    variances, gaps, counts, targets = fit.variances[here], state.gaps[here], state.counts[here], state.targets[here]
    scores = fit.scores[:count]
    big_f = end_of_optimism_f(state.log_t, state.log_t, state.dimension)

    if state.rank[0] < state.dimension:
        furthest = least_known(variances, now.luck)
        if state.penalty * variances[furthest] > OUTSIDE_THE_SPAN:
            return made(state, SPAN, furthest)
        return made(state, WAIT, optimistic_here(state, now, big_f))

    estimate_gaps(state, count)
    least_gap, known = state.least_gap[0], True
    for x in range(count):
        known &= state.noise**2 * big_f * variances[x] <= max(least_gap, gaps[x]) ** 2
    if known:
        return made(state, EXPLOIT, best_of(fit.means[here], now.luck))

    if fit.log_growth[0] >= state.stale_at[0]:
        return PAUSE
    state.explored[0] += 1
    k = state.explored[0]
    state.forced_pulls[0] = forced_pulls(state, k, now.t)
    weights, cap = state.weights[here], state.noise**2 * big_f / least_gap**2
    for x in range(count):
        targets[x] = min(weights[x] * big_f / 2, cap)
        scores[x] = -counts[x] / targets[x] if targets[x] > 0 else -1e300
    lagging = best_within(EQUAL_TARGETS, scores, now.luck)
    if counts[lagging] >= targets[lagging]:
        f = end_of_optimism_f(2 * math.log(k), state.log_t, state.dimension)
        return made(state, IDLE, optimistic_here(state, now, f))
    for x in range(count):
        scores[x] = -counts[x]
    starved = best_of(scores, now.luck)
    if counts[starved] <= state.forced_pulls[0]:
        return made(state, FORCE, starved)
    return made(state, TRACK, lagging)


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    row = now.set * len(now.arms) + arm
    state.counts[row] += 1
    state.fit.log_growth[0] += math.log(absorb_fixed(state.fit, state.arms, row, reward))
    if state.move[0] == SPAN:
        state.rank[0] += 1


@kernel
def made(state: State, move: int, arm: int) -> int:
    state.move[0] = move
    state.moves[move] += 1
    return arm


@kernel
def estimate_gaps(state: State, count: int) -> None:
    """Fill in Δ̂ and Δmin."""
    for first in range(0, len(state.gaps), count):
        means, gaps = state.fit.means[first : first + count], state.gaps[first : first + count]
        top = largest(means)
        for x in range(count):
            gaps[x] = top - means[x]
    scores = state.fit.scores
    for row in range(len(scores)):
        scores[row] = -state.gaps[row] if state.gaps[row] > 0 else -math.inf
    state.least_gap[0] = max(-largest(scores), LEAST_GAP * state.noise)


@kernel
def optimistic_here(state: State, now: Round, f: float) -> int:
    fit, first = state.fit, now.set * len(now.arms)
    for x in range(len(now.arms)):
        fit.scores[x] = fit.means[first + x] + state.noise * math.sqrt(f * fit.variances[first + x])
    return best_of(fit.scores[: len(now.arms)], now.luck)


@kernel
def forced_pulls(state: State, k: int, t: int) -> float:
    if state.papers_epsilon:
        return k / math.log(math.log(max(t, 16)))
    # A near-tie keeps it exploring for ever, so a constant share of k would cost a share of T.
    return min(state.epsilon * k, math.sqrt(k)) if state.epsilon_falls else state.epsilon * k


@dataclass(frozen=True)
class Oam:
    """Tracks the lower bound's allocation in each set of arms, and explores only where that set is in doubt."""

    about: ClassVar[About]

    forcing: Literal["paper"] | Annotated[float, Meta(ge=0, le=1)] | None = parameter(
        None, "ε, each arm's least share of the k exploring rounds. `paper`: 1/log log t. Unset: min(0.03/K, 1/√k)."
    )
    growth: Factor | None = parameter(None, "Solve again when det G has grown by this factor. Unset: 1.1^(d − 1).")

    def play(self, bandit: Bandit) -> Iterator[Step]:
        arms, usual = bandit.problem.stacked_sets, prior_for(bandit, None)
        prior = replace(usual, penalty=max(usual.penalty * VANISHING, LEAST_NOISE**2))
        rows = arms.shape[0]
        state = State(
            fit=RunningFit.rating(prior.no_data, arms.features),
            arms=arms.features,
            noise=bandit.noise,
            penalty=prior.penalty,
            dimension=prior.dimension,
            log_t=elimination.log_horizon(bandit),
            epsilon=float(self.forcing) if isinstance(self.forcing, int | float) else 0.03 / bandit.n_arms,
            papers_epsilon=self.forcing == "paper",
            epsilon_falls=self.forcing is None,
            rank=np.array([0]),
            gaps=np.zeros(rows),
            least_gap=np.array([0.0]),
            weights=np.zeros(rows),
            stale_at=np.array([0.0]),
            targets=np.zeros(rows),
            counts=np.zeros(rows),
            explored=np.array([0]),
            forced_pulls=np.array([0.0]),
            move=np.array([SPAN]),
            moves=np.zeros(len(MOVES), np.int64),
        )
        solve = partial(self._solve_for_weights, bandit, state)
        yield from play_rounds(bandit, state, choose, learn, partial(_describe, bandit, state), solve)

    def _solve_for_weights(self, bandit: Bandit, state: State) -> Iterator[Step]:
        arms, count = bandit.problem.stacked_sets, bandit.n_arms
        sets = arms.features.reshape(-1, count, bandit.dimension)
        leaders = state.gaps.reshape(-1, count).argmin(axis=1)
        is_best = (sets == sets[np.arange(len(sets)), leaders][:, None]).all(axis=2).ravel()
        gaps = floored_gaps(state.gaps, is_best, bandit.noise)
        state.weights[:] = np.where(is_best, 0.0, optimal_allocation(arms.features, gaps, bandit.noise).weights)
        state.weights[np.arange(len(sets)) * count + leaders] = np.inf
        growth = self.growth or growth_between_solves(state.dimension)
        state.stale_at[0] = state.fit.log_growth[0] + math.log(growth) * (1 - EQUAL_GROWTH)
        yield from ()  # there can be hundreds of these, so they get no steps of their own


def _describe(bandit: Bandit, state: State, before: State, arms: Floats, arm: int) -> Step:
    here, move = rows_of_last_set(bandit), state.move.item()
    key, say = MOVES[move]
    estimate = before.fit.snapshot().estimate(arms, bandit.noise, 2 * bandit.noise, "gaps")
    if move in (SPAN, WAIT):
        return Step(key, say)

    big_f = end_of_optimism_f(state.log_t, state.log_t, state.dimension)
    variances, gaps = before.fit.variances[here], np.maximum(state.gaps[here], state.least_gap.item())
    inputs = {"noise": bandit.noise, "F": big_f, "variance": variances, "gap": gaps}
    doubts = PerArm(DOUBT, bandit.noise**2 * big_f * variances / gaps**2, inputs)
    test, _ = doubts.largest(DOUBT, 1.0)
    if move == EXPLOIT:
        return Step(key, say, estimate, test, *NOT_EXPLORING, test=test)

    counts, targets = before.counts[here], np.where(state.targets[here] > 0, state.targets[here], np.nan)
    progress = PerArm(PROGRESS, counts / targets, {"n": counts, "target": targets})
    lag, _ = progress.least(LAG, 1.0)
    k = state.explored.item()
    floor = Scalar(FORCED_FLOOR, state.forced_pulls.item(), {"epsilon": state.forced_pulls.item() / k, "k": k})
    fewest = Gauge(FEWEST, float(counts.min()), floor, "<=", inputs={"n": counts.min()})
    return Step(key, say, estimate, test, lag, fewest, progress, test=test, lag=lag, fewest=fewest)


# What the screen and the manual say about it.

SOURCE = "Adaptive Exploration in Linear Contextual Bandit (Hao, Lattimore and Szepesvári, 2020)"
MOVES = {
    SPAN: ("warm-up", "{arm:arm} is furthest from the span of the arms pulled so far, so it is pulled."),
    WAIT: ("warm-up", "a direction is still unmeasured, but no arm here has it. {arm:arm} has the top upper bound."),
    EXPLOIT: ("exploit", "every arm here is known well enough for its gap, {test}, so the leader {arm:arm} is pulled."),
    IDLE: ("idle", "some arm is in doubt, but all here are on target, {lag}. {arm:arm} has the top upper bound."),
    FORCE: ("force", "{arm:arm} has had too few pulls for the estimate to be trusted, {fewest}, so it is pulled."),
    TRACK: ("track", "some arm is in doubt, {test}. {arm:arm} lags furthest behind its target, so it is pulled."),
}
DOUBT = Quantity(
    "doubt",
    "doubt",
    "largest doubt in this set",
    "An arm's squared confidence width over its squared gap. Above 1, the arm could still be the best.",
    "{noise}²·{F}·{variance} / {gap}²",
    SOURCE,
    verdicts=("exploit", "explore"),
    hue=Hue.PINK,
    inputs={
        "F": ("F", "f(1/T), about 2·log T"),
        "gap": ("Δ̂", "its estimated gap, and at least the least positive one"),
    },
)
PROGRESS = Quantity(
    "progress",
    "n/target",
    "least progress to a target",
    "An arm's pulls in this set, over what the allocation asks of it.",
    "{n} / {target}",
    SOURCE,
    verdicts=("all there", "one lags"),
    hue=Hue.ORANGE,
    inputs={"target": ("target", "min(w·F/2, σ²·F/Δmin²)")},
)
LAG = replace(PROGRESS, key="lag")
FEWEST = Quantity(
    "fewest",
    "least n",
    "fewest pulls of an arm",
    "Too few, and the estimate behind w could stay wrong.",
    "{n}",
    SOURCE,
    verdicts=("force", "enough"),
)
FORCED_FLOOR = Quantity(
    "forced",
    "ε·k",
    "pulls that are forced",
    "Each arm's least share of the exploring rounds.",
    "{epsilon}·{k}",
    SOURCE,
    inputs={"epsilon": ("ε", "the forced share"), "k": ("k", "the exploring rounds so far")},
)
NOT_EXPLORING = (
    PerArm(PROGRESS),
    Gauge(LAG, note="only when it explores"),
    Gauge(FEWEST, note="only when it explores"),
)

Oam.about = About(
    name="oam",
    title="OAM",
    idea="OAM exploits in a set of arms that it knows well enough, and otherwise tracks the lower bound's allocation.",
    listing={
        "warm-up": "first span every direction",
        "exploit": "all known to their gaps: the leader",
        "idle": "all on target: the top upper bound",
        "force": "an arm is starved: pull it",
        "track": "else pull the least n/target",
    },
    source=f"{SOURCE}.",
    guarantee="Regret / log T tends to c*, as the E⁴ slides report. It has no worst-case bound.",
    unconfirmed="The whole rule is from memory, since only the paper's abstract could be read.",
    weakness="Its limit is slow. Even on `oam-bounded`, where c* = 0, it loses about 200 by T = 10⁴.",
    departures=(
        "The theorem's ε = 1/log log t is 0.45 at t = 10⁴. With three arms every exploring round is then forced, "
        "and w is never used. So the default ε is ours.",
        "The paper solves again when det G has grown 1.1-fold. With many features, nearly every early pull does that. "
        "So the default allows 1.1 for each direction beside the leader's, which is the same at d = 2.",
        "The rule for a warm-up round whose set has no new direction is ours.",
        "A ridge of 1e-10 times the usual one stands in for none. The constant in f is taken as 1, as in `endoa`.",
    ),
    regret_bound="c*·log T in the limit",
    batch_bound="T",
    takes_contexts=True,
    needs_known_sets=True,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(Gauge(DOUBT, note="tested after the warm-up"), *NOT_EXPLORING),
)
