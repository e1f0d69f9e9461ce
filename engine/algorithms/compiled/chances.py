"""A distribution over arms, inside the compiled loop."""

import math

from ...common.arrays import Floats
from .compiler import kernel
from .vectors import fill, largest

LOG_OF_NO_CHANCE = -94.0  # even beside the least ridge, an arm with less is lost in rounding


@kernel
def normalise(log_chances: Floats, chances: Floats) -> None:
    """Chances in proportion to the exponentials. The logs are moved so that the largest is 0."""
    top, total = largest(log_chances), 0.0
    for i in range(len(chances)):
        log_chances[i] -= top
    fill(chances, 0.0)
    for i in range(len(chances)):
        if log_chances[i] > LOG_OF_NO_CHANCE:
            chances[i] = math.exp(log_chances[i])
            total += chances[i]
    for i in range(len(chances)):
        chances[i] /= total


@kernel
def drawn_from(chances: Floats, luck: float) -> int:
    for arm in range(len(chances) - 1):
        luck -= chances[arm]
        if luck < 0:
            return arm
    return len(chances) - 1
