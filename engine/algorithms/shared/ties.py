"""Choosing among arms that may be tied."""

from ...common.arrays import Floats, highest
from ...common.rounding import EQUAL
from ...problem.bandit import Bandit


def pick_best(bandit: Bandit, scores: Floats) -> int:
    """The arm with the highest score. Lots are drawn among tied ones, so that their order cannot matter."""
    top = highest(scores)
    tied = (scores >= top - EQUAL * abs(top)).nonzero()[0]
    return tied.item(0 if len(tied) == 1 else bandit.rng.integers(len(tied)))
