"""The order in which a solver meets the arms.

Designs and spanners are not unique, and a solver gives a tie to the earlier arm. That choice must follow neither
the order of a file nor the choice of features. So the arms are lined up by their leverage x'(Σ xx')⁻¹x, which
depends on neither. That leaves twins, such as x and −x, which nothing but θ tells apart. Where an answer treats
twins differently, a run draws lots between them.
"""

import math
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, Mask, squared_norms
from .conditioning import span_basis

ALIKE = 1e-7


class LineUp(NamedTuple):
    """The arms in that order."""

    order: Ints  # each place's arm
    whitened: Floats  # the arms in that order, in coordinates where Σ xx' = I
    like_the_next: Mask  # for each place but the last, whether the next has the same leverage

    def restored(self, values: Floats) -> Floats:
        """From one value a place to one value an arm."""
        return values[self.order.argsort()]

    def splits_twins(self, weights: Floats) -> bool:
        """Whether these weights, one a place, differ between two arms that the geometry does not tell apart."""
        for place in np.flatnonzero(self.like_the_next & (np.abs(np.diff(weights)) > ALIKE)):
            pair = self.whitened[place : place + 2]
            # Among thousands of arms, two have the same leverage by chance. Twins also agree in Σ ⟨x, y⟩⁴.
            first, second = squared_norms((pair @ self.whitened.T) ** 2)
            if math.isclose(first, second, rel_tol=ALIKE) and not np.array_equal(*pair):
                return True
        return False


def line_up(arms: Floats, lots: np.random.Generator | None = None) -> LineUp:
    """Twins stand in an order drawn from `lots`, or else by their features."""
    # Sorted by their features first, so that not even rounding depends on the file's order.
    by_features = np.lexsort(-arms.T[::-1])
    whitened = arms[by_features] @ span_basis(arms[by_features])
    leverages = squared_norms(whitened)
    by_leverage = np.argsort(-leverages)
    leverages = leverages[by_leverage]
    like_the_next = leverages[1:] >= leverages[:-1] * (1 - ALIKE)

    # Arms of one leverage form a group. The groups keep their order, and each is put in order within.
    # A lot goes with its arm, and not with its place, which rounding decided.
    groups = np.concatenate(([0], np.cumsum(~like_the_next)))
    within_a_group = by_leverage if lots is None else lots.random(len(arms))[by_leverage]
    places = by_leverage[np.lexsort((within_a_group, groups))]
    return LineUp(by_features[places], whitened[places], like_the_next)
