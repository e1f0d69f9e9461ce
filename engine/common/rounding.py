"""Whole numbers and ties, decided so that neither units nor the order of the arms can matter."""

import math

import numpy as np

from .arrays import Floats, Ints

EQUAL = 1e-12  # values this close, relatively, are the same value
MOST_PULLS = 4e18  # fits in an int64


def round_up(values: Floats) -> Ints:
    values = np.minimum(values, MOST_PULLS)
    nearest = np.rint(values)
    return np.where(np.abs(values - nearest) <= EQUAL * values, nearest, np.ceil(values)).astype(np.int64)


def round_down(value: float) -> int:
    value = min(value, MOST_PULLS)
    nearest = round(value)
    return nearest if abs(value - nearest) <= EQUAL * value else math.floor(value)


def apportion(total: int, shares: Floats | Ints, rng: np.random.Generator) -> Ints:
    """Split `total` in proportion to `shares`, by largest remainders, with ties broken at random."""
    if shares.dtype.kind == "f":
        shares = np.rint(shares / shares.max() * 2**40).astype(np.int64)
    # Python's integers, since the products pass 2⁶⁴ and the parts must add up exactly.
    exact = shares.tolist()
    whole = sum(exact)
    parts = [divmod(share * total, whole) for share in exact]
    counts = np.array([part for part, _ in parts], np.int64)
    if spare := total - int(counts.sum()):
        remainders = np.array([remainder / whole for _, remainder in parts])
        counts[np.lexsort((rng.random(len(counts)), -remainders))[:spare]] += 1
    return counts


def pick_best(scores: Floats, rng: np.random.Generator) -> int:
    top = scores.item(scores.argmax())
    tied = (scores >= top - EQUAL * abs(top)).nonzero()[0]
    return tied.item(0 if len(tied) == 1 else rng.integers(len(tied)))


def exact_sum(counts: Ints) -> int:
    """In Python's integers, since a plan's counts can add up to more than an int64 holds."""
    return sum(counts.tolist())
