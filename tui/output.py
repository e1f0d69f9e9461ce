"""Standard output for results, and standard error for progress."""

import contextlib
import sys
import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from rich.console import Console

PATIENCE_SECONDS = 0.5
PIPED_WIDTH = 100


def console() -> "Console":
    """Markup and emoji codes are off, so users' text stays text."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else PIPED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def print_json(value: Any) -> None:
    """Strict JSON in UTF-8: msgspec writes an unbounded or undefined number as null."""
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value, enc_hook=_plain), indent=0) + b"\n")


def _plain(value: Any) -> Any:
    return value.tolist()


@contextlib.contextmanager
def progress(description: str) -> Generator[Callable[[float], None]]:
    """Yields a function that takes the share done. A bar appears only on a terminal, and only for long work."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        bar = None

        def report(share: float) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > PATIENCE_SECONDS and sys.stderr.isatty():
                from rich.console import Console
                from rich.markup import escape
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
                bar.add_task(escape(description), total=1.0)
            if bar:
                bar.update(bar.task_ids[0], completed=share)

        yield report
