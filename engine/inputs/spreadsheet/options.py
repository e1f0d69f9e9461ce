"""What a user can say about a table. Whatever is left unsaid is found from the table itself."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta

from ...common.errors import BanditscopeError
from ...common.schema import parameter

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", *WORKBOOK_SUFFIXES)

ColumnName = str | int  # a header, or a number from 1
RowCount = Annotated[int, Meta(ge=0)]


class Doubt(BanditscopeError):
    """A table can be read in two ways. `literally` holds the options that take it at face value."""

    def __init__(self, message: str, literally: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.literally = literally or {}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FileOptions:
    """Where the table is in its file, and how it is written."""

    sheet: ColumnName | None = parameter(None, "The sheet of a workbook, by name or number.")
    encoding: str | None = parameter(None, "The encoding of a text file.")
    delimiter: str | None = parameter(None, "What parts the columns.")
    decimal: Literal[".", ","] | None = parameter(None, "The decimal mark.")
    header: bool | None = parameter(None, "Whether the table's first row is a header.")
    skip_rows: RowCount = parameter(0, "Rows to pass over at the top.")
    skip_footer: RowCount | None = parameter(None, "Rows to pass over at the bottom. Unset: sums and notes.")
    drop_missing: bool = parameter(False, "Whether to drop the rows that lack a value.")
    outcome: ColumnName | None = parameter(None, "The column of what was measured.")
    trials_column: ColumnName | None = parameter(None, "How many trials each row's outcome rests on, or `none`.")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TableOptions(FileOptions):
    """The columns' roles, and the model that is made of them."""

    names: list[str] | ColumnName | None = parameter(None, "The column of names, or `none`; or the names themselves.")
    features: list[ColumnName] | None = parameter(None, "The only columns to use as features.")
    leave_out: list[ColumnName] | None = parameter(None, "Columns not to use.")
    factors: list[ColumnName] | None = parameter(None, "Columns whose values are levels, even if they are numbers.")
    numbers: list[ColumnName] | None = parameter(None, "Columns that are numbers, whatever they look like.")
    totals: bool | None = parameter(None, "Whether an outcome is the total of its trials, and not their mean.")
    merge: bool = parameter(True, "Whether rows with the same name and features are one arm.")
    intercept: bool = parameter(False, "Whether to put a constant 1 before the features.")
    squares: list[ColumnName] | None = parameter(None, "Columns whose squares join the model, or `all`.")
    interactions: list[ColumnName] | None = parameter(None, "Columns to multiply in pairs, products as a:b, or `all`.")
