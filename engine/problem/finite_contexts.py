"""Contexts that are drawn, round by round, from a few sets of arms that are known in advance."""

from functools import cached_property, lru_cache

import numpy as np

from ..common.arrays import Floats, Ints
from ..optimize.whitening import Whitening
from .arm_set import ArmSet
from .contexts import Contexts, rotated

PAGE = 4096  # rounds drawn at a time


class FiniteContexts(Contexts):
    """An algorithm may know the sets, and which one a round shows. It may not know their chances."""

    def __init__(self, stacked: ArmSet, chances: Floats, seed: int) -> None:
        self.stacked = stacked  # the arms of all sets, one set after another
        self.sets = stacked.features.reshape(len(chances), -1, stacked.shape[1])
        self.shape = (self.sets.shape[1], self.sets.shape[2])
        self.longest = stacked.longest
        self._borders = tuple(np.cumsum(chances)[:-1].tolist())
        self._chances, self._seed = chances, seed

    def set_numbers(self, start: int, stop: int) -> Ints:
        first, last = start // PAGE, max(stop - 1, start) // PAGE
        pages = [_page(self._seed, page, self._borders) for page in range(first, last + 1)]
        return np.concatenate(pages)[start - first * PAGE : stop - first * PAGE]

    def block(self, start: int, stop: int) -> Floats:
        arms = self.sets[self.set_numbers(start, stop)]
        arms.flags.writeable = False
        return arms

    def extremes(self, theta: Floats) -> Floats:
        return self.sets

    def turned(self, order: Ints, rotation: Floats) -> Contexts:
        stacked = rotated(self.sets[:, order], rotation).reshape(self.stacked.shape)
        return FiniteContexts(ArmSet(stacked), self._chances, self._seed)

    @cached_property
    def whitening(self) -> Whitening:
        return self.stacked.whitening


@lru_cache(maxsize=8)
def _page(seed: int, page: int, borders: tuple[float, ...]) -> Ints:
    """From the seed and the page's number alone, so that any round can be read again."""
    stream = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(page,)))
    return np.searchsorted(borders, stream.random(PAGE), side="right")
