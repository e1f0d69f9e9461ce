"""A step: one line of a listing, with a sentence and the readings that it sets."""

from collections.abc import Generator
from typing import Any

from ..common.errors import BanditscopeError, shown
from .estimate import Estimate
from .readings import Active, Chosen, Directions, Gauge, Later, PerArm, Phase, Scalar, Standing, Withdrawn

Reading = Scalar | PerArm | Gauge | Active | Chosen | Standing | Phase | Estimate | Directions | Later | Withdrawn


class Step:
    """One line of a listing, carried out.

    `say` is a template over `values`. It is filled only if someone watches: `{n}` gives a number,
    `{n:pull}` "3 pulls", `{i:arm}` an arm's name, `{mask:arms}` several, and a gauge its comparison.
    """

    __slots__ = ("key", "readings", "say", "values")

    def __init__(self, key: str, say: str, /, *readings: Reading, **values: Any) -> None:
        self.key = key
        self.say = say
        self.readings = readings
        self.values = values


type Steps[Result] = Generator[Step, None, Result]


def checked(reading: Any) -> Reading:
    if not isinstance(reading, Reading):
        raise BanditscopeError(f"A Step takes a key, a sentence, then readings such as Gauge; got {shown(reading)}.")
    return reading
