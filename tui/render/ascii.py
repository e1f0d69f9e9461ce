"""Plain ASCII for terminals and files that cannot take more."""

import codecs
import unicodedata
from functools import cache

WORDS = {
    "θ": "theta",
    "π": "pi",
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ε": "eps",
    "λ": "lambda",
    "μ": "mu",
    "σ": "sigma",
    "Δ": "gap",
    "Σ": "sum",
    "ℓ": "l",
    "√": "sqrt",
    "∞": "inf",
    "≥": ">=",
    "≤": "<=",
    "±": "+-",
    "²": "^2",
    "′": "'",
    "≈": "~",
    "∝": "~",
    "Ω": "Omega",
    "⁻": "^-",
    "‖": "|",
    "⟨": "<",
    "⟩": ">",
    "\u0302": "^",
    "→": "Right",
    "←": "Left",
    "↓": "Down",
    "↑": "Up",
    "Õ": "O~",
}
SHAPES = {
    **dict.fromkeys("─━═╌┄▔▁−–", "-"),
    **dict.fromkeys("│┃▕▏▎▊", "|"),
    **dict.fromkeys("█▉▇▆▌▋", "#"),
    **dict.fromkeys("▂▃▍", "_"),
    **dict.fromkeys("▄▅", "="),
    "┊": ":",
    "┈": ".",
    "░": ".",
    "▒": "=",
    "…": "~",
    "·": ".",
    "●": "o",
    "○": ".",
    "★": "*",
    "☆": "+",
    "▶": ">",
    "◆": "@",
    "◇": "m",
    "╵": "|",
    "✓": "v",
    "✗": "x",
    "×": "x",
    "◀": "<",
    "▲": "^",
    "▼": "v",
}


@cache
def shape(character: str) -> str:
    """The nearest ASCII that is exactly as wide, so that nothing on screen moves."""
    if character.isascii():
        return character
    if character in SHAPES:
        return SHAPES[character]
    if "\u2800" <= character <= "\u28ff":
        dots = ord(character) - 0x2800
        high, middle, low = dots & 0x09, dots & 0x36, dots & 0xC0
        return ":" if high and low else "-" if middle else "'" if high else "." if low else " "
    if unicodedata.name(character, "").startswith("BOX DRAWINGS"):
        return "+"
    from anyascii import anyascii
    from rich.cells import cell_len

    return (anyascii(character) + "??")[: cell_len(character)]


def spelt(text: str) -> str:
    """Symbols as words. Text that is still to be laid out goes through this; the rest goes through `shape`."""
    return text if text.isascii() else "".join(WORDS.get(character, character) for character in text)


def _spell_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(shape, spelt(error.object[error.start : error.end]))), error.end


SPELL_ERRORS = "banditscope-spell"
codecs.register_error(SPELL_ERRORS, _spell_unencodable)
