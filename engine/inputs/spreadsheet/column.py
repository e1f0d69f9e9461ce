"""One column of a table: what kind of values it holds, and those values as numbers."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ...common.arrays import Floats, Mask
from ...common.errors import BanditscopeError, shown
from ...common.formatting import counted, listed
from ...common.limits import LARGEST
from .numbers import Written, is_missing, is_number, written_number

# Words that stand for numbers. A column is read by one of these only if it holds nothing else.
CODES = (
    {"yes": 1, "no": 0, "true": 1, "false": 0, "1": 1, "0": 0},
    {"yes": 1, "no": 0, "y": 1, "n": 0, "true": 1, "false": 0, "t": 1, "f": 0},
    {"ja": 1, "nein": 0, "wahr": 1, "falsch": 0, "oui": 1, "non": 0, "vrai": 1, "faux": 0, "sí": 1, "no": 0},
    {"on": 1, "off": 0},
    {"+": 1, "-": -1, "−": -1, "–": -1, "0": 0},
)
_WITH_A_UNIT = re.compile(r"([^\x00-\x7f\d−–]?)\s?([-+−]?[\d.,]*\d)\s?([^\W\d][^\s\d]{0,7}|°\s?[CF]?)?")
_MONTH = r"[^\W\d]{3,9}\.?"
_DAY = rf"\d{{4}}-\d\d|\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?\.?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?, \d{{4}}"
_DATE = re.compile(rf"(?:{_DAY})([ T,]+\d.*)?|\d\d?:\d\d(:\d\d)?( ?[AP]M)?")


class Column:
    """The cells below one header, still as text."""

    def __init__(self, place: int, header: str, cells: Sequence[str], row_numbers: Sequence[int]) -> None:
        self.place = place
        self.header = " ".join(header.split())
        self.cells = cells
        self.row_numbers = row_numbers
        self.text = "\n".join(cells)

    @property
    def name(self) -> str:
        return self.header or f"column {self.place}"

    @property
    def title(self) -> str:
        return f"column {self.place}" + (f" ({shown(self.header)})" if self.header else "")

    @property
    def reference(self) -> str:
        """What to type for it after an option."""
        return self.header if re.fullmatch(r"[^\W\d]\w*", self.header) else str(self.place)

    def where(self, index: int) -> str:
        return f"row {self.row_numbers[index]}, {self.title}"

    def without(self, dropped: Mask) -> Column:
        kept = np.flatnonzero(~dropped).tolist()
        return Column(self.place, self.header, [self.cells[i] for i in kept], [self.row_numbers[i] for i in kept])

    # What it holds

    @cached_property
    def uses(self) -> Counter[str]:
        """Each value that is not missing, and how many rows have it."""
        uses = Counter(self.cells)
        if "+" in uses and set(uses) - {""} <= set(CODES[-1]):  # beside +, a − is a level
            return Counter({cell: count for cell, count in uses.items() if cell})
        present = Counter({cell: count for cell, count in uses.items() if not is_missing(cell)})
        if "None" in present and len(present) > 2 and all(is_number(cell) for cell in present if cell != "None"):
            del present["None"]  # Python's word for a missing number
        return present

    @cached_property
    def levels(self) -> dict[str, str]:
        """Each value's level. Zinc and zinc are one, but the genotypes Aa and AA are two."""
        first_spelling: dict[str, str] = {}
        return {
            cell: first_spelling.setdefault(folded(cell).rstrip(".") if len(cell) > 2 else cell, cell)
            for cell in sorted(self.uses)
        }

    @property
    def number_of_levels(self) -> int:
        return len(set(self.levels.values()))

    @property
    def missing(self) -> Mask:
        if self._plain is not None:
            return np.zeros(len(self.cells), bool)
        return np.array([cell not in self.uses for cell in self.cells], bool)

    @cached_property
    def code(self) -> dict[str, int] | None:
        """For yes and no, or + and −: each word's number."""
        if self._plain is not None or all(map(is_number, self.uses)):
            return None
        words = {cell.casefold() for cell in self.uses}
        code = next((code for code in CODES if words <= set(code)), None)
        if code is None or (len({code[word] for word in words}) == 1 and max(map(len, words)) == 1):
            return None  # F alone may be female
        return {cell: code[cell.casefold()] for cell in self.uses}

    @cached_property
    def unit(self) -> str:
        """The mg of 5 mg and 10 mg, if every value has it."""
        if self._plain is not None or self.share_of_numbers:
            return ""
        units = {(parts[1], parts[3] or "") if (parts := _WITH_A_UNIT.fullmatch(cell)) else None for cell in self.uses}
        only = units.pop() if len(units) == 1 else None
        return "".join(only) if only else ""

    @cached_property
    def share_of_numbers(self) -> float:
        if self._plain is not None:
            return 1.0
        return sum(count for cell, count in self.uses.items() if is_number(cell)) / max(self.uses.total(), 1)

    @property
    def holds_dates(self) -> bool:
        return self._plain is None and bool(self.uses) and all(map(_DATE.fullmatch, self.uses))

    @property
    def holds_whole_numbers(self) -> bool:
        return bool(re.fullmatch(r"[\d\n]+", re.sub(r"(?m)\.0$", "", self.text), re.ASCII)) and self._plain is not None

    @cached_property
    def _plain(self) -> Floats | None:
        """Plain cells, nearly all that there ever are, are converted a column at a time."""
        if re.fullmatch(r"[-+eE0-9.,\n]*", self.text) and not ("," in self.text and "." in self.text):
            with contextlib.suppress(ValueError):
                values = np.array(self.text.replace(",", ".").split("\n"), float)
                if len(values) == len(self.cells) and np.abs(values).max() <= LARGEST:
                    return values
        return None

    # Its numbers

    def written(self, cell: str) -> Written | None:
        parts = self.unit and _WITH_A_UNIT.fullmatch(cell)
        return written_number(parts[2] if parts else cell)

    def numbers(self, decimal: str, advice: str = "Mend it.") -> Floats:
        """NaN where a value is missing."""
        if self._plain is not None and ("," if decimal == "." else ".") not in self.text:
            return self._plain
        values = self.code or {cell: self._number(cell, decimal, advice) for cell in self.uses}
        if not self.code:
            self._check_symbols(decimal)
        return np.array([values.get(cell, np.nan) for cell in self.cells], float)

    def _number(self, cell: str, decimal: str, advice: str) -> float:
        written = self.written(cell)
        if written is None:
            raise self._fault(cell, f"is not a number. {advice}")
        if decimal not in written.decimal_marks:
            raise self._fault(cell, f"lacks the others' decimal mark {decimal!r}. Write them all in one way.")
        if not abs(value := written.value(decimal)) <= LARGEST:
            raise self._fault(cell, f"is past the limit of {LARGEST:g}.")
        return value

    def _check_symbols(self, decimal: str) -> None:
        """A bare 10 below $5 is $10. Below 5% it may be 10% or 1,000%."""
        example = {w.symbol: cell for cell in self.uses if (w := self.written(cell)) and w.value(decimal)}
        if "%" not in example:
            example.pop("", None)
        if len(example) > 1:
            first, second, *_ = example.values()
            raise self._fault(second, f"is not in the same unit as {shown(first)}. Write them alike.")

    def _fault(self, cell: str, words: str) -> BanditscopeError:
        return BanditscopeError(f"{self.where(self.cells.index(cell))}: {shown(cell)} {words}")


