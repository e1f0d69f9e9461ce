"""Results as arrays. Three numbers hold all that a fit needs of an arm's outcomes in a batch."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from .journal import Result


class Tally(NamedTuple):
    """An entry for each arm; or, stacked, a row for each batch."""

    trials: Ints
    means: Floats  # 0 where there are no trials
    squares: Floats  # Σ (outcome − mean)²

    @property
    def is_binary(self) -> bool:
        """Whether every outcome is 0 or 1. Such outcomes have a whole sum, and the squares n·p·(1 − p)."""
        sums = self.trials * self.means
        has_whole_sums = np.allclose(sums, np.rint(sums), rtol=1e-12, atol=1e-9)
        in_range = ((self.means >= 0) & (self.means <= 1)).all()
        return bool(in_range and has_whole_sums and np.allclose(self.squares, sums * (1 - self.means), 1e-9, 1e-12))

    def equals(self, other: Tally) -> bool:
        scale = float(np.abs(self.means).max())
        return (
            np.array_equal(self.trials, other.trials)
            and np.allclose(self.means, other.means, rtol=1e-13, atol=1e-13 * scale)
            and np.allclose(self.squares, other.squares, rtol=1e-6, atol=(1e-12 * scale) ** 2)
        )


def tally_of(results: Iterable[Result], names: Sequence[str]) -> Tally:
    places = {name: arm for arm, name in enumerate(names)}
    parts = np.array([(places[result.arm], *_summary(result)) for result in results], float).reshape(-1, 4)
    return pooled(parts[:, 0].astype(np.int64), parts[:, 1], parts[:, 2], parts[:, 3], len(names))


def _summary(result: Result) -> tuple[int, float, float]:
    if result.outcomes:
        outcomes = np.array(result.outcomes)
        return len(outcomes), float(outcomes.mean()), float(((outcomes - outcomes.mean()) ** 2).sum())
    trials = result.trials or 0
    if result.successes is not None:
        rate = result.successes / max(trials, 1)
        return trials, rate, trials * rate * (1 - rate)
    return trials, result.mean or 0.0, max(trials - 1, 0) * (result.sd or 0.0) ** 2


def pooled(arms: Ints, trials: Floats, means: Floats, squares: Floats, n_arms: int) -> Tally:
    """From parts, of which an arm may have several. Their means' own scatter adds to its squares."""
    totals = np.bincount(arms, trials, n_arms)
    overall = np.bincount(arms, trials * means, n_arms) / np.maximum(totals, 1)
    scatter = np.bincount(arms, squares + trials * (means - overall[arms]) ** 2, n_arms)
    return Tally(totals.astype(np.int64), overall, np.asarray(scatter, float))


def stacked(tallies: Sequence[Tally]) -> Tally:
    return Tally(*(np.array(part) for part in zip(*tallies, strict=True)))
