"""Timing, and the table that every benchmark prints into."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    measured: float
    unit: str
    target: float | None = None
    at_least: bool = False
    note: str = ""

    @property
    def missed(self) -> bool:
        return self.target is not None and (
            self.measured < self.target if self.at_least else self.measured > self.target
        )


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median of several tries."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return statistics.median(times)


def print_section(title: str, rows: Iterable[Row]) -> list[Row]:
    """As Markdown, which is how the manual's performance page holds it."""
    print(f"\n### {title}\n\n| work | measured | target | note |\n|---|---|---|---|", flush=True)
    kept = []
    for row in rows:
        measured = f"{row.measured:,.0f}" if row.measured >= 100 else f"{row.measured:.3g}"
        target = (
            ""
            if row.target is None
            else f"{'≥' if row.at_least else '≤'} {row.target:,g} {'MISSED' if row.missed else 'met'}"
        )
        print(f"| {row.work} | {measured} {row.unit} | {target} | {row.note} |", flush=True)
        kept.append(row)
    return kept
