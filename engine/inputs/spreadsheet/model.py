"""The model's columns: numbers as they are, a 0/1 column for each level of a factor, then squares and products."""

import math
import re
from collections.abc import Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ...common import limits
from ...common.arrays import Floats
from ...common.errors import BanditscopeError
from .column import Column
from .layout import Layout
from .options import ColumnName, TableOptions

INTERCEPT = "intercept"


class Term(NamedTuple):
    """One column of the model."""

    name: str
    values: Floats


def model_terms(features: Mapping[Column, Floats | None], layout: Layout, options: TableOptions) -> list[Term]:
    """`features` holds each column's numbers, or None for a factor."""
    rows = len(next(iter(features)).cells) if features else layout.rows
    terms = [Term(INTERCEPT, np.ones(rows))] if options.intercept else []
    # A factor's levels add up to 1. So once the model holds a constant, the first level is the baseline.
    has_a_constant = options.intercept
    contrasts: dict[Column, list[Term]] = {}
    for column, numbers in features.items():
        if numbers is None:
            levels = _indicators(column, len(terms))
            contrasts[column] = levels[1:]
            terms += levels[1:] if has_a_constant else levels
            has_a_constant = True
        else:
            contrasts[column] = [Term(column.name, numbers)]
            terms += contrasts[column]

    for column in _squared(features, layout, options.squares or []):
        terms.append(Term(f"{column.name}²", contrasts[column][0].values ** 2))
    for columns in _multiplied(features, layout, options.interactions or []):
        _check_size(len(terms) + math.prod(len(contrasts[column]) for column in columns), rows, "interactions")
        for parts in product(*(contrasts[column] for column in columns)):
            terms.append(Term("×".join(part.name for part in parts), np.prod([part.values for part in parts], axis=0)))
    return terms


def _indicators(column: Column, terms_so_far: int) -> list[Term]:
    level_of = column.levels
    levels = sorted(set(level_of.values()), key=_natural_order)
    _check_size(terms_so_far + len(levels) - 1, len(column.cells), f"the levels of {column.title}")
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([places[level_of[cell]] for cell in column.cells])
    return [Term(f"{column.name}={level}", (codes == place).astype(float)) for level, place in places.items()]


def _natural_order(level: str) -> list[str]:
    """By the alphabet, but 9 before 10. The order of the rows must not pick the baseline."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", level.casefold())]


def _check_size(terms: int, rows: int, cause: str) -> None:
    limits.FEATURES.check(terms, cause)
    limits.MODEL_ENTRIES.check(terms * rows, cause)


def _feature(name: ColumnName, features: Mapping[Column, Floats | None], layout: Layout) -> Column:
    if (column := layout.column(name)).place not in (by_place := {feature.place: feature for feature in features}):
        raise BanditscopeError(f"{column.title} is not a feature, so it has no square and no interaction.")
    return by_place[column.place]


def _squared(features: Mapping[Column, Floats | None], layout: Layout, names: list[ColumnName]) -> list[Column]:
    can_bend = [column for column, values in features.items() if names and values is not None and len(set(values)) > 2]
    if names == ["all"]:
        return can_bend
    columns = list(dict.fromkeys(_feature(name, features, layout) for name in names))
    for column in columns:
        if column not in can_bend:
            raise BanditscopeError(
                f"{column.title} is not numbers with three values or more, so its square adds nothing."
            )
    return columns


def _multiplied(
    features: Mapping[Column, Floats | None], layout: Layout, names: list[ColumnName]
) -> list[tuple[Column, ...]]:
    """a:b is that one product. Columns that are named alone are multiplied in every pair."""
    if names == ["all"]:
        return list(combinations(features, 2))
    headers = [column.header for column in features]
    split = [[name] if name in headers else re.split("[:*×]", str(name)) for name in names]
    groups = [[_feature(part, features, layout) for part in parts] for parts in split]
    alone = list(dict.fromkeys(group[0] for group in groups if len(group) == 1))
    if len(alone) == 1:
        raise BanditscopeError(
            f"An interaction needs a second column beside {alone[0].name}, as in `interactions=a,b`."
        )
    products = [*combinations(alone, 2), *(group for group in groups if len(group) > 1)]
    order = list(features)
    return list(dict.fromkeys(tuple(sorted(columns, key=order.index)) for columns in products))
