"""The grader's end of a student's process: it talks to it, holds it to its allowance, and leaves none of it behind."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Self

import msgspec
import psutil

from ...common.arrays import pickled
from ...common.errors import BanditscopeError
from ...common.formatting import number
from ...common.processes import GONE, family_of, kill_all
from .assignment import Allowance
from .messages import Fault, FromStudent

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_SEARCHES = 0.25  # for processes that it has started, which takes a look at all on the machine
SECONDS_TO_START = 60
WAITING_FACTOR = 5  # a busy machine must fail nobody, so the clock on the wall allows this many times the limit
LONGEST_MESSAGE = 64_000_000
LONGEST_FAULT = 300

_decode = msgspec.json.Decoder(FromStudent).decode


class StudentProcess:
    """Any way in which the file fails comes out of `ask` as a `BanditscopeError`."""

    def __init__(self, file: Path, allowance: Allowance, cancelled: threading.Event) -> None:
        self._allowance = allowance
        self._cancelled = cancelled
        # -P: a student's random.py must not shadow the standard library.
        command = [sys.executable, "-P", "-m", f"{__package__}.student", file.name, str(os.getpid())]
        self._child = subprocess.Popen(
            command,
            cwd=file.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
        self._process = psutil.Process(self._child.pid)
        self._family = [self._process]  # as it was last seen
        self._next_search = 0.0
        self._why_ended = ""
        self._runs = 0
        self._used_at_first_run = self._used_before_this_run = 0.0
        self._deadline = time.monotonic() + SECONDS_TO_START
        self._is_over = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._watcher.join()
        self._kill()
        with contextlib.suppress(OSError):
            self._child.__exit__(None, None, None)

    def start_the_clock(self) -> None:
        """For the next run."""
        with contextlib.suppress(*GONE):
            self._used_before_this_run = self._seconds_used(self._family)
        if not self._runs:
            self._used_at_first_run = self._used_before_this_run
        self._deadline = time.monotonic() + WAITING_FACTOR * self._allowance.seconds_a_run
        self._runs += 1

    def ask(self, message: object = None) -> FromStudent:
        """Send the message, if there is one, and wait for the next that comes back."""
        assert self._child.stdin
        assert self._child.stdout
        with contextlib.suppress(OSError):  # if it has ended, the read says so
            if message is not None:
                self._child.stdin.write(pickled(message))
                self._child.stdin.flush()
        line = self._child.stdout.readline(LONGEST_MESSAGE)
        if self._why_ended or not line:
            raise BanditscopeError(self._why_ended or "Its process ended before the runs were finished.")
        try:
            reply = _decode(line)
        except ValueError, RecursionError:
            raise BanditscopeError("It wrote something other than a pull to the grader.") from None
        if isinstance(reply, Fault):
            raise BanditscopeError(reply.message[:LONGEST_FAULT])
        return reply

    def _watch(self) -> None:
        while not self._is_over.wait(SECONDS_BETWEEN_LOOKS):
            with contextlib.suppress(*GONE):
                self._why_ended = self._limit_passed()
            if self._why_ended:
                self._kill()
                return

    def _limit_passed(self) -> str:
        allowance = self._allowance
        if self._cancelled.is_set():
            return "Grading was stopped."
        if time.monotonic() > self._deadline:
            return f"Run {self._runs} kept the grader waiting. Does it sleep, or wait for input?"
        if time.monotonic() > self._next_search:
            self._family = family_of(self._process)
            self._next_search = time.monotonic() + SECONDS_BETWEEN_SEARCHES
        family = self._family
        if sum(member.memory_info().rss for member in family) > 1e6 * allowance.megabytes:
            return f"It used more than {allowance.megabytes:,} MB of memory."
        used = self._seconds_used(family)
        if self._runs and used - self._used_before_this_run > allowance.seconds_a_run:
            return f"Run {self._runs} took more than {number(allowance.seconds_a_run)} s. Is there an endless loop?"
        if self._runs and used - self._used_at_first_run > allowance.seconds:
            return f"It had used all of its {number(allowance.seconds)} s by run {self._runs}."
        return ""

    @staticmethod
    def _seconds_used(family: list[psutil.Process]) -> float:
        return sum(times.user + times.system for times in (member.cpu_times() for member in family))

    def _kill(self) -> None:
        kill_all(family_of(self._process))
        if hasattr(os, "killpg"):  # also those whose own parent has ended
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
