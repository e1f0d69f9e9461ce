"""Rows as CSV text that is safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from typing import Any

from .arrays import plain
from .formatting import printable


def as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    rows = list(rows)
    headers = list({key: None for row in rows for key in row})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, headers))
    writer.writerows([_cell(row.get(header)) for header in headers] for row in rows)
    return text.getvalue()


def rows_of(before: Mapping[str, Any], users: Mapping[str, Any], after: Mapping[str, Any]) -> list[dict[str, Any]]:
    """From three sets of columns. A user's header that is also one of ours gives way."""
    ours = {header.casefold() for header in (*before, *after)}
    middle = {f"{header} (setting)" if header.casefold() in ours else header: cells for header, cells in users.items()}
    columns = {**before, **middle, **after}
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*map(plain, columns.values()), strict=True)]


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it
    return "" if value is None or not math.isfinite(value) else value
