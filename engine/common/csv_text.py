"""Rows as CSV text that is safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from typing import Any

from .formatting import printable


def as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    rows = list(rows)
    headers = list({key: None for row in rows for key in row})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, headers))
    writer.writerows([_cell(row.get(header)) for header in headers] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it
    return "" if value is None or not math.isfinite(value) else value
