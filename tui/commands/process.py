"""What a well-behaved program does around any command: its streams, its signals, and its exit code."""

import atexit
import contextlib
import errno
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

import click

from ..arguments.to_flags import with_flags
from ..render.ascii import SPELL_ERRORS

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
EXIT_TERMINATED = 143
# After a study is broken off, joblib's helper process sometimes reports a lock as leaked that was in fact removed.
QUIET_TRACKER = "ignore:resource_tracker"


class Terminated(KeyboardInterrupt):
    """SIGTERM. It unwinds as Ctrl-C does, so that workers are stopped and the terminal is put right."""


def run_as_program(command: Callable[[], int]) -> int:
    """Returns the exit code. Whatever the user can mend ends in one line on standard error."""
    _prepare()
    if sys.stdout is None:
        return _refuse("Standard output is closed, so there is nowhere to print.")
    usual = signal.signal(signal.SIGTERM, _terminate)
    try:
        try:
            status = command()
        except click.exceptions.Exit as done:  # --help and --version
            status = done.exit_code
        sys.stdout.flush()
        return status
    except click.ClickException as error:
        return _refuse(error.format_message())
    except Terminated:
        return EXIT_TERMINATED
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        _drop_output()
        if _is_a_closed_pipe(error):  # the reader has all that it wants
            return 0
        return _refuse(f"{error.filename or 'The output could not be written'}: {error.strerror or error}.")
    except MemoryError:
        return _refuse("There is not enough memory for this. Try fewer arms, features or workers.")
    except Exception as error:
        from ...engine.common.errors import BanditscopeError

        if not isinstance(error, BanditscopeError):
            raise
        return _refuse(with_flags(str(error)))
    finally:
        signal.signal(signal.SIGTERM, usual)


def _is_a_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )


def _prepare() -> None:
    # These matrices are small, and BLAS threads only slow them down.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if sys.stderr is None:  # closed; `print` would turn to standard output instead
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115 - for as long as the program runs
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in an old code page, which has no θ.
            is_left_to_windows = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_left_to_windows else None, errors=SPELL_ERRORS)
    if QUIET_TRACKER not in sys.warnoptions:
        sys.warnoptions.append(QUIET_TRACKER)
    gc.set_threshold(50_000)  # by default, Python looks for garbage hundreds of times while libraries load
    atexit.register(gc.freeze)  # or the last collection, over all that numba made, delays the prompt
    sys.unraisablehook = _repeat_a_swallowed_signal


def _terminate(*_: object) -> None:
    raise Terminated


def _repeat_a_swallowed_signal(unraisable: Any) -> None:
    """While numba compiles, Ctrl-C can land in a callback from LLVM, where Python would print and drop it."""
    if issubclass(unraisable.exc_type, KeyboardInterrupt):
        number = signal.SIGTERM if unraisable.exc_type is Terminated else signal.SIGINT
        threading.Timer(0.02, signal.raise_signal, [number]).start()
    else:
        sys.__unraisablehook__(unraisable)


def _drop_output() -> None:
    """Python flushes once more at exit, and would complain about the same stream."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(message: str) -> int:
    from ...engine.common.formatting import printable

    with contextlib.suppress(OSError):
        print(f"banditscope: {printable(message)}", file=sys.stderr)
    return EXIT_BAD_INPUT
