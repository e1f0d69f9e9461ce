"""Where a file's table lies: below any title, and above any sums and notes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...common.errors import BanditscopeError, shown, unknown
from ...common.formatting import counted, listed
from .cells import Row, Sheet, sheet_of_records
from .column import Column, decimal_mark, folded
from .footer import IsData, count_notes, count_summaries
from .header import ROWS_SAMPLED, find_start, gives_units
from .numbers import is_number
from .options import WORKBOOK_SUFFIXES, ColumnName, FileOptions
from .text_file import read_text_file
from .workbook import read_workbook


@dataclass(frozen=True)
class Layout:
    """A table's columns, and words about all else that its file held."""

    columns: list[Column]
    has_header: bool
    delimiter: str
    remarks: list[str]

    @property
    def rows(self) -> int:
        return len(self.columns[0].cells)

    def column(self, name: ColumnName) -> Column:
        """By its header, or by its number from 1."""
        matches = [column for column in self.columns if column.header and column.header == name]
        matches = matches or [c for c in self.columns if c.header and folded(c.header) == folded(str(name))]
        if len(matches) > 1:
            raise BanditscopeError(
                f"{counted(len(matches), 'column')} are headed {shown(name)}. Give a column's number."
            )
        matches = matches or [column for column in self.columns if str(column.place) == str(name)]
        if not matches:
            raise unknown("column", name, [column.header or str(column.place) for column in self.columns])
        return matches[0]

    def decimal_of(self, columns: list[Column], options: FileOptions) -> str:
        return options.decimal or decimal_mark(columns, self.delimiter)


def _unvouched(row: Row) -> bool:
    return False


def read_layout(
    source: Path | Any,
    options: FileOptions,
    is_data: IsData = _unvouched,
    check_early: Callable[[Sheet], None] = lambda sheet: None,
) -> Layout:
    """From a file, or from Python's records. `is_data` vouches for rows that are certainly not part of a footer.

    `check_early` may refuse a file before its layout is worked out, which is slow for a very large one.
    """
    if not isinstance(source, Path):
        sheet = sheet_of_records(source)
        return Layout(_columns(sheet.rows[0].cells, _some(sheet.rows[1:])), True, "", [])
    reader = read_workbook if source.suffix.lower() in WORKBOOK_SUFFIXES else read_text_file
    sheet = reader(source, options)
    check_early(sheet)
    return layout_of(sheet, options, is_data)


def layout_of(sheet: Sheet, options: FileOptions, is_data: IsData = _unvouched) -> Layout:
    rows = _some(sheet.rows[: max(len(sheet.rows) - (options.skip_footer or 0), 0)])
    first, has_header = find_start(rows, options.header)
    headers = rows[first].cells if has_header else []
    data = _some(rows[first + has_header :])
    units = [data.pop(0)] if has_header and gives_units(data[0], data[1:2]) else []
    repeated = [row for row in data if row.cells == headers]  # as in files that were joined
    data = _some([row for row in data if row.cells != headers])

    looks_for_a_footer = options.skip_footer is None
    notes = [data.pop() for _ in range(count_notes(data, is_data) if looks_for_a_footer else 0)]
    columns = _columns(headers, data)
    summaries = []
    if looks_for_a_footer and (count := count_summaries(data, columns, sheet.delimiter, is_data)):
        summaries, columns = data[-count:], _columns(headers, data[:-count])

    remarks = [sheet.remark, f"header in row {rows[first].number}" if has_header else "no header"]
    passed_over = {
        "a title": rows[:first],
        "units": units,
        "the header again": repeated,
        "a summary": summaries,
        "a note": notes[::-1],
    }
    remarks += [
        f"{row_list([r.number for r in some])} left out as {what}" for what, some in passed_over.items() if some
    ]
    return Layout(columns, has_header, sheet.delimiter, list(filter(None, remarks)))


def row_list(numbers: list[int]) -> str:
    return f"row{'s' if len(numbers) > 1 else ''} {listed(list(map(str, numbers)), most=6)}"


def _some(rows: list[Row]) -> list[Row]:
    if not rows:
        raise BanditscopeError("There are no rows of data.")
    return rows


def _columns(headers: list[str], data: list[Row]) -> list[Column]:
    reach = Counter(row.reach for row in data[:ROWS_SAMPLED]).most_common(1)[0][0]
    if headers:
        # R writes no header over its row names, which are words or count from 1.
        if len(headers) == reach - 1 and (
            not is_number(data[0].cells[0]) or all(row.cells[0] == str(n) for n, row in enumerate(data, start=1))
        ):
            headers = ["", *headers]
        reach = max(Row(0, headers).reach, min(reach, len(headers)))
    for row in data:
        if len(row.cells) > reach and row.reach > reach:
            raise BanditscopeError(
                f"row {row.number} has {counted(row.reach, 'column')}, but the table has {reach}. "
                "Check it for a stray delimiter, and that the header has a cell for each column."
            )
    numbers = [row.number for row in data]
    padding = [""] * reach
    by_column = zip(
        *(row.cells if len(row.cells) == reach else (row.cells + padding)[:reach] for row in data), strict=True
    )
    return [
        Column(place, header, cells, numbers)
        for place, (header, cells) in enumerate(zip(headers + padding, by_column, strict=False), start=1)
        if header or any(cells)
    ]
