"""Says how a table was read: its rows, every column's role, and the model's columns."""

from pathlib import Path
from typing import Any

from ...common.formatting import counted, listed, printable
from .column import Column
from .layout import Layout
from .model import INTERCEPT
from .roles import Role, Roles

MOST_NAMED = 30


def source_name(source: Path | Any) -> str:
    return source.name if isinstance(source, Path) else "the table"


def describe(source: Path | Any, layout: Layout, roles: Roles, arms: int, feature_names: tuple[str, ...]) -> str:
    has_intercept = feature_names[:1] == (INTERCEPT,)
    names = roles.only(Role.NAME)
    facts = [
        counted(arms, "arm") + (f" from {counted(layout.rows, 'row')}" if arms < layout.rows else ""),
        counted(len(feature_names) - has_intercept, "feature") + (" after an intercept" if has_intercept else ""),
        f"names from column {names.place}" if names else "no name column",
        *layout.remarks,
    ]
    by_role = [
        f"{role.value}: {listed([_described(column, roles) for column in columns], MOST_NAMED)}."
        for role in Role
        if (columns := roles.all(role))
    ]
    model = f"The model's columns: {listed(feature_names, MOST_NAMED)}."
    return "\n".join(map(printable, (f"Read {source_name(source)}: {', '.join(facts)}.", " ".join(by_role), model)))


def _described(column: Column, roles: Roles) -> str:
    role, detail = roles.of[column], ""
    if role is Role.LEFT_OUT:
        detail = roles.reasons.get(column, "")
    elif role is Role.FACTOR:
        detail = counted(column.number_of_levels, "level")
    elif role is not Role.NAME and column.code:
        detail = ", ".join(
            f"{word} = {number}" for word, number in sorted(column.code.items(), key=lambda pair: pair[1])
        )
    elif role is not Role.NAME:
        detail = "5% = 0.05" if "%" in column.text else column.unit and f"in {column.unit}"
    return f"{column.name} ({detail})" if detail else column.name
