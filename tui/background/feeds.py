"""A feed runs a job without holding up a key press, and delivers its updates. A new job drops the old one.

Threads will not do: each call that plotext makes into C would queue behind them for the interpreter lock.
"""

import contextlib
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from textual.message_pump import MessagePump

from ...engine.common.arrays import pickled
from .messages import Failed, Job, Reply, Request, Update

Deliver = Callable[[list[Update]], None]

FIRST_SLICE_SECONDS = 0.02
SLICE_SECONDS = 0.008


class SlicedFeed:
    """On the app's own thread, a few milliseconds at a time. A short job is over before `start` returns."""

    def __init__(self, host: MessagePump, deliver: Deliver) -> None:
        self._host, self._deliver = host, deliver
        self._updates: Iterator[Update] | None = None

    def start(self, job: Job) -> None:
        self._updates = job()
        self._slice(self._updates, FIRST_SLICE_SECONDS)

    def stop(self) -> None:
        self._updates = None

    close = stop

    def _slice(self, updates: Iterator[Update], seconds: float) -> None:
        if updates is not self._updates:
            return
        deadline, results = time.perf_counter() + seconds, []
        for update in updates:
            results.append(update)
            if time.perf_counter() > deadline:
                self._host.set_timer(0.002, lambda: self._slice(updates, SLICE_SECONDS))
                break
        else:
            self._updates = None
        self._deliver(results)


class ChildFeed:
    """In a child process, started when first needed. A `disposable` one is killed when its job is dropped."""

    def __init__(self, host: MessagePump, deliver: Deliver, disposable: bool = False) -> None:
        self._host = host
        self._deliver = deliver
        self._disposable = disposable
        self._child: subprocess.Popen[bytes] | None = None
        self._writer = ThreadPoolExecutor(1)  # a large job would block until the child is up and reading
        self._ticket = 0
        self.busy = False

    def start(self, job: Job) -> None:
        self.stop()
        if self._child is None:
            # -P: a student's random.py in the working directory must not shadow the standard library.
            command = [sys.executable, "-P", "-m", f"{__package__}.child"]
            pipe, null = subprocess.PIPE, subprocess.DEVNULL
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=null)
            threading.Thread(target=self._read, args=(self._child,), daemon=True).start()
        self.busy = True
        self._send(job)

    def stop(self) -> None:
        if self._disposable:  # even when idle: it may hold an old version of a module that the file imports
            self.close()
        elif self.busy:
            self._send(None)
        self.busy = False

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._child, self.busy = None, False

    def _send(self, job: Job | None) -> None:
        assert self._child
        assert self._child.stdin
        self._ticket += 1
        self._writer.submit(_write, self._child.stdin, pickled(Request(self._ticket, job)))

    def _read(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        with contextlib.suppress(OSError), child:  # closing its pipe fails if it has ended
            try:
                while True:
                    self._host.call_later(self._arrived, child, pickle.load(child.stdout))
            except Exception:  # the end of the pipe, or something of a user's that cannot be rebuilt here
                child.kill()
        self._host.call_later(self._ended, child)

    def _arrived(self, child: object, reply: Reply) -> None:
        if child is self._child and reply.ticket == self._ticket:
            self.busy = not reply.finished
            self._deliver(reply.updates)

    def _ended(self, child: object) -> None:
        if child is self._child:
            was_busy = self.busy
            self.close()
            if was_busy:
                self._deliver([Failed(None, "The process that was computing this ended before it had finished.")])


def _write(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()
