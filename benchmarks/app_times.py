"""The real app in a pseudo-terminal: from process start to the first frame, and from key to paint."""

import contextlib
import fcntl
import os
import pty
import secrets
import select
import shutil
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np
from command_times import COMMAND
from report import Row

from banditscope.engine.teaching.lessons.lesson import lesson_files, load_lesson
from banditscope.engine.teaching.lessons.pages import pages

KEYS = {
    "→": "\x1b[C",
    "←": "\x1b[D",
    "↓": "\x1b[B",
    "↑": "\x1b[A",
    "⇱": "\x1b[H",
    "⇲": "\x1b[F",
    "⎋": "\x1b[27u",  # Escape, as terminals with the kitty keyboard protocol send it
    "⏎": "\r",
}
QUIET_SECONDS = 0.08
SOURCES = Path(__file__).parent.parent


class Terminal:
    def __init__(self, arguments: str, environment: dict[str, str]) -> None:
        self.port, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        settings = {
            **os.environ,
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "COLUMNS": "120",
            "LINES": "36",
            **environment,
        }
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [COMMAND, *arguments.split()], stdin=theirs, stdout=theirs, stderr=theirs, env=settings
        )
        os.close(theirs)

    def read_until(self, *marks: str) -> float:
        seen = b""
        while not all(mark.encode() in seen for mark in marks):
            if not select.select([self.port], [], [], 60)[0]:
                raise TimeoutError(marks)
            seen += os.read(self.port, 1 << 16)
        return time.perf_counter()

    def read_until_quiet(self, quiet: float = QUIET_SECONDS) -> float:
        last = 0.0
        while select.select([self.port], [], [], quiet if last else max(quiet, 0.5))[0]:
            os.read(self.port, 1 << 16)
            last = time.perf_counter()
        return last

    def press(self, key: str, mark: str = "") -> float:
        """Milliseconds to the end of all that the key paints; or to `mark`, while other things are painted too."""
        started = time.perf_counter()
        os.write(self.port, KEYS.get(key, key).encode())
        return ((self.read_until(mark) if mark else self.read_until_quiet()) - started) * 1e3

    @property
    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1e3


@contextlib.contextmanager
def opened(arguments: str = "", **environment: str) -> Generator[Terminal]:
    terminal = Terminal(arguments, environment)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.port)


def first_frame(arguments: str = "", **environment: str) -> float:
    with opened(arguments, **environment) as terminal:
        return terminal.read_until("true gap", "The game", "Geometry") - terminal.started


def starts() -> Iterator[Row]:
    for arguments in ("", "chu", "penguins"):
        seconds = statistics.median(first_frame(arguments) for _ in range(5))
        yield Row(f"first frame, `{arguments or 'banditscope'}`", seconds, "s", 1)
    for cache in [*SOURCES.glob("engine/**/__pycache__"), *SOURCES.glob("tui/**/__pycache__")]:
        shutil.rmtree(cache)
    with tempfile.TemporaryDirectory() as empty:
        yield Row("first frame with none of our caches", first_frame(NUMBA_CACHE_DIR=empty), "s", 1)
        for when, pause in (("at once, the first time ever", 0), ("after 3 s", 3)):
            with opened(NUMBA_CACHE_DIR=empty) as terminal:
                terminal.read_until("The game")
                time.sleep(pause)
                waited = terminal.press("p", "Chu") + terminal.press("→", "independent")
                yield Row(f"`p`, then AP-UCB's first phase, {when}", waited / 1e3, "s", 0.2 if pause else None)
                time.sleep(8)  # so that the cache is filled
    with opened() as terminal:
        terminal.read_until("The game")
        for key in "→→→e⎋w↑⎋g2⇲":
            terminal.press(key)
        yield Row("memory after a tour of E⁴", terminal.megabytes, "MB", 200)


def _percentile(work: str, times: list[float], target: float = 50) -> Row:
    painted = [milliseconds for milliseconds in times if milliseconds > 0]
    note = f"median {statistics.median(painted):.0f} ms over {len(painted)} presses"
    return Row(work, float(np.quantile(painted, 0.95)), "ms", target, note=note)


