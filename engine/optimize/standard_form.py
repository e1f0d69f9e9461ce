"""The allocation programme in standard form, and the bounds that certify an answer.

Minimise Σ p over p ≥ 0, subject to g_j = v_j' H⁻¹ v_j ≤ 1, where H = Σ p_i u_i u_i'.
p_i is the regret spent on arm i; the u are the sources of information and the v its targets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, squared_norms
from .conditioning import whitener

# (sources, targets, tolerance) -> (spending p, multipliers λ), or None where the method gives up.
Method = Callable[[Floats, Floats, float], tuple[Floats, Floats] | None]


class Bounds(NamedTuple):
    """What an answer proves about the least cost, and where it could still improve."""

    lower: float
    upper: float
    loads: Floats  # g_j, by target
    values: Floats  # s_i = Σ_j λ_j (u_i' H⁻¹ v_j)², by source: what more spending there would buy

    def within(self, tolerance: float) -> bool:
        return self.upper - self.lower <= tolerance * self.lower


def bounds(sources: Floats, targets: Floats, spending: Floats, multipliers: Floats) -> Bounds:
    """Valid for any p that spans and any λ ≥ 0, so no solver's word has to be taken."""
    root = whitener(sources, spending)
    return whitened_bounds(sources.dot(root), targets.dot(root), spending, multipliers)


def whitened_bounds(sources: Floats, targets: Floats, spending: Floats, multipliers: Floats) -> Bounds:
    loads = squared_norms(targets)
    values = np.vecdot(sources.dot((targets.T * multipliers).dot(targets)), sources)
    return Bounds(
        lower=float(multipliers.dot(loads) ** 2 / (multipliers.sum() * values.max())),
        upper=float(spending.sum() * loads.max()),
        loads=loads,
        values=values,
    )


def rough_answer(
    sources: Floats, targets: Floats, steps: int, tolerance: float = 0.0, least: float = 1e-20
) -> tuple[Floats, Floats]:
    """Multiplicative steps. A few show which arms and constraints will matter; more reach a loose `tolerance`."""
    spending, multipliers = np.ones(len(sources)), np.ones(len(targets))
    for _ in range(steps):
        found = bounds(sources, targets, spending, multipliers)
        if tolerance and found.within(tolerance):
            break
        multipliers = multipliers * np.sqrt(found.loads)
        spending = spending * np.sqrt(np.maximum(found.values, 0))  # a useless source's 0 can round below it
        multipliers /= multipliers.sum()
        # A source that is alone in its direction must not fade away, or H turns singular.
        spending = np.maximum(spending / spending.sum(), least)
    return spending, multipliers
