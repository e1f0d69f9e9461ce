"""The allocation programme in closed form, where only one direction lies beside the best arm, as with two features.

Every source then measures the same thing. So all is spent on the cheapest one, u, until the hardest target v is met:

    p = v² / u²
"""

import numpy as np

from ..common.arrays import Floats

NEARLY_AS_CHEAP = 0.99


def along_one_direction(sources: Floats, targets: Floats, tolerance: float) -> tuple[Floats, Floats] | None:
    """None where another source is nearly as cheap. The general method then shares the spending between them."""
    supplied, needed = sources[:, 0] ** 2, targets[:, 0] ** 2
    is_cheapest = supplied >= NEARLY_AS_CHEAP * supplied.max()
    if np.count_nonzero(is_cheapest) != 1:
        return None
    return is_cheapest * (needed.max() / supplied.max()), 1.0 * (needed == needed.max())
