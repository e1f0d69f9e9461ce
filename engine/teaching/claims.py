"""The claims of a lesson and the checks of an assignment. Nothing in them is evaluated as code.

A claim is a fact, `not FACT`, or two sides compared. A side is a fact, a number, or NUMBER * FACT.
"""

import operator
import re
from collections.abc import Callable
from typing import Any

from ..common.errors import BanditscopeError, shown

Fact = float | int | bool | str
LookUp = Callable[[str], Fact]

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}


def value_of(claim: str, fact: LookUp, named_side: LookUp | None = None) -> Fact:
    """`named_side` looks up a side of a comparison, if that may be more than a fact."""
    compared = sides_of(claim, named_side or fact)
    if compared is None:
        name = claim.strip()
        return not fact(name.removeprefix("not ").strip()) if name.startswith("not ") else fact(name)
    left, sign, right = compared
    if isinstance(left, str) != isinstance(right, str):
        raise BanditscopeError(f"The claim {shown(claim)} compares a name with a number.")
    return bool(COMPARISONS[sign](left, right))


def sides_of(claim: str, fact: LookUp) -> tuple[Any, str, Any] | None:
    """The two values and the sign between them, or None if the claim compares nothing."""
    left, *rest = re.split(rf"\s+({'|'.join(COMPARISONS)})\s+", claim.strip(), maxsplit=1)
    return (_side(left, fact), rest[0], _side(rest[1], fact)) if rest else None


def _side(text: str, fact: LookUp) -> Fact:
    factor, times, rest = text.partition(" * ")
    try:
        return float(factor) * float(fact(rest.strip())) if times else float(text)
    except ValueError:
        return fact(text)
