"""Array types, and how to make an array safe to share."""

import pickle
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


def frozen(values: Any, dtype: Any = None) -> NDArray[Any]:
    """A read-only array that owns its data. One that is so already is shared, not copied."""
    array = np.asarray(values, dtype)
    if array.flags.writeable or array.base is not None:
        array = array.copy()
        array.flags.writeable = False
    return array


def squared_norms(rows: Floats) -> Floats:
    return np.vecdot(rows, rows)


def highest(values: NDArray[Any]) -> Any:
    """`values.max()` as a Python number, in half the time if the array is small."""
    return values.item(values.argmax())


def lowest(values: NDArray[Any]) -> Any:
    return values.item(values.argmin())


def pickled(value: object) -> bytes:
    """Protocol 5 keeps arrays read-only. To numba a writeable one is another type, to be compiled anew."""
    return pickle.dumps(value, protocol=5)


def triangle_of(rows: Floats) -> Floats:
    """The R of a QR decomposition. NumPy's own mode for this spends a third of its time on building the mask."""
    packed = np.linalg.qr(rows, mode="raw")[0].T[: rows.shape[1]]
    return packed * _upper_mask(packed.shape)


@lru_cache(maxsize=32)
def _upper_mask(shape: tuple[int, int]) -> Floats:
    return np.triu(np.ones(shape))


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value
