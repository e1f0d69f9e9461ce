"""A process together with those that it has started. On Windows, even Python in a virtual environment is two."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable

import psutil

SECONDS_BETWEEN_LOOKS = 0.2
Children = dict[int, list[psutil.Process]]  # by their parent
GONE = (psutil.Error, OSError)  # any process may end while it is being looked at


def all_children() -> Children:
    """One look at the machine, which can serve many families."""
    children = defaultdict(list)
    for process in psutil.process_iter(["ppid"]):
        children[process.info["ppid"]].append(process)
    return children


def family_of(process: psutil.Process, children: Children | None = None) -> list[psutil.Process]:
    children = all_children() if children is None else children
    family = [process]
    for member in family:  # which grows meanwhile
        for child in children.pop(member.pid, []):
            with contextlib.suppress(*GONE):
                if child.create_time() >= member.create_time():  # or its parent only had the same number
                    family.append(child)
    return family


def kill_all(family: Iterable[psutil.Process]) -> None:
    for member in family:
        with contextlib.suppress(*GONE):
            member.kill()


def end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, and an endless loop would spin on."""
    with contextlib.suppress(psutil.NoSuchProcess):
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(SECONDS_BETWEEN_LOOKS)
    os._exit(1)
