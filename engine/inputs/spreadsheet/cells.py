"""A table as rows of stripped text, each with the row number that a spreadsheet would show."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ...common import limits
from ...common.arrays import plain
from ...common.errors import BanditscopeError

MOST_COLUMNS = 1000  # more than the features allowed, as `features` may choose among them


class Row(NamedTuple):
    """One row of the file."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def reach(self) -> int:
        """The place of its last filled cell."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1]), 0)


class Sheet(NamedTuple):
    """The rows that hold anything."""

    rows: list[Row]
    delimiter: str = ""  # none in a workbook
    remark: str = ""  # for the report: the sheet's name, or an unusual encoding


def filled_rows(lines: Iterable[Sequence[str]], skip: int = 0) -> list[Row]:
    rows = []
    cells_read = 0
    for number, cells in enumerate(lines, start=1):
        if len(cells) > MOST_COLUMNS and any(cells[MOST_COLUMNS:]):
            limits.FEATURES.check(len(cells), f"row {number}")
        if number > skip and any(stripped := [cell.strip() for cell in cells[:MOST_COLUMNS]]):
            rows.append(Row(number, stripped))
            cells_read += len(stripped)
            if cells_read > limits.CELLS.most or len(rows) > limits.ROWS.most:
                limits.ROWS.check(len(rows), f"reading up to row {number:,}")
                limits.CELLS.check(cells_read, f"reading up to row {number:,}")
    if not rows:
        raise BanditscopeError("There is nothing in it.")
    return rows


def cell_text(value: Any) -> str:
    """A workbook's or a program's value, as it would be typed."""
    value = plain(value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def sheet_of_records(records: Any) -> Sheet:
    """From Python: a dict for each row, or a pandas DataFrame."""
    if hasattr(records, "to_dict"):
        is_numbered = records.index.name is None and records.index.dtype.kind == "i"
        records = (records if is_numbered else records.reset_index()).to_dict("records")
    records = list(records) if isinstance(records, Iterable) else [records]
    if not all(isinstance(record, Mapping) for record in records):
        raise BanditscopeError("A table is a file's path, a list with a dict for each row, or a DataFrame.")
    headers = list({key: None for record in records for key in record})
    lines = ([cell_text(record.get(header)) for header in headers] for record in records)
    return Sheet(filled_rows([list(map(str, headers)), *lines]))
