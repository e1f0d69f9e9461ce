"""A run's random numbers, in separate streams, so that drawing more of one kind never changes another."""

import zlib
from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """What a stream is for. The numbers are part of every run's seed."""

    REWARDS = 0
    ALGORITHM = 1
    LUCK_OF_A_ROUND = 2
    MISFIT = 3
    SHUFFLE = 4
    ARMS = 5


def random_stream(seed: int, name: str, purpose: Purpose) -> np.random.Generator:
    """Keyed on the seed and the algorithm's declared name alone, so that no other algorithm can change a run."""
    key = (zlib.crc32(name.encode()), int(purpose))
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