def keys() -> Iterator[Row]:
    thousand = f"random-k9-d5 --set K=1000 --set d=20 --set draw={secrets.randbelow(10**6)}"
    for work, arguments, before, presses, target in (
        ("stepping E⁴", "", "", "→→→←←←↓↓↓↓↓↓↓↓↑↑⇲⇱" * 3, 30),
        ("stepping AP-UCB", "chu", "", ("→" * 12 + "↓↓↑←⇲⇱") * 3, 30),
        ("stepping and scrolling 1,000 arms", thousand, "", "→→jjk→←↓↓↑⇲⇱" * 4, 30),
        ("log time, truth, geometry, zoom, ASCII", "", "→→", "llttggzzzzzzAA" * 3, 50),
        ("dark and light", "", "→→", "d" * 20, 50),
        ("a new seed", "", "⇲", "n" * 30, 50),
        ("switching algorithm", "", "⇲", "231" * 10, 50),
        ("opening and closing dialogs", "", "→→", "e⎋a⎋o⎋?⎋w⎋L⎋" * 4, 50),
        ("a bare Escape, as other terminals send it", "", "→→", "z\x1b" * 10, 50),
        ("opening and closing compare and play it yourself", "", "", "c⎋m⎋" * 5, 50),
        ("within explain", "", "→→e", "↓↓↓↓↑↑↑↑" * 4, 50),
        ("within a picker", "", "a", "↓↓↓↓↑↑↑↑" * 4, 50),
        ("what-if on E⁴ at d = 5", "optimism-d5-eps0.2", "⇲w", "↓↓↓↑↑↑" * 5, 50),
        ("stepping side by side", "", "v3", ("→" * 12 + "←↓↑⇲⇱") * 3, 50),
        ("stepping side by side on `chu`", "chu", "v", ("→" * 12 + "←↓↑⇲⇱") * 3, 50),
        ("a lesson", "lesson design", "", ("→" * 9 + "←" * 6) * 3, 50),
        ("the compare screen", "", "c", "↓↓↑↑ssll" * 4, 50),
        ("play it yourself", "", "m", "d↓→→⏎e↑←⏎cn" * 4, 50),
    ):
        with opened(arguments) as terminal:
            terminal.read_until("quit")
            for key in before:
                terminal.press(key)
            terminal.read_until_quiet(1.0)
            yield _percentile(work, [terminal.press(key) for key in presses], target)

    with opened("optimism-d5-eps0.01 -a linucb --horizon 1e8") as terminal:
        terminal.read_until("quit")
        terminal.press("↓", "Round 1:")
        times = []
        for step in [*range(2, 19), *range(17, 0, -1)]:
            time.sleep(0.05)
            times.append(terminal.press("↓" if len(times) < 17 else "↑", f"Round {step}:"))
        yield _percentile("stepping while 1e8 rounds compute", times)


def lessons() -> Iterator[Row]:
    """From the key to the page's first words, for a reader who spends one second on a page."""
    openings, turns = {}, {}
    for name in lesson_files():
        played = list(pages(load_lesson(name)))
        with opened() as terminal:
            terminal.read_until("quit")
            for key in f"L{name}":
                terminal.press(key)
            for page in played:
                mark = " ".join(page.paragraphs[0].text.split()[:4])
                (turns if page.place else openings)[f"{name} {page.place + 1}"] = terminal.press("⏎", mark) / 1e3
                if page.question:
                    terminal.press("1")
                terminal.read_until_quiet()
                time.sleep(0.5)
    for work, seconds in (("a lesson's first page", openings), ("a later page", turns)):
        slowest = max(seconds, key=seconds.get)
        note = f"the slowest of {len(seconds)}, {slowest}; median {statistics.median(seconds.values()):.2f} s"
        yield Row(work, seconds[slowest], "s", 1, note=note)
