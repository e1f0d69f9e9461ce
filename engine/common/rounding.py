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
    total = int(total)
    parts = (np.rint(shares / shares.max() * 2**40) if shares.dtype.kind == "f" else shares).astype(np.int64)
    whole = exact_sum(parts)
    # The counts must add up exactly. So where a product could overflow, it is taken in Python's integers.
    products = (parts if whole * max(total, 1) <= MOST_PULLS else parts.astype(object)) * total
    counts = (products // whole).astype(np.int64)
    if spare := total - exact_sum(counts):
        remainders = (products % whole / whole).astype(float)
        counts[np.lexsort((rng.random(len(counts)), -remainders))[:spare]] += 1
    return counts


def exact_sum(counts: Ints) -> int:
    """In Python's integers, since a plan's counts can add up to more than an int64 holds."""
    return sum(counts.tolist())
