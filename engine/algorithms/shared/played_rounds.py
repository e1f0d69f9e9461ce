"""Going back over rounds on changing contexts, a block at a time, and fitting them."""

import math
from collections.abc import Iterator

from ...common.arrays import Floats, Ints
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ..compiled.compiler import compiled_if_ready
from ..compiled.ridge_kernels import RunningFit, absorb


def contexts_of(bandit: Bandit, start: int, stop: int, length: int) -> Iterator[tuple[slice, Floats]]:
    """Blocks of up to `length` rounds, each with its place among the rounds from `start`.

    Fixed arms give one block, of a single round that stands for all.
    """
    if not bandit.changing:
        yield slice(0, stop - start), bandit.look_ahead(1)
        return
    for first in range(start, stop, length):
        last = min(first + length, stop)
        yield slice(first - start, last - start), bandit.look_ahead(last - first, skip=first - bandit.t)


def with_rounds(bandit: Bandit, fit: Ridge, start: int, arms: Ints, rewards: Floats) -> Ridge:
    """The fit after the rounds from `start` on, in which these arms paid these rewards."""
    running = RunningFit.of(fit, 0)
    for part, contexts in contexts_of(bandit, start, start + len(arms), bandit.block_length):
        absorb_all = compiled_if_ready(_absorb_all, 3 * len(arms) * fit.root.size)
        absorb_all(running, contexts, arms[part], rewards[part])
    return running.snapshot()


def _absorb_all(running: RunningFit, contexts: Floats, arms: Ints, rewards: Floats) -> None:
    for i in range(len(arms)):
        x = contexts[min(i, len(contexts) - 1), arms[i]]
        growth, _ = absorb(running, x, rewards[i], 1.0)
        running.log_growth[0] += math.log(growth)


def rows_of_last_set(bandit: Bandit) -> slice:
    """Where the arms of the round just played stand among those of all known sets."""
    which = bandit.problem.contexts.set_numbers(bandit.t - 1, bandit.t).item()
    return slice(which * bandit.n_arms, (which + 1) * bandit.n_arms)


def batches_needed(horizon: int) -> int:
    """Q = ⌈log₂ log₂ T⌉: after so many batches of T^(1 − 2^−ℓ) rounds, one is at least T/2 long."""
    return math.ceil(math.log2(math.log2(max(horizon, 4))))
