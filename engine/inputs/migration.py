"""Scenario format 1 to format 2. They differ only where `arms` names a table.

Format 1 took a table at face value: one column of names, every other column a feature, and every row an arm. A file
that depends on this, since its θ has a number for each such column or since it would not open otherwise, gets the
fields that say so. Any other file gains today's reading.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..common import limits
from ..common.errors import BanditscopeError
from ..common.files import TOML_ENCODINGS, read_text, users_path
from ..common.schema import build
from .spreadsheet.layout import read_layout
from .spreadsheet.numbers import is_number
from .spreadsheet.options import Doubt
from .table_kind import Table

FORMAT_1_NAME_HEADERS = ("name", "names", "arm", "arms", "label", "id")


def upgraded_instance(fields: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A file that opens in no way is left as it is, so that its message is today's."""
    today, today_fields = _opened(fields, folder)
    depends_on_the_columns = "theta" in fields or "move" in fields or isinstance(fields.get("names"), list)
    if today and not depends_on_the_columns:
        return today_fields
    literal, literal_fields = _opened(fields, folder, at_face_value=True)
    return literal_fields if literal and literal != today else today_fields


def _opened(fields: Mapping[str, Any], folder: Path, at_face_value: bool = False) -> tuple[object, dict[str, Any]]:
    """The arms' and the features' names, or None; and the fields that gave them, with each doubt settled literally."""
    settled = dict(fields)
    while True:
        try:
            tried = settled | (_face_value(settled, folder) if at_face_value else {})
            made = _table(tried).make(folder)
        except Doubt as doubt:
            if doubt.literally.keys() <= settled.keys():
                return None, dict(fields)
            settled |= doubt.literally
        except BanditscopeError:
            if not at_face_value or "encoding" in settled or not (encoding := _encoding(settled, folder)):
                return None, dict(fields)
            settled["encoding"] = encoding
        else:
            return (made.source.at(0).names, made.feature_names), tried


def _table(fields: Mapping[str, Any]) -> Table:
    return build(Table, {key: value for key, value in fields.items() if key != "kind"}, "instance field")


def _encoding(fields: Mapping[str, Any], folder: Path) -> str:
    """Format 1 knew few, so the headers and names that a file quotes are spelt in one of those."""
    try:
        return read_text(users_path(fields["arms"], folder), limits.CSV_BYTES, among=TOML_ENCODINGS)[1]
    except BanditscopeError:
        return ""


def _face_value(fields: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    rows = {"skip_footer": 0} if isinstance(fields.get("names"), list) else {}
    table = _table({**rows, **fields})
    layout = read_layout(folder / table.arms, table)
    taken = [layout.column(name) for name in [table.outcome, *(table.features or ())] if name is not None]
    others = [column for column in layout.columns if column not in taken]
    if isinstance(table.names, str | int):
        names = [] if table.names == "none" else [layout.column(table.names)]
    else:
        names = [
            column
            for column in others
            if column.header.lower() in FORMAT_1_NAME_HEADERS
            or (layout.has_header and not column.header and column.place == 1)
        ] or [column for column in others if column.uses and not any(map(is_number, column.uses))]
    features = table.features or [column.place for column in others if column not in names[:1]]
    if not all(is_number(cell) for name in features for cell in layout.column(name).uses):
        raise BanditscopeError("Format 1 took only numbers as features.")
    named = table.names if isinstance(table.names, list) else names[0].place if names else "none"
    return {**rows, "names": named, "features": features, "merge": False, "trials_column": "none"} | dict(fields)
