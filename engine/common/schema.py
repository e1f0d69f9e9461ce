"""Checks a table of values against a dataclass: an algorithm's parameters, or an instance's fields."""

import dataclasses
import math
import typing
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, inspect

from .arrays import plain
from .errors import BanditscopeError, shown, unknown
from .limits import Limit
from .value_syntax import value_text

Positive = Annotated[float, Meta(gt=0, le=1e15)]
NonNegative = Annotated[float, Meta(ge=0, le=1e15)]
Factor = Annotated[float, Meta(ge=1.001, le=1e15)]
Penalty = Annotated[float, Meta(gt=0, le=1e70)]
Count = Annotated[int, Meta(ge=1)]
BatchCount = Annotated[int, Meta(ge=1, le=1000)]


def parameter(default: Any, meaning: str, shapes_the_instance: bool = False, is_truth: bool = False) -> Any:
    """A field of a dataclass, with what `Parameter` tells of it."""
    about = {"meaning": meaning, "shapes_the_instance": shapes_the_instance, "is_truth": is_truth}
    return dataclasses.field(default=default, metadata=about)


class Parameter(NamedTuple):
    """What is known of one field that users can set."""

    attribute: str
    annotation: Any
    default: Any
    meaning: str
    shapes_the_instance: bool = False  # a number that is worth nudging, to see what happens
    is_truth: bool = False  # it gives θ away, and so is hidden along with it

    @property
    def required(self) -> bool:
        return self.default is dataclasses.MISSING

    @property
    def accepts(self) -> str:
        return _described(inspect.type_info(self.annotation))

    @property
    def options(self) -> list[Any]:
        """The values that can be named, as opposed to numbers."""
        return _options(inspect.type_info(self.annotation))

    @property
    def first_number(self) -> int | float:
        """One that it accepts, and of its own type: 1, unless that is too small."""
        info = inspect.type_info(self.annotation)
        kinds = info.types if isinstance(info, inspect.UnionType) else (info,)
        found = next((kind for kind in kinds if isinstance(kind, inspect.FloatType | inspect.IntType)), None)
        least = max(found.ge or 1, 1) if found else 1
        return float(least) if isinstance(found, inspect.FloatType) else int(least)


@lru_cache(maxsize=128)  # bounded, since each run of a user's file makes a new class
def parameters_of(kind: type) -> dict[str, Parameter]:
    """By the name that users type: `lambda` for the attribute `lambda_`."""
    if not dataclasses.is_dataclass(kind):
        return {}
    hints = typing.get_type_hints(kind, include_extras=True)
    return {
        field.name.rstrip("_"): Parameter(
            field.name,
            hints[field.name],
            field.default if field.default_factory is dataclasses.MISSING else field.default_factory(),
            field.metadata.get("meaning", ""),
            field.metadata.get("shapes_the_instance", False),
            field.metadata.get("is_truth", False),
        )
        for field in dataclasses.fields(kind)
        if field.init
    }


def build[Built](kind: type[Built], values: Mapping[str, Any], what: str) -> Built:
    """`what` names a key's role in messages, such as "e4 parameter"."""
    known = parameters_of(kind)
    arguments = {}
    for key, value in values.items():
        if key not in known:
            raise unknown(what, key, known)
        arguments[known[key].attribute] = _converted(value, known[key], f"{what} {key}")
    for key, field in known.items():
        if field.required and key not in values:
            raise BanditscopeError(f"The {what} {key} is missing. It must be {field.accepts}.")
    return kind(**arguments)


def whole_number(name: str, value: Any, limit: Limit, least: int = 1) -> int:
    converted = _converted(value, Parameter(name, Annotated[int, Meta(ge=least)], None, ""), f"value of {name}")
    limit.check(converted)
    return converted


def _converted(value: Any, field: Parameter, name: str) -> Any:
    value = plain(value)
    # 1e6 is how people write a million, and TOML reads it as a float.
    whole = isinstance(value, float) and math.isfinite(value) and value.is_integer()
    place = ""
    for candidate in (value, int(value)) if whole else (value,):
        try:
            converted = msgspec.convert(candidate, field.annotation)
        except (msgspec.ValidationError, OverflowError) as error:
            place = str(error).partition(" - at `$")[2].rstrip("`")
        else:
            if not isinstance(converted, float) or math.isfinite(converted):
                return converted
    if isinstance(value, str) and (words := [option for option in field.options if isinstance(option, str)]):
        hint = str(unknown("value", value, words)).rpartition(". ")[2]
        raise BanditscopeError(f"The {name} must be {field.accepts}; got {shown(value)}. {hint}")
    found = f"the entry at {place} (counting from 0) is not" if place else f"got {shown(value)}"
    raise BanditscopeError(f"The {name} must be {field.accepts}; {found}.")


def _options(kind: inspect.Type) -> list[Any]:
    match kind:
        case inspect.UnionType():
            return [option for member in kind.types for option in _options(member)]
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.BoolType():
            return [False, True]
    return []


def _described(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return " or ".join(_described(member) for member in kind.types if not isinstance(member, inspect.NoneType))
        case inspect.LiteralType() | inspect.BoolType():
            return " or ".join(map(value_text, _options(kind)))
        case inspect.IntType() | inspect.FloatType():
            bounds = zip(("above", "from", "below", "up to"), (kind.gt, kind.ge, kind.lt, kind.le), strict=True)
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return " ".join([noun, *(f"{word} {bound:g}" for word, bound in bounds if bound is not None)])
        case inspect.ListType():
            return f"a list, each entry {_described(kind.item_type)}"
        case inspect.StrType():
            return "text"
        case inspect.DictType():
            return "a table"
    return "a value of its declared type"
