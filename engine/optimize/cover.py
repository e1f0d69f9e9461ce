"""The cheapest cover of differences: the fewest pulls that give each difference of two arms a variance of 1."""

import numpy as np

from ..common.arrays import Floats, Mask, squared_norms
from .conditioning import whitener
from .standard_form import bounds, rough_answer

TOLERANCE = 0.05
MOST_STEPS = 2000
LEAST_SHARE = 1e-9
MOST_PAIRS_AT_ONCE = 300


def cover_of_differences(arms: Floats, among: Mask) -> Floats:
    """Pulls of any of the arms, which must span, for all differences of those `among`. Their total is ρ."""
    members = arms[among]
    if len(members) * (len(members) - 1) // 2 <= MOST_PAIRS_AT_ONCE:
        pairs = np.triu_indices(len(members), k=1)
        return _cover(arms, members[pairs[0]] - members[pairs[1]])

    # Cover each member's furthest partner, and add the pairs that this leaves out, until there are none.
    targets = np.empty((0, arms.shape[1]))
    pulls = np.zeros(len(arms)) + LEAST_SHARE
    # Among equally far partners each takes the next in line. Were it the first, the pairs would all share one arm.
    places = np.arange(len(members))
    preference = 1 - 1e-9 * ((places - places[:, None]) % len(members)) / len(members)
    while True:
        variances = pair_variances(members @ whitener(arms, pulls))
        partners, worst = (variances * preference).argmax(axis=1), variances.max(axis=1)
        if len(targets) and worst.max() <= 1 + TOLERANCE:
            return pulls * worst.max()
        chosen = np.argsort(-worst)[: 4 * arms.shape[1]]
        targets = np.concatenate((targets, members[chosen] - members[partners[chosen]]))
        pulls = _cover(arms, targets)


def pair_variances(whitened: Floats) -> Floats:
    """‖x − y‖² for every pair of rows."""
    centred = whitened - whitened[0]  # or a large common part would drown small differences in rounding
    lengths = squared_norms(centred)
    return np.maximum(lengths[:, None] + lengths - 2 * centred @ centred.T, 0.0)


def _cover(arms: Floats, targets: Floats) -> Floats:
    if not targets.any():  # the arms differ only by rounding
        return np.full(len(arms), LEAST_SHARE)
    pulls, multipliers = rough_answer(arms, targets, MOST_STEPS, TOLERANCE, LEAST_SHARE)
    return pulls * bounds(arms, targets, pulls, multipliers).loads.max()
