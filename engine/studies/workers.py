"""Worker processes for a study, through `joblib.Parallel`."""

import atexit
import contextlib
import ctypes
import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor
from typing import Any

from threadpoolctl import threadpool_limits

from ..common import limits
from ..common.errors import BanditscopeError
from ..common.schema import whole_number

MOST_BY_DEFAULT = 16

Task = Callable[[], Any]


class Workers:
    """How many processes a study may use. They start with the first task, and joblib keeps them for the next."""

    are_remote = False

    def __init__(self, count: int | None = None) -> None:
        self.count = whole_number("workers", _cores() if count is None else count, limits.WORKERS)
        self.started = False

    def results(self, tasks: Iterable[Task]) -> Generator[Any]:
        """As they finish. Tasks are taken only as workers come free, and closing this stops the workers."""
        from joblib import Parallel, delayed

        self.started = True
        parallel = Parallel(
            self.count,
            return_as="generator_unordered",
            batch_size=1,  # pyright: ignore[reportArgumentType]
            max_nbytes=None,
            initializer=_prepare_worker,
            initargs=(os.getpid(), os.getcwd()),
        )
        with _ctrl_c_ignored():
            results: Any = parallel(delayed(task)() for task in tasks)
        try:
            yield from until_closed(results)
        except BrokenExecutor:
            raise BanditscopeError("A worker process ended before its runs were finished.") from None


def until_closed(results: Generator[Any]) -> Generator[Any]:
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it before the warning is silenced
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):  # that some results went unused
            results.close()


def _cores() -> int:
    return min(os.process_cpu_count() or 1, MOST_BY_DEFAULT)


@contextlib.contextmanager
def _ctrl_c_ignored() -> Generator[None]:
    """Processes started meanwhile inherit this, and so leave Ctrl-C to their parent from their first moment."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    _tell_windows(ignores_ctrl_c=True)
    try:
        yield
    finally:
        _tell_windows(ignores_ctrl_c=False)
        signal.signal(signal.SIGINT, usual)


def _tell_windows(ignores_ctrl_c: bool) -> None:
    """There, a new process inherits this switch of the console, and not the signal's handler."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, ignores_ctrl_c)


def _prepare_worker(parent: int, folder: str) -> None:
    from ..common.processes import end_with

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.chdir(folder)  # users' files are named from there
    threadpool_limits(1)
    gc.set_threshold(50_000)  # or Python looks for garbage hundreds of times while libraries load
    atexit.register(os._exit, 0)  # the parent waits at its own exit, and a worker has nothing to tidy up
    threading.Thread(target=end_with, args=(parent,), daemon=True).start()
