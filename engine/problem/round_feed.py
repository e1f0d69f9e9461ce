"""Feeds a compiled loop with rounds, a block at a time.

The loop pays its own rewards, so a block holds the truth. That is why this is no method of the bandit,
and it is the only code that reaches behind the bandit's front.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.errors import BanditscopeError
from .bandit import Bandit
from .simulator import Simulator
from .streams import Purpose


class Block(NamedTuple):
    """All that a compiled loop needs for a stretch of rounds, and room for what it does in them."""

    start: int  # the rounds played before it
    changing: bool  # if not, `arms` and `sets` have one round's worth
    arms: Floats
    sets: Ints  # which known set each round shows
    theta: Floats
    offsets: Floats  # of each arm's mean from ⟨x, θ⟩
    means: Floats  # of the round being played
    draws: Floats  # with the chosen arm's mean, a draw gives the reward
    is_a_coin: bool  # how it does so: see `pay`
    luck: Floats  # a uniform draw a round, for the algorithm
    normals: Floats  # normal draws a round, for the algorithm
    # Filled in by each call of the loop.
    chosen: Ints
    running_regret: Floats
    pulls: Ints
    sums: Floats


# (state, block, first, stop) -> where in the block it stopped; early if the algorithm needs Python.
Loop = Callable[[Any, Block, int, int], int]


class RoundFeed:
    """Plays single rounds on a simulated bandit. Each is a batch, unless the loop counts `batches_begun` itself."""

    def __init__(self, bandit: Bandit, normals: int, batches_begun: Ints | None = None) -> None:
        if not isinstance(bandit._source, Simulator):
            raise BanditscopeError("An algorithm that works round by round needs simulated rewards.")
        self._bandit = bandit
        self._simulator = bandit._source
        self._luck = bandit._stream(Purpose.LUCK_OF_A_ROUND)
        self._normals = normals
        self._batches_begun = batches_begun
        self._block = self._next_block()

    @staticmethod
    def suits(bandit: Bandit) -> bool:
        return isinstance(bandit._source, Simulator)

    def advance(self, loop: Loop, state: Any, stop: int) -> int | None:
        """Run the loop up to round `stop`. Returns the last arm pulled, or None if the loop paused before."""
        arm = None
        while (t := self._bandit.t) < stop:
            if t >= self._block.start + len(self._block.draws):
                self._block = self._next_block()
            block = self._block
            first, last = t - block.start, min(stop - block.start, len(block.draws))
            reached = loop(state, block, first, last)
            if reached > first:
                self._record(block, slice(first, reached))
            if reached < last:
                return None
            arm = block.chosen.item(last - 1)
        return arm

    def _record(self, block: Block, played: slice) -> None:
        rounds = batches = played.stop - played.start
        if self._batches_begun is not None:
            batches, self._batches_begun[0] = self._batches_begun.item(), 0
        self._simulator.ledger.record_rounds(block.pulls, block.running_regret[played], batches)
        self._bandit._count(block.pulls, block.sums, rounds, batches)
        block.pulls[:] = 0
        block.sums[:] = 0.0

    def _next_block(self) -> Block:
        bandit = self._bandit
        length = min(bandit.block_length, bandit.remaining)
        return Block(
            start=bandit.t,
            changing=bandit.changing,
            arms=bandit.look_ahead(length if bandit.changing else 1),
            sets=bandit.problem.contexts.set_numbers(bandit.t, bandit.t + (length if bandit.changing else 1)),
            theta=self._simulator.instance.theta,
            offsets=self._simulator.instance.truth.offsets.copy(),
            means=self._simulator.instance.means.copy(),
            draws=self._simulator.draws(length),
            is_a_coin=self._simulator.model.is_a_coin,
            luck=self._luck.random(length),
            normals=bandit.rng.standard_normal((length, self._normals)) if self._normals else np.empty((length, 0)),
            chosen=np.empty(length, np.int64),
            running_regret=np.empty(length),
            pulls=np.zeros(bandit.n_arms, np.int64),
            sums=np.zeros(bandit.n_arms),
        )
