"""Arms that change from round to round. Any stretch of rounds can be read ahead, and read again."""

import math
from functools import cached_property, lru_cache

import numpy as np

from ..common.arrays import Floats, Ints, frozen, squared_norms
from ..optimize.conditioning import span_basis
from ..optimize.whitening import Whitening, whitening_of

SAMPLED_ARMS = 2000


class Contexts:
    """The arms of every round. Fixed arms are the special case `ArmSet`."""

    changing = True
    rounds = 2**62  # how many rounds there are arms for
    shape: tuple[int, int]  # arms × features
    longest: float  # max ‖x‖

    def block(self, start: int, stop: int) -> Floats:
        """The arms of rounds `start` to `stop`, counted from 0, as rounds × arms × features. Read-only."""
        raise NotImplementedError

    def set_numbers(self, start: int, stop: int) -> Ints:
        """Which set each round shows, from 0, where the arms come in known sets. Fixed arms are one set."""
        return np.zeros(stop - start, np.int64)

    def extremes(self, theta: Floats) -> Floats:
        """Rounds, as in `block`, among which each arm has its least and its largest ⟨x, θ⟩."""
        raise NotImplementedError

    def turned(self, order: Ints, rotation: Floats) -> Contexts:
        """With the arms in this order, and their features rotated."""
        raise NotImplementedError

    @cached_property
    def whitening(self) -> Whitening:
        """To coordinates that depend on no unit."""
        raise NotImplementedError

    @cached_property
    def block_length(self) -> int:
        """How many rounds to handle at once: few enough to stay in cache and to answer Ctrl-C."""
        return max(min(2**20 // math.prod(self.shape), 2**14), 1)


class ContextArray(Contexts):
    """Contexts that are given in full, or as a cycle that repeats."""

    def __init__(self, contexts: Floats, repeats: bool = False) -> None:
        # A short cycle is laid out many times over, so that most blocks are plain slices.
        self._contexts = frozen(np.tile(contexts, (2**16 // contexts.size + 1, 1, 1)) if repeats else contexts)
        self.shape = (contexts.shape[1], contexts.shape[2])
        self.longest = float(np.sqrt(squared_norms(contexts).max()))
        self._period, self._repeats = len(contexts), repeats
        if not repeats:
            self.rounds = len(contexts)

    def extremes(self, theta: Floats) -> Floats:
        return self._contexts[: self._period]

    def turned(self, order: Ints, rotation: Floats) -> Contexts:
        return ContextArray(rotated(self._contexts[: self._period, order], rotation), self._repeats)

    def block(self, start: int, stop: int) -> Floats:
        period = len(self._contexts)
        offset = start % period
        end = offset + stop - start
        return (self._contexts if end <= period else _joined([self._contexts] * (end // period + 1)))[offset:end]

    @cached_property
    def whitening(self) -> Whitening:
        """From a sample of rounds, unless that might miss a direction."""
        count, dimension = self.shape
        arms = sample = self._contexts.reshape(-1, dimension)
        rounds = max(SAMPLED_ARMS, 10 * dimension) // count + 1
        if rounds < len(self._contexts):
            sample = np.random.default_rng(0).choice(self._contexts, rounds, replace=False).reshape(-1, dimension)
        if (basis := span_basis(sample)).shape[1] < dimension:
            sample, basis = arms, span_basis(arms)
        return whitening_of(sample, basis).covering(arms)


class RandomUnitVectors(Contexts):
    """Drawn a page at a time from the seed and the page's number, so that no round has to be kept."""

    longest = 1.0

    def __init__(self, arms: int, features: int, seed: int) -> None:
        self.shape, self._seed = (arms, features), seed
        self._page_length = max(2**15 // (arms * features), 1)

    def block(self, start: int, stop: int) -> Floats:
        first = start // self._page_length
        last = max(stop - 1, start) // self._page_length
        pages = [_page(self._seed, page, self._page_length, self.shape) for page in range(first, last + 1)]
        offset = first * self._page_length
        return _joined(pages)[start - offset : stop - offset]

    def extremes(self, theta: Floats) -> Floats:
        direction = theta / (np.linalg.norm(theta) or 1.0)
        return np.broadcast_to(np.array([[direction], [-direction]]), (2, *self.shape))

    def turned(self, order: Ints, rotation: Floats) -> Contexts:
        return self  # they have neither an order nor a direction

    @cached_property
    def whitening(self) -> Whitening:
        """The unit sphere is in standard coordinates already."""
        return Whitening(np.eye(self.shape[1]), np.eye(self.shape[1]))


def rotated(arms: Floats, rotation: Floats) -> Floats:
    """Not by `@`, which may round two copies of an arm differently."""
    return np.einsum("...i,ij->...j", arms, rotation)


def _joined(pieces: list[Floats]) -> Floats:
    if len(pieces) == 1:
        return pieces[0]
    whole = np.concatenate(pieces)
    whole.flags.writeable = False
    return whole


@lru_cache(maxsize=8)
def _page(seed: int, page: int, length: int, shape: tuple[int, int]) -> Floats:
    stream = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(page,)))
    vectors = stream.standard_normal((length, *shape))
    return frozen(vectors / np.sqrt(squared_norms(vectors))[..., None])
