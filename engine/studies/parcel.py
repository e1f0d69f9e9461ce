"""A scenario on its way to a worker. If that is on another machine, users' files travel with it."""

import contextlib
import pickle
import tempfile
import threading
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from ..common.errors import BanditscopeError
from ..inputs.scenario import Scenario
from .outcomes import Outcomes, play_seeds

# A run borrows the process's random state and import path, so a worker's threads must take turns.
_one_at_a_time = threading.Lock()


class _Parcel(NamedTuple):
    scenario: Scenario
    files: dict[int, dict[str, bytes]]  # for a slot with a user's file, each source by its path within that folder
    is_remote: bool


def packed(scenario: Scenario, is_remote: bool) -> bytes:
    """cloudpickle also takes a class that was defined in a notebook. Protocol 5 keeps arrays read-only."""
    import cloudpickle

    files = {
        slot: _sources_of(Path(one.name)) for slot, one in enumerate(scenario.algorithms) if one.is_file and is_remote
    }
    try:
        return cloudpickle.dumps(_Parcel(scenario, files, is_remote), protocol=5)
    except (pickle.PicklingError, TypeError) as error:
        raise BanditscopeError(f"Your algorithm cannot be sent to a worker: {error}. Pass `workers=1`.") from None


def _sources_of(file: Path) -> dict[str, bytes]:
    """The file, and the modules beside it that it imports. Nothing else in its folder leaves this machine."""
    import modulefinder

    folder = file.absolute().parent
    finder = modulefinder.ModuleFinder([str(folder)])
    finder.run_script(str(file.absolute()))
    paths = (Path(found) for module in finder.modules.values() if (found := getattr(module, "__file__", None)))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@lru_cache(maxsize=2)  # a worker keeps its last scenarios, and with them their designs
def _unpacked(data: bytes) -> tuple[_Parcel, Scenario, tempfile.TemporaryDirectory[str] | None]:
    parcel: _Parcel = pickle.loads(data)
    if not parcel.files:
        return parcel, parcel.scenario, None
    folder, algorithms = tempfile.TemporaryDirectory(prefix="banditscope-"), list(parcel.scenario.algorithms)
    for slot, sources in parcel.files.items():
        home = Path(folder.name, str(slot))
        for name, source in sources.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(source)
        algorithms[slot] = replace(algorithms[slot], name=str(home / Path(algorithms[slot].name).name))
    return parcel, replace(parcel.scenario, algorithms=tuple(algorithms)), folder


def play_packed(data: bytes, slot: int, seeds: range) -> Outcomes:
    with _one_at_a_time:
        parcel, scenario, _ = _unpacked(data)
        try:
            with threadpool_limits(1) if parcel.is_remote else contextlib.nullcontext():  # local workers have it set
                return play_seeds(scenario, slot, seeds)
        except BanditscopeError as error:  # name the file as the user knows it
            here, at_home = scenario.algorithms[slot].name, parcel.scenario.algorithms[slot].name
            raise BanditscopeError(str(error).replace(here, at_home)) from None
