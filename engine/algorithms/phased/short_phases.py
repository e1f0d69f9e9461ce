"""Phase-wise UCB between checkpoints. Its phases can stay two rounds long, and a step in Python for each is dear.

So once the phases that a run shows singly are over, those that nobody will see are played in the compiled loop.
"""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.rounding import EQUAL
from ...estimation.prior import Prior
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ...problem.ledger import sample_times
from ...problem.round_feed import RoundFeed
from ..compiled.compiler import kernel
from ..compiled.loop import PAUSE, Round, loop_of
from ..compiled.ridge_kernels import RunningFit, absorb, rate_arms
from ..compiled.vectors import dot
from ..shared.optimism import most_optimistic


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    last_phase: RunningFit  # B
    this_phase: RunningFit  # B′
    no_data: RunningFit
    prior_rows: Floats  # whose Σ xx' is λI
    radius: float
    limit: float  # A·d
    horizon: int
    checkpoint: int  # no phase starts after this round
    room: Floats  # how much further the trace may climb. Below 0, the phase is over.
    arm: Ints
    pulls: Floats  # of that arm, not yet in `this_phase`
    total: Floats  # what they paid
    phases: Ints  # begun since they were last counted


@kernel
def choose(state: State, now: Round) -> int:
    fit, is_new_phase = state.last_phase, state.room[0] < 0
    if is_new_phase or now.changing:
        rate_arms(fit, now.arms)
        state.arm[0] = most_optimistic(fit, state.radius, now.luck)
    if is_new_phase:
        room = (state.limit - trace_of_the_prior(state)) * (1 + EQUAL)
        is_the_last = not now.changing and room >= (state.horizon - now.t) * fit.variances[state.arm[0]]
        if now.t > state.checkpoint or is_the_last:
            return PAUSE
        state.room[0] = room
        state.phases[0] += 1
    return state.arm[0]


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    state.pulls[0] += 1
    state.total[0] += reward
    state.room[0] -= state.last_phase.variances[arm]
    if now.changing or state.room[0] < 0:  # a phase on fixed arms repeats one, so a single update will do
        growth, _ = absorb(state.this_phase, now.arms[arm], state.total[0], state.pulls[0])
        state.this_phase.log_growth[0] += math.log(growth)
        state.pulls[0] = state.total[0] = 0.0
    if state.room[0] < 0:
        overwrite(state.last_phase, state.this_phase)
        overwrite(state.this_phase, state.no_data)


@kernel
def trace_of_the_prior(state: State) -> float:
    """tr(B⁻¹·λI), where tr(B⁻¹·B′) starts."""
    total = 0.0
    for i in range(len(state.last_phase.factor)):
        for j in range(len(state.prior_rows)):
            total += dot(state.last_phase.factor[i], state.prior_rows[j]) ** 2
    return total


@kernel
def overwrite(target: RunningFit, source: RunningFit) -> None:
    target.log_growth[0] = source.log_growth[0]
    for i in range(len(target.theta)):
        target.theta[i] = source.theta[i]
        for j in range(len(target.theta)):
            target.factor[i, j] = source.factor[i, j]


class ShortPhases:
    """Plays whole phases up to the next checkpoint."""

    def __init__(self, bandit: Bandit, prior: Prior, radius: float, factor: float) -> None:
        self._bandit, self._prior = bandit, prior
        self._radius, self._limit = radius, factor * prior.dimension
        self._phases = np.array([0])
        self._feed = RoundFeed(bandit, normals=0, batches_begun=self._phases)

    def after(self, last_phase: Ridge) -> Ridge:
        """Returns the fit on the last of them."""
        bandit, prior, times = self._bandit, self._prior, sample_times(self._bandit.horizon)
        state = State(
            last_phase=RunningFit.of(last_phase, bandit.n_arms),
            this_phase=RunningFit.of(prior.no_data, 0),
            no_data=RunningFit.of(prior.no_data, 0),
            prior_rows=prior.rows,
            radius=self._radius,
            limit=self._limit,
            horizon=bandit.horizon,
            checkpoint=times[bisect_right(times, bandit.t)],
            room=np.array([-1.0]),
            arm=np.array([0]),
            pulls=np.array([0.0]),
            total=np.array([0.0]),
            phases=self._phases,
        )
        self._feed.advance(loop_of(choose, learn), state, bandit.horizon)
        return state.last_phase.snapshot()
