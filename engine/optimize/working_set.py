"""Large allocation programmes, solved on the few arms and constraints that matter."""

import numpy as np

from ..common.arrays import Floats, Mask
from .conditioning import spanning_rows, whitener
from .standard_form import Method, bounds, rough_answer

ROUGH_TOLERANCE = 1e-2
LOW_RANK = 5  # up to here, the first working set is nearly right, so a rough solve on it would be wasted
MOST_ROUNDS = 60


def on_working_set(method: Method, sources: Floats, targets: Floats, tolerance: float) -> tuple[Floats, Floats] | None:
    rank = sources.shape[1]
    spending, multipliers = rough_answer(sources, targets, steps=15)
    root = whitener(sources, spending)
    used = _largest_that_span(spending, 4 * rank, np.sqrt(spending)[:, None] * (sources @ root))
    watched = _largest_that_span(multipliers, rank, targets @ root)
    aim = ROUGH_TOLERANCE if rank > LOW_RANK else tolerance

    for _ in range(MOST_ROUNDS):
        answer = method(sources[used], targets[watched], aim)
        if answer is None:
            return None
        spending, multipliers = np.zeros(len(sources)), np.zeros(len(targets))
        spending[used], multipliers[watched] = answer
        found = bounds(sources, targets, spending, multipliers)
        if found.within(tolerance):
            return spending, multipliers
        most = max(2 * rank, 20)
        violations = _admit(used, found.values, most) + _admit(watched, found.loads, most)
        if not violations and aim == tolerance:
            return spending, multipliers
        if violations <= rank:
            aim = tolerance
    return None


def _largest_that_span(scores: Floats, count: int, rows: Floats) -> Mask:
    chosen = np.zeros(len(scores), bool)
    chosen[scores.argsort()[-count:]] = True
    chosen[spanning_rows(rows)] = True
    return chosen


def _admit(members: Mask, scores: Floats, most: int) -> int:
    """Add the outsiders that beat every member, and as many runners-up. Returns how many did beat them."""
    violations = int(np.count_nonzero(scores > scores[members].max()))
    outsiders = np.flatnonzero(~members)
    members[outsiders[(-scores[outsiders]).argsort()[: min(2 * violations, most)]]] = True
    return violations
