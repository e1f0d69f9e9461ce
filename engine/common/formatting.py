"""Numbers and names as they appear in sentences, tables and the listing."""

import math
import unicodedata
from collections.abc import Sequence
from numbers import Integral
from typing import Any


def number(value: Any, digits: int = 3) -> str:
    """Whole numbers in full up to a billion, and others to `digits` significant figures."""
    if not isinstance(value, float) and isinstance(value, Integral) and abs(int(value)) < 10**9:
        return f"{value:,}"
    value = float(value)
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value == 0:
        return "0"
    if not 1e-3 <= abs(value) < 10.0 ** max(7, digits):
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{_trimmed(mantissa)}e{int(exponent)}"
    return _trimmed(f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}")


def to_places(value: float, places: int) -> str:
    """For a column of estimates, which should end at the same digit. Very large or small ones go by `number`."""
    if not math.isfinite(value):
        return number(value)
    if value == 0 or (places <= 7 and abs(value) < 1e12):
        return f"{value:z,.{min(max(places, 0), 7)}f}"
    return number(value, min(max(math.floor(math.log10(abs(value))) + places + 1, 1), 15))


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Both numbers with enough figures that unequal ones do not look equal."""
    for digits in range(3, 9):
        one, other = number(first, digits), number(second, digits)
        if one != other:
            return one, other
    return number(first), number(second)


def counted(count: Any, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("ch") else "s")
    return f"{number(count)} {noun if count == 1 else plural}"


def listed(names: Sequence[str], most: int = 3) -> str:
    if len(names) > most:
        return f"{', '.join(names[: most - 1])} and {len(names) - most + 1:,} others"
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:]))) or "none"


def printable(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        "�" if unicodedata.category(character) in ("Cc", "Cs") or "\u202a" <= character <= "\u202e" else character
        for character in " ".join(text.split())
    )


def tick_label(value: float, digits: int = 3) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1000 * size:
            return number(value / size, digits) + suffix
    return number(float(value), digits)


def with_error(value: Any, error: Any) -> str:
    if error is None or math.isnan(error):
        return number(value)
    is_rounding = error < 1e-14 * abs(value)
    return f"{number(value)} ± {number(0 if is_rounding else error, 2)}"


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{number(100 * share, 6 if 0.995 <= share < 1 else 2)}%"


def duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(1000 * seconds, 2)} ms"
