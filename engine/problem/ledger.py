"""The simulator's books: rounds, batches, pulls and regret, and a curve of bounded size."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.rounding import exact_sum
from .instance import Instance

EXACT_KNOTS = 500


class Curve(NamedTuple):
    """Regret and batches at some rounds. Regret is linear in between."""

    t: Floats
    regret: Floats
    batches: Floats

    @classmethod
    def through(cls, knots: list[tuple[int, float, int]]) -> Curve:
        return cls(*np.array(knots, float).T)

    def sampled(self, times: Floats) -> Curve:
        """At other rounds. A batch counts from its first round."""
        started = self.batches[np.minimum(self.t.searchsorted(times), len(self.t) - 1)]
        return Curve(times, np.interp(times, self.t, self.regret), started)


@lru_cache(maxsize=16)
def sample_times(horizon: int) -> tuple[int, ...]:
    """The rounds at which every curve is exact: dense enough for both a linear and a log axis."""
    times = np.concatenate((np.geomspace(1, horizon, 50), np.linspace(0, horizon, 51)))
    return tuple(sorted({min(round(time), horizon) for time in times.tolist()} | {horizon}))


class Ledger:
    """The true cost of a run so far: its regret, and a curve of how that grew."""

    def __init__(self, instance: Instance, horizon: int) -> None:
        self.instance, self.horizon = instance, horizon
        self.t = 0
        self.batches = 0
        self.regret = 0.0
        self.pulls: Ints = np.zeros(instance.n_arms, np.int64)
        self.knots: list[tuple[int, float, int]] = [(0, 0.0, 0)]  # (t, regret, batches) along the curve
        self._times = sample_times(horizon)

    @property
    def now(self) -> tuple[int, float, int]:
        return self.t, self.regret, self.batches

    @property
    def curve(self) -> Curve:
        return Curve.through([*self.knots, self.now])

    def record_batch(self, counts: Ints) -> None:
        """A batch of fixed arms. Its pulls count as interleaved."""
        self.pulls += counts
        self._close_batch(exact_sum(counts))

    def record_arm(self, arm: int, times: int) -> None:
        """A batch of one fixed arm."""
        self.pulls[arm] += times
        self._close_batch(times)

    def _close_batch(self, size: int) -> None:
        if not size:
            return
        before = (self.t, self.regret, self.batches)
        self.t, self.regret, self.batches = after = (self.t + size, self._regret_of_pulls(), self.batches + 1)
        if len(self.knots) < EXACT_KNOTS:
            self.knots.append(after)
        elif self._times_since(before[0]):
            self.knots += (before, after)

    def record_rounds(self, counts: Ints, running_regret: Floats, batches: int) -> None:
        """A sequence of rounds that opens this many batches. They count as opening in its first rounds."""
        start, regret, before = self.now
        self.t += len(running_regret)
        self.batches += batches
        self.pulls += counts
        # On fixed arms, from the counts, where a tie costs exactly nothing.
        self.regret = regret + running_regret.item(-1) if self.instance.changing else self._regret_of_pulls()
        for time in self._times_since(start):
            rounds = time - start
            reached = min(regret + running_regret.item(rounds - 1), self.regret)
            self.knots.append((time, reached, before + min(batches, rounds)))

    def _regret_of_pulls(self) -> float:
        return float(self.instance.gaps.dot(self.pulls))

    def _times_since(self, start: int) -> tuple[int, ...]:
        return self._times[bisect_right(self._times, start) : bisect_right(self._times, self.t)]
