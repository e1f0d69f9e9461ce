"""A fixed set of arms, with what follows from their features alone and so serves every seed."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..common.arrays import Floats, Ints, Mask, frozen, squared_norms
from ..optimize.conditioning import span_basis, split_space, unit_rows
from ..optimize.cover import cover_of_differences
from ..optimize.design import Design, optimal_design
from ..optimize.whitening import Whitening, whitening_of
from .contexts import Contexts, rotated

REMEMBERED_SUBSETS = 64


class ArmSet(Contexts):
    """The same arms in every round."""

    changing = False

    def __init__(self, features: Floats) -> None:
        self.features: Floats = frozen(features)
        self.shape = (features.shape[0], features.shape[1])
        self.longest = float(np.sqrt(squared_norms(features).max()))
        self._subsets: dict[tuple[str, bytes], Any] = {}

    def block(self, start: int, stop: int) -> Floats:
        if stop - start == 1:  # by far the most common, and broadcasting is slow to set up
            return self.features[None]
        return np.broadcast_to(self.features, (stop - start, *self.shape))

    def extremes(self, theta: Floats) -> Floats:
        return self.features[None]

    def turned(self, order: Ints, rotation: Floats) -> Contexts:
        return ArmSet(rotated(self.features[order], rotation))

    @cached_property
    def basis(self) -> Floats:
        return frozen(span_basis(self.features))

    @cached_property
    def coordinates(self) -> Floats:
        """The arms, whitened within their span, where neither units nor repeated columns matter."""
        return frozen(self.features @ self.basis)

    @cached_property
    def whitening(self) -> Whitening:
        return whitening_of(self.features, self.basis)

    @property
    def rank(self) -> int:
        return self.basis.shape[1]

    def copies_of(self, arm: int) -> Mask:
        return np.asarray((self.features == self.features[arm]).all(axis=1))

    def design(self, active: Mask, lots: np.random.Generator) -> Design:
        """The D-optimal design on the active arms. The others have weight 0 and no variance."""

        def solve(lots: np.random.Generator | None) -> Design:
            found = optimal_design(self.features[active], lots=lots)
            weights = np.zeros(len(active))
            weights[active] = found.weights
            variances = np.full(len(active), np.nan)
            variances[active] = found.variances
            return replace(found, weights=frozen(weights), variances=frozen(variances))

        for_every_seed = self._remembered("design", active, lambda: solve(None))
        return solve(lots) if for_every_seed.splits_twins else for_every_seed

    def cover_of_differences(self, active: Mask) -> Floats:
        return self._remembered("cover", active, lambda: frozen(cover_of_differences(self.coordinates, active)))

    def seen_and_unseen(self, pulled: Mask) -> tuple[Floats, Floats]:
        """The directions, in `coordinates`, that pulls of these arms measure, and those that they do not."""
        return self._remembered("span", pulled, lambda: split_space(unit_rows(self.coordinates[pulled])))

    def _remembered[Value](self, what: str, subset: Mask, compute: Callable[[], Value]) -> Value:
        key = (what, subset.tobytes())
        value = self._subsets.pop(key) if key in self._subsets else compute()  # put back last, as the most recent
        self._subsets[key] = value
        if len(self._subsets) > REMEMBERED_SUBSETS:
            del self._subsets[next(iter(self._subsets))]
        return value
