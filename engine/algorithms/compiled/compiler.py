"""Compiles kernels with numba on first use. Until then they are plain functions and numba is not loaded."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Generator
from functools import cache
from pathlib import Path
from typing import Any, cast

from ...common.errors import BanditscopeError

# Kernels allocate nothing, and counting references to their arrays would cost more than their arithmetic.
OPTIONS = {
    "_nrt": False,
    "no_cfunc_wrapper": True,  # nothing calls a kernel from C, and this spares a tenth of the compiling
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}
FEW_MULTIPLICATIONS = 200_000
ENGINE = Path(__file__).parents[2]

_kernels: set[Callable[..., Any]] = set()
_unregistered: list[Callable[..., Any]] = []
_warming_up: set[int] = set()  # the id of the thread that is warming the compiler up, if one is
_lock = threading.Lock()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function as callable from compiled code."""
    if function not in _kernels:
        _kernels.add(function)
        _unregistered.append(function)
    return function


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    return cast(Function, _compiled(function))


def compiled_if_ready[Function: Callable[..., Any]](function: Function, multiplications: int) -> Function:
    """While another thread warms the compiler up, a small piece of work is done sooner in plain Python."""
    is_busy = _warming_up and threading.get_ident() not in _warming_up
    return function if is_busy and multiplications <= FEW_MULTIPLICATIONS else compiled(function)


@contextlib.contextmanager
def warming_up() -> Generator[None]:
    _warming_up.add(threading.get_ident())
    try:
        yield
    finally:
        _warming_up.clear()


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Machine code comes from a cache on disk where that works. No fault of the cache is a fault of the run."""
    folder = cache_folder()
    machine_code = _jit(function, folder)

    def call(*arguments: Any) -> Any:
        nonlocal machine_code, folder
        try:
            return machine_code(*arguments)
        except Exception:  # kernels raise nothing, so this came from loading or saving, before anything was run
            if folder is None:
                raise
        for damaged in folder.glob(f"*/*.{function.__qualname__}-*"):
            with contextlib.suppress(OSError):
                damaged.unlink()
        folder = None  # the next process will fill the cache again
        machine_code = _jit(function, None)
        return machine_code(*arguments)

    return call


def _jit(function: Callable[..., Any], folder: Path | None) -> Callable[..., Any]:
    try:
        import numba
    except (ImportError, OSError) as error:
        cure = "Install Microsoft's Visual C++ Redistributable" if os.name == "nt" else "Install numba again"
        raise BanditscopeError(f"This run needs numba, which could not be loaded ({error}). {cure}.") from None
    from numba.core import config
    from numba.extending import register_jitable

    from .inlining import ForInlining

    settings: Any = config
    with _lock:
        while _unregistered:
            register_jitable(forceinline=True, pipeline_class=ForInlining, **OPTIONS)(_unregistered.pop())
        usual, settings.CACHE_DIR = settings.CACHE_DIR, str(folder or "")
        try:
            machine_code: Any = numba.njit(cache=folder is not None, nogil=True, **OPTIONS)(function)
        finally:
            settings.CACHE_DIR = usual
    if folder:  # numba's own way first loads all of its compiler, and SciPy, which cached code has no need of
        machine_code._cache.load_overload = machine_code._cache._load_overload
    return machine_code


@cache
def cache_folder() -> Path | None:
    """None if it cannot be written. numba would then turn to a folder of its own, where stale code could lie."""
    from platformdirs import user_cache_path

    try:
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("banditscope")) / cache_key(ENGINE)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError, RuntimeError:  # the second, where there is no home at all
        return None
    return folder if os.access(folder, os.W_OK) else None


def cache_key(folder: Path) -> str:
    """numba misses an edit to a helper or a constant in another file, so the cache is named after all the sources."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:16]
