"""Axes with round ticks, linear or logarithmic."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.common.arrays import Floats
from ...engine.common.formatting import tick_label

TICK_STEPS = (1, 2, 2.5, 4, 5, 10)
LITTLE_STRETCH, MOST_STRETCH = 1.2, 1.35


class Axis(NamedTuple):
    """Maps values to shares of its length, from 0 to 1."""

    low: float
    high: float
    log: bool = False
    names: Sequence[str] = ()  # of the values 0, 1, 2, ..., which are then the ticks

    @classmethod
    def around(cls, values: Floats, log: bool = False, decades: int = 30) -> Axis:
        """From zero to a round number past the values, or from one power of ten to another."""
        values = values[np.isfinite(values) & (values > 0)]
        top = float(values.max()) if len(values) else 1.0
        if not log:
            return cls(0.0, round_above(top))
        high = math.ceil(math.log10(top))
        low = math.floor(math.log10(values.min())) if len(values) else 0
        return cls(10.0 ** max(min(low, high - 1), high - decades), 10.0**high, log=True)

    @classmethod
    def spanning(cls, values: Floats, margins: tuple[float, float] = (0.1, 0.1)) -> Axis:
        """From the least value to the largest, with these shares of that range added below and above."""
        low, high = float(values.min()), float(values.max())
        size = max(high - low, 1e-9 * abs(high)) or 1.0
        return cls(low - margins[0] * size, high + margins[1] * size)

    def place(self, values: Floats) -> Floats:
        """As shares of the axis. Zero on a log axis falls far below it."""
        if self.log:
            return (np.log(np.maximum(values, 1e-300)) - math.log(self.low)) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def value_at(self, places: Floats) -> Floats:
        return self.low * (self.high / self.low) ** places if self.log else self.low + places * (self.high - self.low)

    def widened(self, factor: float) -> Axis:
        return self._replace(high=float(self.value_at(np.array(factor))))

    def spread(self, count: int) -> Floats:
        return self.value_at(np.linspace(0, 1, count))

    def ticks(self, most: int) -> list[float]:
        most = max(most, 2)
        if self.names:
            return list(range(len(self.names)))
        if self.log:
            first = math.ceil(math.log10(self.low) - 1e-9)
            last = math.floor(math.log10(self.high) + 1e-9)
            powers = range(first, last + 1, max(math.ceil((last - first + 1) / most), 1))
            return [10.0**power for power in powers] or [self.low, self.high]
        return self._multiples_of(round_above((self.high - self.low) / (most - 0.01), (1, 2, 5, 10)))

    def _multiples_of(self, step: float) -> list[float]:
        return [step * k for k in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]

    def on_cells(self, cells: int, most: int) -> tuple[Axis, list[float]]:
        """Stretched a little, so that its ticks lie a whole number of cells apart. Returns those ticks too."""
        if self.log or self.names:
            choices = [self.ticks(count) for count in range(max(most, 2), 1, -1)]
        else:
            least = round_above((self.high - self.low) / (max(most, 2) - 0.01), TICK_STEPS)
            power = 10.0 ** math.floor(math.log10(least))
            steps = (step * power * scale for scale in (1, 10) for step in TICK_STEPS[:-1])
            choices = [self._multiples_of(step) for step in steps if step >= least * (1 - 1e-9)]

        def stretch(ticks: list[float]) -> float:
            apart = float(np.diff(self.place(np.array(ticks[:2])))[0]) * (cells - 1)
            return 1.0 if len(ticks) == 2 else apart / math.floor(apart + 1e-9) if apart >= 1 else math.inf

        # The most ticks that cost little room. Two are always evenly spaced, and so cost none.
        choices = [ticks for ticks in choices if len(ticks) > 1] or [[self.low, self.high]]
        ticks = next((ticks for ticks in choices if stretch(ticks) <= LITTLE_STRETCH), None) or min(
            choices, key=stretch
        )
        if stretch(ticks) > MOST_STRETCH:
            return self, [ticks[0], ticks[-1]]
        return self.widened(stretch(ticks)), ticks


def round_above(value: float, steps: tuple[float, ...] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in steps if step * power >= value * (1 - 1e-12))


def tick_labels(values: Sequence[float]) -> list[str]:
    """With as many figures as it takes to tell them apart, on an axis that does not start at 0."""
    size = max(map(abs, values), default=0.0)
    step = abs(values[1] - values[0]) if len(values) > 1 else size
    is_narrow = len(values) > 1 and 0 < 100 * abs(values[-1] - values[-2]) < size
    digits = min(math.floor(math.log10(size)) - math.floor(math.log10(step) + 1e-6) + 1, 12) if is_narrow else 3
    return [tick_label(value, digits) for value in values]
