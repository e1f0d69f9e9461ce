"""Timing, and the table that every benchmark prints into."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from manual import markdown, publish


class Row(NamedTuple):
    work: str
    measured: float
    unit: str
    target: float | None = None
    at_least: bool = False
    note: str = ""

    @property
    def figure(self) -> str:
        return f"{self.measured:,.0f} {self.unit}" if self.measured >= 100 else f"{self.measured:.3g} {self.unit}"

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


def print_section(name: str, title: str, rows: Iterable[Row]) -> list[Row]:
    """With the targets, which the manual leaves out."""
    print(f"\n### {title}\n\n| work | measured | target | note |\n|---|---|---|---|", flush=True)
    kept = []
    for row in rows:
        verdict = "MISSED" if row.missed else "met"
        target = "" if row.target is None else f"{'≥' if row.at_least else '≤'} {row.target:,g} {verdict}"
        print(f"| {row.work} | {row.figure} | {target} | {row.note} |", flush=True)
        kept.append(row)
    publish("performance.md", name, markdown(("work", "measured", "note"), ((r.work, r.figure, r.note) for r in kept)))
    return kept
