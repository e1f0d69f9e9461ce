"""Fills in the sentence of a step."""

import re
from collections.abc import Sequence
from numbers import Real
from string import Formatter
from typing import Any

import numpy as np

from ..common.errors import BanditscopeError
from ..common.formatting import counted, listed, number, printable
from ..steps.estimate import Estimate
from ..steps.readings import Active, Gauge, PerArm, Scalar
from ..steps.step import Step


class Sentences(Formatter):
    """`str.format` with the names of the arms, plurals, and numbers as the screen writes them."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def of(self, step: Step) -> str:
        if not isinstance(step.say, str):
            raise BanditscopeError('A Step takes a key and then a sentence, as in Step("explore", "Pulled.").')
        for name, value in step.values.items():
            if (
                isinstance(value, Gauge | PerArm | Active | Estimate)
                and f"{{{name}" not in step.say
                and all(value is not r for r in step.readings)
            ):
                raise BanditscopeError(f"To show {name}, pass it to Step without `{name}=`.")
        # With no values it may be an f-string whose braces are its own.
        is_template = step.values or re.search(r"\{\w+:arms?\}", step.say)
        try:
            return printable(self.vformat(step.say, (), step.values) if is_template else step.say)
        except KeyError as missing:
            raise BanditscopeError(f"The sentence names {missing}; pass it to Step as {missing.args[0]}=...") from None

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "arm":
            return self.names[int(value)]
        if format_spec == "arms":
            return listed([self.names[arm] for arm in np.asarray(value).ravel().nonzero()[0].tolist()])
        if isinstance(value, Gauge):
            return value.comparison
        if isinstance(value, Scalar):
            value = value.value
        if not isinstance(value, (int, float, Real)):  # the first two are far quicker to test
            return format(value, format_spec)
        if len(format_spec) > 1 and format_spec.isalpha():
            return counted(value, format_spec)
        return format(value, format_spec) if format_spec else number(value)
