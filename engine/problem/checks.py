"""Checks of the numbers and names that an instance is made from."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common import limits
from ..common.arrays import Floats
from ..common.errors import BanditscopeError
from ..common.formatting import counted, printable


def checked_arms(arms: Any, axes: tuple[int, ...] = (2,)) -> Floats:
    if isinstance(arms, list) and arms and all(isinstance(arm, list) for arm in arms):
        for row, arm in enumerate(arms, start=1):
            if len(arm) != len(arms[0]):
                raise BanditscopeError(
                    f"arms: row {row} has {counted(len(arm), 'number')}, but row 1 has {len(arms[0])}."
                )
    if isinstance(arms, np.ndarray) and arms.ndim >= 2:
        limits.check_shape(arms.shape[-2], arms.shape[-1], "arms")
    features = checked_numbers("arms", arms, axes)
    limits.check_shape(features.shape[-2], features.shape[-1], "arms")
    return features


def checked_numbers(key: str, values: Any, axes: tuple[int, ...]) -> Floats:
    expected = ("a number", "a list of numbers", "a list of rows of numbers, one row an arm")[axes[0]]
    try:
        array = np.array(values, dtype=float, order="C")
    except TypeError, ValueError, OverflowError:
        raise BanditscopeError(f"{key} must be {expected}.") from None
    if array.ndim not in axes or not array.size:
        raise BanditscopeError(f"{key} must be {expected}, and not empty.")
    sizes = np.abs(array)
    largest = sizes.max()
    if not largest <= limits.LARGEST:
        place = np.argwhere(~(sizes <= limits.LARGEST))[0]
        parts = [f"{axis} {index + 1}" for axis, index in zip(("column", "row", "round"), place[::-1], strict=False)]
        raise BanditscopeError(
            f"{', '.join([key, *parts[::-1]])}: {array[tuple(place)]} is not a finite number "
            f"of size {limits.LARGEST:g} or less."
        )
    if 0 < largest < limits.SMALLEST:
        raise BanditscopeError(f"{key} is smaller than the limit of {limits.SMALLEST:g}; use other units.")
    array[sizes < limits.SMALLEST * largest] = 0.0  # below any rounding, and a source of overflow
    array.flags.writeable = False
    return array


def checked_names(names: Sequence[str] | None, count: int) -> tuple[str, ...]:
    if names is None:
        return tuple(f"x{arm}" for arm in range(count))
    if len(names) != count:
        raise BanditscopeError(f"names has {counted(len(names), 'name')} for {counted(count, 'arm')}.")
    cleaned = [printable(str(name)).strip() or f"x{arm}" for arm, name in enumerate(names)]
    # A sentence must be able to say which arm it means, so repeated names get the arm's number.
    uses = Counter(cleaned)
    return tuple(name if uses[name] == 1 else f"{name} #{arm}" for arm, name in enumerate(cleaned))


def checked_size(key: str, value: Any, what: str) -> float:
    size = float(checked_numbers(key, value, axes=(0,)))
    if size < 0:
        raise BanditscopeError(f"{key} is {what} and cannot be negative; got {value}.")
    return size
