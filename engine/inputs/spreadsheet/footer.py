"""Which rows at the bottom are no data: notes, and sums or means of the rows above.

A summary is known by its values, so its label may be in any language, or absent. But a design's centre point is also
a mean, and (1, 1) a sum. So what decides is how unlikely the match would be by chance.
"""

import math
import re
from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats
from ...common.errors import BanditscopeError, shown
from .cells import Row
from .column import Column, decimal_mark
from .header import is_wordy, usual_width
from .numbers import is_missing, is_number, written_number
from .options import Doubt

MOST_SUMMARY_ROWS = 8
LEAST_ROWS_ABOVE = 2
CERTAIN, PLAUSIBLE = 0.002, 0.03  # chances of a coincidence: below the first it is a summary, and between them we ask
CHANCE_OF_A_SUM, CHANCE_OF_NO_LABEL, CHANCE_OF_A_GAP = 0.02, 0.02, 0.1
LABEL = re.compile(r"(grand )?totals?|sum|mean|average", re.IGNORECASE)
NOTE = re.compile(r"[#*†(©`].*|[^:]+:.*|\S+( \S+){2,}")

IsData = Callable[[Row], bool]


def count_notes(rows: list[Row], is_data: IsData) -> int:
    """A note is words, not columns. It is set apart by an empty row, or reads like a sentence."""
    width = usual_width(rows[: max(len(rows) * 2 // 3, 1)])
    has_numbers = not is_wordy(rows[0])
    notes = 0
    for count, (row, above) in enumerate(zip(rows[::-1], rows[-2::-1], strict=False), start=1):
        is_short = len(row.filled) < width and (len(row.filled) == 1 or (has_numbers and is_wordy(row)))
        is_comment = NOTE.fullmatch(row.filled[0]) and has_numbers and is_wordy(row)
        if is_data(row) or is_number(row.filled[0]) or not (is_short or is_comment):
            break
        if NOTE.fullmatch(row.filled[0]) or row.number > above.number + 1:
            notes = count
    return notes


def count_summaries(rows: list[Row], columns: list[Column], delimiter: str, is_data: IsData) -> int:
    values = _values(columns, delimiter)
    for count in range(min(MOST_SUMMARY_ROWS, len(rows) - LEAST_ROWS_ABOVE), 0, -1):
        start = len(rows) - count
        if any(map(is_data, rows[start:])):
            continue
        chance = CHANCE_OF_A_GAP if rows[start].number > rows[start - 1].number + 1 else 1.0
        for index in range(start, len(rows)):
            if (of_row := _chance_of_a_coincidence(columns, values, start, index)) is None:
                break
            chance *= of_row
        else:
            if chance <= CERTAIN or (_is_named_as_a_summary(rows[start]) and (chance < 1 or len(values) > 1)):
                return count
            if chance <= PLAUSIBLE:
                raise _doubt(rows[start], "holds the sum or the mean of the rows above", count, {"skip_footer": 0})
    if not is_data(rows[-1]) and _is_named_as_a_summary(rows[-1]):
        raise _doubt(rows[-1], f"is named {shown(rows[-1].filled[0])}", 1, {})
    return 0


def _is_named_as_a_summary(row: Row) -> bool:
    return bool(LABEL.fullmatch(row.filled[0].rstrip(":")))


def _doubt(row: Row, why: str, count: int, literally: dict[str, int]) -> Doubt:
    return Doubt(
        f"row {row.number} {why}, so it may be a summary. Leave it out with `skip_footer={count}`, or keep it with "
        "`skip_footer=0`.",
        literally,
    )


def _values(columns: list[Column], delimiter: str) -> dict[Column, Floats]:
    """Of the columns of numbers, with NaN for a label. A fault in a number is left for the later steps to name."""
    numeric = [column for column in columns if column.share_of_numbers > 0.5]
    try:
        decimal = decimal_mark(numeric, delimiter)
        return {column: _without_labels(column).numbers(decimal) for column in numeric}
    except BanditscopeError:
        return {}


def _without_labels(column: Column) -> Column:
    if column.share_of_numbers == 1:
        return column
    cells = [cell if is_number(cell) else "" for cell in column.cells]
    return Column(column.place, column.header, cells, column.row_numbers)


def _chance_of_a_coincidence(
    columns: list[Column], values: dict[Column, Floats], rows_above: int, index: int
) -> float | None:
    """None if the row is no summary of the rows above. Otherwise, how often an ordinary row would look so like one."""
    chances: dict[Column, float] = {}
    is_unlabelled = False
    for column in columns:
        cell = column.cells[index]
        if column in values and not np.isnan(values[column][index]):
            chance = _chance_of_a_match(values[column][:rows_above], values[column].item(index), cell)
            if chance is None:
                return None
            chances[column] = chance
        elif column not in values and not is_missing(cell) and cell in column.cells[:rows_above]:
            return None  # a level, or a name, that the data use too
        elif column is columns[0]:
            has_names = column not in values and all(column.cells[:rows_above])
            is_unlabelled = (has_names and not cell) or (column in values and bool(cell))
    if not chances:
        return None
    row = [values[column].item(index) for column in chances]
    is_centroid = len(row) > 1 and len(set(row)) == 1 and row[0] < max(np.nanmax(values[c]) for c in chances)
    by_values = 1.0 if is_centroid else math.prod(chances.values())  # a mixture design ends on equal shares
    return by_values * (CHANCE_OF_NO_LABEL if is_unlabelled else 1.0)


def _chance_of_a_match(above: Floats, value: float, cell: str) -> float | None:
    above = above[~np.isnan(above)]
    written = written_number(cell)
    if len(above) < LEAST_ROWS_ABOVE or written is None or "/" in cell:
        return None
    places = re.search(r"[.,](\d+)$", written.digits)
    step = 10.0 ** -len(places[1] if places and not value.is_integer() else "") / (100 if written.symbol == "%" else 1)

    def matches(*statistics: float | np.floating) -> bool:
        return any(abs(value - statistic) <= max(0.5001 * step, 1e-9 * abs(value)) for statistic in statistics)

    low, high, spread = float(above.min()), float(above.max()), float(above.std(ddof=1))
    if matches(above.sum()):
        is_out_of_reach = not 2 * low - high <= value <= 2 * high - low
        return CHANCE_OF_A_SUM if is_out_of_reach else 1.0
    if matches(above.mean(), spread, float(above.std()), spread**2, spread / len(above) ** 0.5):
        is_usual = matches((low + high) / 2) or value in above
        return 1.0 if is_usual or not spread else min(3 * step / spread, 1.0)
    middle = np.sort(above)[[(len(above) - 1) // 2, len(above) // 2]]  # np.median would load all of numpy.ma
    return 1.0 if matches(low, high, middle.mean(), len(above)) else None
