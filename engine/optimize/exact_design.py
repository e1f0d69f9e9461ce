"""A design in whole trials: the best that exchange reaches from the rounded weights, and from random starts."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Floats, Ints, squared_norms
from ..common.errors import BanditscopeError
from ..common.formatting import counted
from .conditioning import span_basis, spanning_rows, whitener
from .exchange import Effort, exchanged
from .rank_one import updated_root

MOST_STARTS = 100
ENOUGH_AGREEMENT = 20  # once so many starts have ended as well as the best, more would hardly find a better one
LEAST_EFFORT = 3e8  # multiplications
EFFORT_PER_ENTRY = 10  # times arms × rank², which is what the weights themselves cost many times over
FEW_TRIALS = 10  # times the rank. With more, rounding loses so little that random starts find nothing better.


def whole_trials(arms: Floats, weights: Floats, trials: int, repeats: bool = True) -> tuple[Ints, float]:
    """Counts that sum to `trials`, and their D-efficiency against the weights."""
    arms = arms @ span_basis(arms)
    rank = arms.shape[1]
    if trials < max(rank, 1):
        raise BanditscopeError(f"The arms have rank {rank}, so it takes at least {max(rank, 1)} trials; got {trials}.")
    if not repeats and trials > len(arms):
        raise BanditscopeError(f"Without repeats, {counted(len(arms), 'arm')} cannot give {trials:,} trials.")
    arms = arms @ whitener(arms[weights > 0], weights[weights > 0])  # now the weights' own matrix is I
    effort = Effort(LEAST_EFFORT + EFFORT_PER_ENTRY * arms.size * rank)

    best, best_efficiency, agreeing = np.zeros(len(arms), np.int64), 0.0, 0
    for start in _starts(arms, weights, trials, repeats, effort):
        counts = exchanged(arms, start, repeats, effort)
        used = counts > 0
        matrix = (arms[used].T * (counts[used] / trials)) @ arms[used]
        efficiency = float(np.exp(np.linalg.slogdet(matrix)[1] / max(rank, 1)))
        if efficiency > best_efficiency * (1 + 1e-9):
            best, best_efficiency, agreeing = counts, efficiency, 0
        if efficiency > best_efficiency * (1 - 1e-9):
            agreeing += 1
        if best_efficiency >= 1 - 1e-9 or agreeing == ENOUGH_AGREEMENT or effort.is_used_up:
            break
    return best, min(best_efficiency, 1.0)  # the weights are optimal only to a tolerance, and can be beaten


def _starts(arms: Floats, weights: Floats, trials: int, repeats: bool, effort: Effort) -> Iterator[Ints]:
    yield _rounded(arms, weights, trials) if repeats else _heaviest(arms, weights, trials)
    rank = arms.shape[1]
    rng = np.random.default_rng(0)
    for _ in range(MOST_STARTS if trials <= FEW_TRIALS * rank else 0):
        counts = np.zeros(len(arms), np.int64)
        counts[spanning_rows(arms * rng.uniform(0.2, 1, (len(arms), 1)))] = 1
        free = np.arange(len(arms)) if repeats else np.flatnonzero(counts == 0)
        np.add.at(counts, rng.choice(free, trials - rank, replace=repeats), 1)
        for _ in range(rank):
            effort.spend(6 * arms.size)
        yield counts


def _rounded(arms: Floats, weights: Floats, trials: int) -> Ints:
    """Plain rounding can leave a direction unmeasured. So a spanning set gets a trial each, the weights are
    rounded down, and each trial left over goes to the supported arm whose variance is then largest.
    """
    support = np.flatnonzero(weights)
    rows, shares = arms[support], weights[support]
    counts = np.floor((trials - rows.shape[1]) * shares * (1 - 1e-15)).astype(np.int64)
    spanning = spanning_rows(np.sqrt(shares)[:, None] * rows)
    counts[spanning] = np.maximum(counts[spanning], 1)

    whitened = rows @ whitener(rows, counts.astype(float))
    for _ in range(trials - int(counts.sum())):
        arm = squared_norms(whitened).argmax()
        counts[arm] += 1
        whitened = updated_root(whitened, whitened[arm], 1)[0]
    everyone = np.zeros(len(arms), np.int64)
    everyone[support] = counts
    return everyone


def _heaviest(arms: Floats, weights: Floats, trials: int) -> Ints:
    """One trial each: a spanning set, then the arms of most weight, then those of most variance."""
    is_spanning = np.zeros(len(arms), bool)
    is_spanning[spanning_rows(np.sqrt(weights)[:, None] * arms)] = True
    counts = np.zeros(len(arms), np.int64)
    counts[np.lexsort((-squared_norms(arms), -weights, ~is_spanning))[:trials]] = 1
    return counts
