"""Any number on screen, as a formula, with this frame's values, a meaning and a source."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..common.formatting import number
from ..runs.frames import Frame
from ..steps.quantity import Quantity
from ..steps.readings import Gauge, InnerProduct, Inputs, PerArm, Scalar
from .reasons import WhyDesign, WhyWeights, reason_for

DIGITS = 6
MOST_TERMS = 4
_INPUT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Explanation:
    """One number, with the quantity that it is and the values that gave it."""

    key: str  # `Z`, `Z.threshold`, or a column and an arm such as `weight.2`
    name: str
    quantity: Quantity
    value: float
    inputs: Inputs
    reason: str = ""  # for a number that a programme gave, and no formula

    @property
    def formula(self) -> str:
        return _INPUT.sub(lambda match: self.quantity.describe_input(match[1])[0], self.quantity.formula)

    @property
    def arithmetic(self) -> str:
        """The formula with its values put in. Empty where there is none, as for an unbounded weight."""
        values = [self.inputs.get(name, math.nan) for name in self._input_names]
        if not all(isinstance(value, InnerProduct) or math.isfinite(value) for value in (self.value, *values)):
            return ""
        return _INPUT.sub(lambda match: _written(self.inputs[match[1]]), self.quantity.formula)

    @property
    def glossary(self) -> list[tuple[str, str]]:
        return [self.quantity.describe_input(name) for name in self._input_names]

    @property
    def _input_names(self) -> list[str]:
        return list(dict.fromkeys(_INPUT.findall(self.quantity.formula)))


def explanations(frame: Frame, names: Sequence[str], arms: Iterable[int]) -> list[Explanation]:
    """Of the gauges and single numbers, with their thresholds, and of these arms' cells. What is new comes first."""
    found = [one for reading in (*frame.gauges, *frame.scalars) for one in _of_reading(reading)]
    arms = list(arms)
    behind = []
    for key, column in frame.columns.items():
        cells = _of_column(column, names, arms)
        if isinstance(why := reason_for(frame, key), WhyWeights | WhyDesign):
            cells = [replace(cell, reason=why.in_words(arm, names)) for cell, arm in zip(cells, arms, strict=True)]
            behind += [cell for other in why.columns for cell in _of_column(other, names, arms)]
        found += cells
    found += behind
    defined = (one for one in found if not math.isnan(one.value))
    return sorted(defined, key=lambda one: (one.key.partition(".")[0] not in frame.fresh, math.isinf(one.value)))


def _of_column(column: PerArm, names: Sequence[str], arms: list[int]) -> list[Explanation]:
    quantity, values = column.quantity, column.values
    return [
        Explanation(
            f"{column.key}.{arm}",
            f"{quantity.symbol} of {names[arm]}",
            quantity,
            values.item(arm),
            column.inputs_of(arm),
        )
        for arm in arms
        if values is not None
    ]


def _of_reading(reading: Gauge | Scalar) -> Iterator[Explanation]:
    yield Explanation(reading.key, reading.quantity.symbol, reading.quantity, reading.value, reading.inputs)
    limit = reading.threshold if isinstance(reading, Gauge) else reading.limit
    if isinstance(limit, Scalar):
        yield Explanation(f"{reading.key}.threshold", limit.quantity.symbol, limit.quantity, limit.value, limit.inputs)


def _written(value: Any) -> str:
    if isinstance(value, InnerProduct):
        pairs = [(x, y) for x, y in zip(value.rows.tolist(), value.vector.tolist(), strict=True) if x]
        terms = [f"{_written(x)}·{_written(y)}" for x, y in pairs[:MOST_TERMS]]
        if rest := pairs[MOST_TERMS:]:
            terms.append(_written(sum(x * y for x, y in rest)))
        return " + ".join(terms) or "0"
    text = number(value, DIGITS).replace(",", "")
    return f"({text})" if value < 0 or "e" in text else text
