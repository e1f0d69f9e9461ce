"""The manual's tables of results. A benchmark that is run with --write replaces its own."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
ARGUMENTS = [word for word in sys.argv[1:] if word != "--write"]


def markdown(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headers, ["---"] * len(headers), *rows))


def publish(page: str, name: str, table: str) -> None:
    if "--write" in sys.argv:
        place = rf"(?<=<!-- measured: {name} -->\n).*?(?=<!-- end -->)"
        before, after = re.split(place, (DOCS / page).read_text("utf-8"), maxsplit=1, flags=re.S)
        (DOCS / page).write_text(before + table + after, "utf-8")


def show(page: str, name: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(table := markdown(headers, rows), flush=True)
    publish(page, name, table)
