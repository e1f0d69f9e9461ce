"""The one compiled loop behind every round-by-round algorithm, for stepping and bulk runs alike.

An algorithm gives it a state and two kernels, `choose` and `learn`. The state is a NamedTuple, whose fields
cannot be assigned. So a number that changes is kept in an array of one entry, and read as `state.leader[0]`.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...estimation.prior import Prior
from ...problem.bandit import Bandit
from ...problem.ledger import sample_times
from ...problem.rewards import pay
from ...problem.round_feed import Block, Loop, RoundFeed
from ...steps.readings import Chosen, Phase
from ...steps.step import Step
from .compiler import compiled, kernel
from .ridge_kernels import RunningFit, absorb, absorb_fixed, rate_arms
from .vectors import dot, largest

kernel(pay)

PAUSE = -1  # `choose` returns this in place of an arm when it needs Python, to call a solver
ROUNDS_SHOWN_SINGLY = 20


class Round(NamedTuple):
    """What `choose` and `learn` see of one round."""

    t: int  # from 1
    arms: Floats
    set: int  # which of the known sets they are, from 0
    changing: bool
    luck: float  # uniform on [0, 1)
    normals: Floats


@cache
def loop_of(choose: Callable[[Any, Round], int], learn: Callable[[Any, Round, int, float], None]) -> Loop:
    def advance(state: Any, block: Block, first: int, stop: int) -> int:
        means, regret = block.means, 0.0
        best = largest(means)
        for i in range(first, stop):
            row = i if block.changing else 0
            now = Round(
                block.start + i + 1, block.arms[row], block.sets[row], block.changing, block.luck[i], block.normals[i]
            )
            arm = choose(state, now)
            if arm == PAUSE:
                return i
            if block.changing:
                for other in range(len(means)):
                    means[other] = dot(now.arms[other], block.theta) + block.offsets[other]
                best = largest(means)
            reward = pay(means[arm], block.draws[i], block.is_a_coin)
            learn(state, now, arm, reward)

            regret += best - means[arm]
            block.running_regret[i] = regret
            block.chosen[i] = arm
            block.pulls[arm] += 1
            block.sums[arm] += reward
        return stop

    # The name of its files in numba's cache: two processes must not write two loops to one.
    advance.__qualname__ = choose.__module__.rpartition(".")[2]
    return compiled(advance)


def play_rounds[State](
    bandit: Bandit,
    state: State,
    choose: Callable[[State, Round], int],
    learn: Callable[[State, Round, int, float], None],
    describe: Callable[[State, Floats, int], Step],
    resume: Callable[[], Iterable[Step]] = tuple,
    normals: int = 0,
) -> Iterator[Step]:
    """`describe` gets the state as it was before a round, with that round's arms and choice."""
    feed = RoundFeed(bandit, normals)
    loop = loop_of(choose, learn)
    for stop in _checkpoints(bandit):
        while bandit.t < stop:
            last_round = bandit.t == stop - 1
            before = _copy_of(state) if last_round and bandit.watched else state
            arm = feed.advance(loop, state, stop if last_round else stop - 1)
            if arm is None:
                yield from resume()
            elif last_round:
                step = describe(before, bandit.look_ahead(1, skip=-1)[0] if bandit.changing else bandit.arms, arm)
                step.say = "Round {t}: " + step.say
                step.values |= {"t": stop, "arm": arm}
                step.readings += (Chosen(arm, stop), Phase(step.key))
                yield step


def _copy_of(state: Any) -> Any:
    """A state holds only numbers, arrays and tuples of those. Unlike `deepcopy`, this shares read-only arrays."""
    if isinstance(state, tuple):
        return type(state)(*map(_copy_of, state))
    return state.copy() if isinstance(state, np.ndarray) and state.flags.writeable else state


def _checkpoints(bandit: Bandit) -> Iterable[int]:
    if bandit.watched:
        return sorted({*range(1, min(ROUNDS_SHOWN_SINGLY, bandit.horizon)), *sample_times(bandit.horizon)})
    stride = 16 * bandit.block_length  # often enough to report progress
    return (min(stop, bandit.horizon) for stop in range(stride, bandit.horizon + stride, stride))


def fresh_fit(bandit: Bandit, prior: Prior) -> RunningFit:
    return RunningFit.rating(prior.no_data, bandit.look_ahead(1)[0])


@kernel
def rate_this_round(fit: RunningFit, now: Round) -> None:
    """Make the fit's means and variances those of this round's arms. With fixed arms they already are."""
    if now.changing:
        rate_arms(fit, now.arms)


@kernel
def add_round(fit: RunningFit, now: Round, arm: int, reward: float) -> float:
    """V gains xx' for the arm pulled, and θ̂ is fitted again. Returns the growth of det V."""
    if now.changing:
        return absorb(fit, now.arms[arm], reward, 1.0)[0]
    return absorb_fixed(fit, now.arms, arm, reward)


@kernel
def another_draw(luck: float, which: int) -> float:
    """A round brings one uniform draw, with 53 random bits. Shifting out the first 12, or 24, leaves another."""
    shifted = luck * (1 << (12 * which))
    return shifted - math.floor(shifted)
