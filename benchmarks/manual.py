"""The manual's generated tables. A benchmark that is run with --write replaces its own."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
ARGUMENTS = [word for word in sys.argv[1:] if word != "--write"]


def markdown(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headers, ["---"] * len(headers), *rows))


def with_table(page: str, mark: str, table: str) -> str:
    """The page's text, with this table after <!-- mark -->."""
    place = rf"(?<=<!-- {mark} -->\n).*?(?=<!-- end -->)"
    before, after = re.split(place, (DOCS / page).read_text("utf-8"), maxsplit=1, flags=re.S)
    return before + table + after


def publish(page: str, name: str, table: str) -> None:
    if "--write" in sys.argv:
        (DOCS / page).write_text(with_table(page, f"measured: {name}", table), "utf-8")


def show(page: str, name: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(table := markdown(headers, rows), flush=True)
    publish(page, name, table)
