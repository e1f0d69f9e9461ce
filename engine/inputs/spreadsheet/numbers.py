"""Numbers as people and spreadsheets write them: 1,5 and 1 234.5, but also 5%, $1,200, (3.5) and 1/3."""

import re
import unicodedata
from typing import NamedTuple

OTHER_MARK = {".": ",", ",": "."}
_SPACES = " \u00a0\u202f\u2009'’"
_SIGN = "[-+−–]"
_CURRENCY = r"[A-Z]{0,2}\$|[£€¥₹₩₽₺]|USD|EUR|GBP|CHF"


def _pattern(decimal: str) -> str:
    thousands = f"[{OTHER_MARK[decimal]}{_SPACES}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"  # or as in India
    return rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE]{_SIGN}?\d+)?"


_DIGITS = {decimal: re.compile(_pattern(decimal), re.ASCII) for decimal in OTHER_MARK}
_FRACTION = re.compile(r"(?:(\d+) )?([1-9]\d?)[/⁄]([1-9]\d{0,2})", re.ASCII)
_DRESS = re.compile(
    rf"'?(?P<bracket>\()?(?P<sign>{_SIGN})?(?P<before>{_CURRENCY})?\s?(?P<inner_sign>{_SIGN})?"
    rf"(?P<digits>[\d.,].*?)\s?(?P<after>%|{_CURRENCY})?(?(bracket)\))"
)
_MISSING = re.compile(r"|NA|na|<NA>|(?i:[-+]?(?:nan|inf|infinity|∞)|n/a|n\.a\.|null|#[A-Z/0!?]+)|[-–—]+|[?.]")
_NEARLY = re.compile(r"[-+−($€£=']*[.,]?\d.*|[OolI][.,]\d+")


class Written(NamedTuple):
    """A number taken apart."""

    digits: str
    is_negative: bool
    symbol: str  # a currency, % or nothing

    @property
    def decimal_marks(self) -> list[str]:
        """Those with which it can be read. 1,234 can be read with both."""
        if _FRACTION.fullmatch(self.digits):
            return list(OTHER_MARK)
        marks = [mark for mark, digits in _DIGITS.items() if digits.fullmatch(self.digits)]
        return ["."] if len(marks) == 2 and self.symbol in ("$", "£") and "," in self.digits else marks

    def value(self, decimal: str) -> float:
        if fraction := _FRACTION.fullmatch(self.digits):
            size = int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
        else:
            bare = re.sub(f"[{OTHER_MARK[decimal]}{_SPACES}]", "", self.digits)
            size = float(re.sub("[−–]", "-", bare.replace(decimal, ".")))
        return (-size if self.is_negative else size) / (100 if self.symbol == "%" else 1)


def written_number(cell: str) -> Written | None:
    if not cell.isascii():  # full-width digits and ½, but not the ² of a unit
        cell = re.sub(r"[！-～¼-¾⅐-⅞]", _usual_form, cell).strip()
    parts = _DRESS.fullmatch(cell)
    if not parts or (parts["sign"] and parts["inner_sign"]):
        return None
    is_negative = bool(parts["bracket"]) or (parts["sign"] or parts["inner_sign"] or "+") != "+"
    number = Written(parts["digits"], is_negative, parts["after"] or parts["before"] or "")
    return number if number.decimal_marks else None


def _usual_form(character: re.Match[str]) -> str:
    usual = unicodedata.normalize("NFKC", character[0])
    return f" {usual}" if len(usual) > 1 else usual  # 1½ is not 11/2


def is_number(cell: str) -> bool:
    return written_number(cell) is not None


def is_missing(cell: str) -> bool:
    """A blank, or what people and programs put where a value is missing. `Na` is sodium, and `none` a treatment."""
    return bool(_MISSING.fullmatch(cell))


def is_nearly_a_number(cell: str) -> bool:
    return bool(_NEARLY.fullmatch(cell))
