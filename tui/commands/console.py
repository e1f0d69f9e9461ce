"""Standard output for results, and standard error for progress."""

import contextlib
import sys
import threading
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import msgspec

from ..arguments.to_flags import with_flags
from ..render.look import TERMINAL, Look

if TYPE_CHECKING:
    from rich.console import Console

    from ...engine.studies.report.tables import TextTable

PATIENCE_SECONDS = 0.5
PIPED_WIDTH = 120


def console() -> Console:
    """Markup and emoji codes are off, so users' text stays text."""
    from rich.console import Console

    class StandardOutput(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with 1, which here means a false claim

    width = None if sys.stdout.isatty() else PIPED_WIDTH
    return StandardOutput(markup=False, emoji=False, highlight=False, width=width)


def print_table(out: Console, table: TextTable) -> None:
    from rich.table import Table

    drawn = Table(box=None, header_style="bold")
    for place, header in enumerate(table.headers):
        drawn.add_column(header, justify="left" if place < table.names else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*row)
    out.print(drawn)


def print_json(value: Any) -> None:
    """Strict JSON in UTF-8: msgspec writes an unbounded or undefined number as null."""
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value, enc_hook=_plain), indent=0) + b"\n")


def print_csv(text: str) -> None:
    """In UTF-8, whatever the terminal takes, so that no name is respelt on its way into a file."""
    sys.stdout.buffer.write(text.encode())


def _plain(value: Any) -> Any:
    return value.tolist()


def printed_look() -> Look:
    return Look(TERMINAL, ascii=not sys.stdout.encoding.lower().startswith("utf"))


@contextlib.contextmanager
def progress(description: str) -> Generator[Callable[[float], None]]:
    """Yields a function that takes the share done. A bar appears only on a terminal, and only for long work."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(escape(description), total=1.0)
    delay = threading.Timer(PATIENCE_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda share: bar.update(task, completed=share)
    finally:
        delay.cancel()
        delay.join()
        bar.stop()


def say_what_was_read(report: str) -> None:
    if report:
        print(with_flags(report), file=sys.stderr)
