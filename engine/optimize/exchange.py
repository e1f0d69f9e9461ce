"""Fedorov's exchange: move one trial to the arm where that raises det V most, until no move does.

With u = x'V⁻¹x for the arm that loses the trial, v for the arm that gains it, and c = x'V⁻¹y between the two,

    det V grows by the factor  (1 − u)·(1 + v) + c²
"""

import numpy as np

from ..common.arrays import Floats, Ints, squared_norms
from .conditioning import whitener

LEAST_GAIN = 1e-9
OVERHEAD = 20_000  # NumPy's own cost for one small step, in multiplications


class Effort:
    """The arithmetic that a search may still do. It is counted and not timed, so every machine finds the same."""

    def __init__(self, multiplications: float) -> None:
        self.left = multiplications

    def spend(self, multiplications: float) -> None:
        self.left -= multiplications + OVERHEAD

    @property
    def is_used_up(self) -> bool:
        return self.left <= 0


def exchanged(arms: Floats, counts: Ints, repeats: bool, effort: Effort) -> Ints:
    """The counts must measure every direction of the arms. So will the result, since det V never falls."""
    counts = counts.copy()
    rank = arms.shape[1]
    moved = True
    while moved and not effort.is_used_up:
        moved = False
        used = np.flatnonzero(counts)
        whitened = arms @ whitener(arms[used], counts[used].astype(float))  # afresh, so that no rounding builds up
        inverse, variances = np.eye(rank), squared_norms(whitened)
        effort.spend(arms.size * (2 + rank / 8) + 4 * OVERHEAD)

        for loser in used[np.argsort(variances[used], kind="stable")].tolist():
            between = whitened.dot(inverse.dot(whitened[loser]))
            growth = (1 - variances.item(loser)) * (1 + variances) + between**2
            if not repeats:
                growth[counts > 0] = 0.0
            gainer = int(growth.argmax())
            effort.spend(arms.size + 8 * len(arms))
            if growth.item(gainer) > 1 + LEAST_GAIN:
                for arm, change in ((gainer, 1), (loser, -1)):
                    counts[arm] += change
                    _update(whitened, inverse, variances, arm, change)
                    effort.spend(arms.size + 4 * len(arms))
                moved = True
            if effort.is_used_up:
                break
    return counts


def _update(arms: Floats, inverse: Floats, variances: Floats, arm: int, change: int) -> None:
    """Sherman and Morrison's formula, in place, for one trial more or less."""
    direction = inverse.dot(arms[arm])
    scale = change / (1 + change * variances.item(arm))
    inverse -= direction[:, None].dot(scale * direction[None])
    variances -= scale * arms.dot(direction) ** 2
