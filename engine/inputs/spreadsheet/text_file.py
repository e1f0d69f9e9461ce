"""A CSV file, or any text with a table in it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from ...common import limits
from ...common.errors import BanditscopeError
from ...common.files import read_text
from .cells import Row, Sheet, filled_rows
from .options import FileOptions

LINES_SAMPLED = 20
NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}


def read_text_file(path: Path, options: FileOptions) -> Sheet:
    text, encoding = read_text(path, limits.CSV_BYTES, options.encoding)
    if "\0" in text:
        raise BanditscopeError("This is not a text file. Save the sheet as CSV or .xlsx.")
    text, delimiter = text.removesuffix("\x1a"), options.delimiter  # old programs end a file with Ctrl-Z
    if hint := re.match(r'"?sep=(.)"?[,;]*(?=[\r\n])', text):  # Excel's way of saying
        text, delimiter = text[hint.end() :], delimiter or hint[1]
    delimiter = NAMED_DELIMITERS.get(delimiter, delimiter) if delimiter else _delimiter(text, options.decimal)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise BanditscopeError("`delimiter` takes one character, or the word tab or space.")
    text = re.sub(r"\A# +(?=\w)", "", text)  # NumPy writes its header as a comment

    rows = filled_rows(_lines(text, delimiter), options.skip_rows)
    if delimiter == "," and not options.decimal:
        _check_commas_are_not_decimal_marks(rows)
    is_usual = encoding.lower().startswith(("utf-8", "ascii"))
    return Sheet(rows, delimiter, "" if is_usual else f"read as {encoding} (`encoding` sets another)")


def _lines(text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise BanditscopeError(f"row {reader.line_num} cannot be read ({error}). Check its quotes.") from None


def _delimiter(text: str, decimal: str | None) -> str:
    """A comma may be a decimal mark, so it delimits only where nothing else runs through most of the last rows."""
    unquoted = re.sub(r'"[^"]*"', '""', text[:100_000])
    lines = [line for line in unquoted.splitlines() if line.strip()][-LINES_SAMPLED:]
    for candidate in "\t;|":
        found = [candidate in line for line in lines]
        if 2 * sum(found) > len(lines) or (0 < len(lines) <= 3 and found[-1]):
            return candidate
    if lines and not decimal and all(map(_is_parted_by_spaces, lines[1:] or lines)):
        if all(re.fullmatch(r"[-+]?\d{1,3}( \d{3}(\.\d+)?)+", line.strip()) for line in lines[1:] or lines):
            raise BanditscopeError(
                f"The spaces in {lines[-1].strip()} may part columns or thousands. For columns, pass "
                "`delimiter=space`; for thousands, give the decimal mark with `decimal`."
            )
        return " "
    return ";" if decimal == "," and not re.search(r'"[-+]?\d+,\d', text) else ","


def _is_parted_by_spaces(line: str) -> bool:
    """A name may hold a space and a number, so it takes two cells that are numbers or quoted."""
    cells = [word for word in line.split() if re.fullmatch(r'""|[-+.\d]*\d[-+.\deE]*|NA|nan|\?', word)]
    return "," not in line and len(cells) >= 2


def _check_commas_are_not_decimal_marks(rows: list[Row]) -> None:
    split = [row for row in rows if len(row.cells) > 1]
    if 0 < len(split) < len(rows) and all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in split):
        raise BanditscopeError(
            f"row {split[0].number}: {','.join(split[0].cells)} may be one number or two. "
            "Say which is the decimal mark, with `decimal=,` or `decimal=.`"
        )