def decimal_mark(columns: Sequence[Column], delimiter: str) -> str:
    """From the first cell that can be read in only one way."""
    if delimiter in ("", ",", " ") and not any("," in column.text for column in columns):
        return "."
    doubtful = ""
    for column in columns:
        for index, cell in enumerate(column.cells if re.search("[.,]", column.text) else ()):
            written = column.written(cell) if "." in cell or "," in cell else None
            if written and len(written.decimal_marks) == 1:
                return written.decimal_marks[0]
            if written and not doubtful:
                doubtful = f"{column.where(index)}: {shown(cell)}"
    if doubtful:
        raise BanditscopeError(
            f"{doubtful} may have a decimal mark or a thousands mark, and no other cell settles it. "
            "Say which is the decimal mark, with `decimal=.` or `decimal=,`"
        )
    return "."


def incomplete_rows(columns: Iterable[Column], rows: int, may_drop: bool) -> Mask:
    """The rows that lack a value in any of these columns. Unless they may be dropped, all are counted in one error."""
    gaps = {column: missing for column in columns if (missing := column.missing).any()}
    incomplete = np.any([np.zeros(rows, bool), *gaps.values()], axis=0)
    if gaps and (not may_drop or incomplete.all()):
        first = int(incomplete.argmax())
        where = next(column for column, missing in gaps.items() if missing[first]).where(first)
        counts = listed([f"{missing.sum():,} in {column.name}" for column, missing in gaps.items()], most=6)
        cure = "." if incomplete.all() else ", or drop such rows with `drop_missing`."
        raise BanditscopeError(
            f"A value is blank or missing in {incomplete.sum():,} of {counted(rows, 'row')} ({counts}), "
            f"first in {where}. Fill them in{cure}"
        )
    return incomplete


def folded(text: str) -> str:
    """Without the differences that nobody means: case, spacing, and how an accent is stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
