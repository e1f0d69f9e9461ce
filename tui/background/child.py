"""The child process behind `ChildFeed`. It reads jobs from standard input and ends when that closes."""

import os
import pickle
import queue
import sys
import threading
import time
from itertools import groupby
from typing import IO

from ...engine.common.arrays import pickled
from ...engine.common.confinement import RULES
from ...engine.common.errors import BanditscopeError
from ...engine.common.files import private_pipes
from .messages import Failed, Job, Progress, Reply, Request

SECONDS_BETWEEN_PROGRESS = 0.1
SECONDS_BETWEEN_MESSAGES = 0.03


class Child:
    """Runs the latest job, and sends what it yields in bundles."""

    def __init__(self) -> None:
        self._outbox: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._ticket = 0

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        threading.Thread(target=self._send, args=(replies,), daemon=True).start()
        while True:
            request: Request = pickle.load(requests)
            self._ticket = request.ticket
            if request.job:  # a thread each, so that a new job need not wait for an old one's compilation
                threading.Thread(target=self._work, args=request, daemon=True).start()

    def _work(self, ticket: int, job: Job) -> None:
        last_progress = 0.0
        try:
            for update in job():
                if ticket != self._ticket:
                    return
                if isinstance(update, Progress):
                    if time.monotonic() < last_progress + SECONDS_BETWEEN_PROGRESS:
                        continue
                    last_progress = time.monotonic()
                self._outbox.put(Reply(ticket, [update]))
        except BaseException as error:
            message = str(error) if isinstance(error, BanditscopeError) else f"{type(error).__name__}: {error}"
            self._outbox.put(Reply(ticket, [Failed(None, message)]))
        self._outbox.put(Reply(ticket, [], finished=True))

    def _send(self, replies: IO[bytes]) -> None:
        """From its own thread, so that the frames before an endless loop still arrive."""
        while True:
            waiting = [self._outbox.get()]
            waiting += [self._outbox.get() for _ in range(self._outbox.qsize())]
            for ticket, group in groupby(waiting, lambda reply: reply.ticket):
                parts = list(group)
                bundle = Reply(ticket, [update for part in parts for update in part.updates], parts[-1].finished)
                try:
                    data = pickled(bundle)
                except Exception as error:
                    data = pickled(Reply(ticket, [Failed(None, f"A step must hold plain data: {error}")], True))
                replies.write(data)
            replies.flush()
            time.sleep(SECONDS_BETWEEN_MESSAGES)


def _give_way() -> None:
    """On a server, one visitor's long study must not hold up the others' keys."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)


if __name__ == "__main__":
    if RULES:
        _give_way()
    try:
        Child().serve(*private_pipes())
    finally:
        os._exit(0)
