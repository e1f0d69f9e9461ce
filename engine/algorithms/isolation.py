"""Gives each run of a user's algorithm a clean start, and leaves the caller's Python as it found it."""

import contextlib
import importlib.util
import os
import random
import site
import sys
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


@contextlib.contextmanager
def global_randomness(seed: int) -> Generator[None]:
    """Students reach for `random`, `np.random` and an unseeded `default_rng()`. Meanwhile all follow the seed."""
    if "distributed" in sys.modules:
        _give_dask_its_own_random()
    bit_generator: Any = np.random.bit_generator
    python_state, numpy_state, fresh_entropy = random.getstate(), np.random.get_state(), bit_generator.randbits
    random.seed(seed)
    np.random.seed(seed % 2**32)
    bit_generator.randbits = random.Random(f"entropy {seed}").getrandbits  # where NumPy turns when given no seed
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        bit_generator.randbits = fresh_entropy


@cache
def _give_dask_its_own_random() -> None:
    """Dask's background thread draws from `random` whenever it likes, which would take numbers from a student's run."""
    spec: Any = random.__spec__
    private: Any = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(private)
    private.Random = random.Random  # only the state is private, so that isinstance and pickle still work
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("dask", "distributed", "tornado"):
            for attribute, value in list(vars(module).items()):
                if value is random:
                    setattr(module, attribute, private)
                elif attribute in random.__all__ and value is getattr(random, attribute):  # from random import ...
                    setattr(module, attribute, getattr(private, attribute))


class Neighbours:
    """The modules that a user's file may import from beside it. Each run gets new copies of them."""

    def __init__(self, file: str) -> None:
        self._folder = Path(file).absolute().parent
        self._names = {path.stem for path in self._folder.iterdir()}

    @contextlib.contextmanager
    def importable(self) -> Generator[None]:
        callers_path, callers_folder, wrote_bytecode = sys.path[:], os.getcwd(), sys.dont_write_bytecode
        callers_copies = _unload(self._names & sys.modules.keys())
        loaded_before = set(sys.modules)
        # After what is installed, so that a student's random.py hides nothing; before the caller's own folders.
        sys.path[:] = [*filter(_is_installed, callers_path), str(self._folder), *callers_path]
        sys.dont_write_bytecode = True  # its cache misses an edit made within a second of the last one
        try:
            yield
        finally:
            _unload({name for name in sys.modules.keys() - loaded_before if "." not in name})
            sys.modules.update(callers_copies)
            sys.path[:] = callers_path
            sys.dont_write_bytecode = wrote_bytecode
            os.chdir(callers_folder)


def _unload(names: set[str]) -> dict[str, Any]:
    """Take out those of these modules that are somebody's own, with all their submodules."""
    own = {name for name in names - {"__main__", "banditscope"} if _is_own(sys.modules[name])}
    members = [name for name in sys.modules if name.partition(".")[0] in own] if own else []
    return {name: sys.modules.pop(name) for name in members}


def _is_own(module: Any) -> bool:
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return False
    # A folder with no __init__.py is a package too, and has no file.
    places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
    return bool(places) and not any(map(_is_installed, places))


def _is_installed(place: str) -> bool:
    return place.startswith(_installed_places())


@cache
def _installed_places() -> tuple[str, ...]:
    return (os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages())
