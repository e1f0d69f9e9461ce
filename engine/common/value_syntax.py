"""Values as people type them after KEY=, and back."""

import contextlib
import tomllib
from typing import Any

import msgspec

from .errors import BanditscopeError, shown


def typed_value(text: str) -> Any:
    """A value as in TOML. Anything else is a bare word, so `preset=listing` needs no quotes."""
    text = text.strip()
    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    with contextlib.suppress(ValueError):
        return float(text)  # .5 and 5. are not TOML, but nobody means them as words
    return {"True": True, "False": False}.get(text, text)


def typed_list(text: str) -> list[Any]:
    """`1,0`, with or without brackets."""
    return [typed_value(entry) for entry in split_values(text.strip("[]() "))]


def value_text(value: Any) -> str:
    """The text that `typed_value` reads back as this value."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_inner_text, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_quoted(key)}={_inner_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        return value if typed_value(value) == value and not set(value) & set(",[]{}\"'") else _quoted(value)
    return repr(value).removesuffix(".0")


def _inner_text(value: Any) -> str:
    return _quoted(value) if isinstance(value, str) else value_text(value)


def _quoted(text: str) -> str:
    return msgspec.json.encode(text).decode()


def split_values(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    parts = [""]
    depth = 0
    quote, is_escaped = "", False
    for character in text:
        if quote:
            quote = "" if character == quote and not is_escaped else quote
            is_escaped = character == "\\" and not is_escaped
        elif character == '"':
            quote = character
        elif character in "[{":
            depth += 1
        elif character in "]}":
            depth -= 1
        if character == "," and depth == 0 and not quote:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def assignment(text: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip() or not value.strip():
        raise BanditscopeError(f"Expected KEY=VALUE, such as {example}; got {shown(text)}.")
    return key.strip(), value
