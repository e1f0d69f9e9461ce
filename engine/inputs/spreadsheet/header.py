"""Which rows at the top are a title, and whether the next is a header."""

import re
from collections import Counter
from itertools import pairwise

from ...common.errors import BanditscopeError
from .cells import Row
from .numbers import is_missing, is_nearly_a_number, is_number, written_number
from .options import Doubt

ROWS_SAMPLED = 20
NAME_HEADERS = ("name", "names", "arm", "arms", "label")
ROW_NAME_HEADERS = ("", "rownames", "row.names", "unnamed: 0")  # as R and pandas write them
UNIT = re.compile(r"[(\[]?[^\d\s.,+-][^.,]{0,11}")
YEARS = range(1800, 2200)


def usual_width(rows: list[Row]) -> int:
    """How many cells most of the last rows fill; of two widths that are as common, the larger."""
    widths = Counter(len(row.filled) for row in rows[-ROWS_SAMPLED:][len(rows) > 1 :])
    return max(widths, key=lambda width: (widths[width], width))


def is_wordy(row: Row) -> bool:
    return not any(map(is_number, row.filled)) and not all(map(is_missing, row.filled))


def find_start(rows: list[Row], header: bool | None) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    first = _first_row_of_the_table(rows)
    has_header = _is_header(rows[first], rows[first + 1 : first + 1 + ROWS_SAMPLED]) if header is None else header
    if not has_header and any(is_number(cell) for row in rows[:first] for cell in row.cells):
        first = 0  # without a header to end the title, a short row with a number in it may be an arm
    if first and not has_header and header is None and len(rows[first - 1].filled) > 1:
        raise BanditscopeError(
            f"row {rows[first - 1].number} may be a title, or a header that does not fit the rows below it. "
            "Mend it, or pass `header=false`."
        )
    return first, has_header


def gives_units(row: Row, below: list[Row]) -> bool:
    """For the row under a header: a rule of dashes, or short words over the columns of numbers alone."""
    if not below or not (words := {place: cell for place, cell in enumerate(row.cells) if cell.strip("-–—=")}):
        return bool(below)
    if row.cells[0].lower() in ("unit", "units"):
        return is_wordy(row)
    if 0 in words and not all(re.fullmatch(r"[(\[].+[)\]]", cell) for cell in words.values()):
        return False  # a second header, or an arm with words for numbers
    under = dict(enumerate(below[0].cells))
    return all(
        is_number(under.get(place, "")) and UNIT.fullmatch(cell) and not is_missing(cell)
        for place, cell in words.items()
    )


def _first_row_of_the_table(rows: list[Row]) -> int:
    """A title's rows start with a word, and are narrower than the table or stand above another row of words."""
    width = usual_width(rows)
    sample = rows[-ROWS_SAMPLED:]
    has_numbers = 3 * sum(not is_wordy(row) for row in sample) >= len(sample) or not is_wordy(rows[-1])
    for place, (row, below) in enumerate(pairwise(rows[: ROWS_SAMPLED + 1])):
        size = len(row.filled)
        above_a_header = has_numbers and is_wordy(below) and len(below.filled) >= width
        if is_number(row.filled[0]):
            return place
        if size == width and not (size == 1 and above_a_header):
            return place
        if size > width and not (is_wordy(row) and (above_a_header or row.cells[0].startswith("#"))):
            return place
        # One cell short, and a row of words is a header with none over the names.
        if size == width - 1 and (not row.cells[0] or (size > 1 and is_wordy(row) and not is_wordy(below))):
            return place
    return min(len(rows) - 1, ROWS_SAMPLED)


def _is_header(row: Row, below: list[Row]) -> bool:
    def doubt(other_reading: str, literally: bool | None = None) -> BanditscopeError:
        message = (
            f"row {row.number} may be a header, or {other_reading}. Say which, with `header=true` or `header=false`."
        )
        return Doubt(message, {} if literally is None else {"header": literally})

    def under(place: int) -> list[str]:
        return [other.cells[place] for other in below if place < len(other.cells) and other.cells[place]]

    numeric = [place for place, cell in enumerate(row.cells) if is_number(cell)]
    if not numeric:
        if below and all(map(is_nearly_a_number, row.filled)) and all(map(is_number, below[0].filled)):
            raise doubt("numbers with a typo")
        is_like_the_rest = all(map(is_wordy, below)) and all(cell in under(at) for at, cell in enumerate(row.cells))
        return is_wordy(row) and not is_like_the_rest

    # Some of its cells are numbers. They may be labels all the same: years, doses, or pandas' 0, 1, 2.
    labels = [_size(row.cells[place]) for place in numeric]
    counts = any(labels == list(range(start, start + len(labels))) for start in (0, 1))
    stands_out = all(_stands_out(label, under(place)) for label, place in zip(labels, numeric, strict=True))
    words_above_numbers = [
        place
        for place, cell in enumerate(row.cells)
        if place not in numeric and not (is_missing(cell) or is_nearly_a_number(cell))
        if len(under(place)) > 1 and all(map(is_number, under(place)))
    ]
    corner = row.cells[0].lower()
    if len(below) > 1 and stands_out and len(labels) > 1 and all(label in YEARS for label in labels):
        return True
    if len(below) > 1 and corner in ROW_NAME_HEADERS and len(under(0)) == len(below):
        if corner or (counts and under(0) == [str(index) for index in range(len(below))]):
            return True
        raise doubt("the first arm")
    if len(words_above_numbers) > len(numeric):
        return True
    if corner in (*NAME_HEADERS, "id") or (counts and not corner and under(0)):
        raise doubt("the first arm")
    if counts and len(numeric) == len(row.filled) and below:
        if len(labels) > 2 and labels[0] == 0:
            raise doubt("the first arm", literally=False)
        if all(re.search("[.,]", cell) for place in numeric for cell in under(place)) and len(labels) + len(below) > 3:
            raise doubt("the first arm")
    if len(below) > 1 and stands_out and len(labels) > 1 and labels == sorted(set(labels)):
        raise doubt("the first arm", literally=False)
    return False


def _size(cell: str) -> float:
    written = written_number(cell)
    assert written
    return written.value(written.decimal_marks[0])


def _stands_out(label: float, cells: list[str]) -> bool:
    """Whether a number is unlike those below it: far outside their range, or whole where none of them is."""
    values = [_size(cell) for cell in cells if is_number(cell)]
    if not values:
        return False
    low, high = min(values), max(values)
    is_far = high > low and not low - 3 * (high - low) <= label <= high + 3 * (high - low)
    is_outside = not low <= label <= high
    return is_far or (is_outside and len(values) > 2 and label.is_integer() and not any(v.is_integer() for v in values))
