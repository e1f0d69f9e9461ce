"""What a process may reach while it works for a stranger. This is the one place that decides it.

A server puts the rules in the environment, so they also bind each process that is started from there. They take hold
when the engine is imported, and nothing lifts them. There are two guards:

    `checked` refuses a path that was typed, by its spelling alone, so the disk is never asked about it.
    An audit hook refuses any other way to a file or a folder. So a new feature is closed until it is listed here.
"""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from .errors import BanditscopeError

VARIABLE = "BANDITSCOPE_CONFINEMENT"
PACKAGE = Path(__file__).parents[2]
ABOUT_THE_MACHINE = ("/proc/self", "/proc/stat", "/sys/devices/system/cpu", "/dev/urandom")  # libraries look there
READING = ("os.listdir", "os.scandir")
WRITING = ("os.mkdir", "os.remove", "os.rmdir", "os.rename", "os.link", "os.symlink", "os.chmod", "os.truncate")


class Refused(BanditscopeError, PermissionError):
    """Libraries that can do without a file expect an `OSError`."""


class Rules(NamedTuple):
    """Absolute paths. A folder stands for all that it holds."""

    offered: list[str]  # files that a visitor may name
    readable: list[str]  # besides the program itself
    writable: list[str]

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(self)}


RULES = Rules(*json.loads(os.environ[VARIABLE])) if VARIABLE in os.environ else None


def checked(path: Path) -> Path:
    if RULES is None:
        return path
    if not _is_among(path, [*RULES.offered, PACKAGE / "scenarios"]):
        raise Refused("This server opens only the scenarios and lessons in its lists, and no other file.")
    return Path(os.path.normpath(path))  # or a link and .. could lead elsewhere than the spelling does


def _is_among(path: Any, places: Iterable[Any]) -> bool:
    spelt = _spelling(path)
    return any(spelt.startswith(_spelling(place)) for place in places)


def _spelling(path: Any) -> str:
    return os.path.join(os.path.normcase(os.path.abspath(os.fsdecode(path))), "")


def _enforce(rules: Rules) -> None:
    program = [*filter(None, sys.path), *(PACKAGE / part for part in ("engine", "tui", "scenarios", "launcher"))]
    writable = tuple(map(_spelling, [*rules.writable, os.devnull]))
    readable = (*writable, *map(_spelling, [*program, *ABOUT_THE_MACHINE, *rules.offered, *rules.readable]))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
            paths, allowed = arguments[:1], writable if writes else readable
        elif event in READING:
            paths, allowed = [arguments[0] or os.curdir], readable
        elif event in WRITING:
            paths, allowed = arguments[:2], writable
        else:
            return
        for path in paths:
            if isinstance(path, str | bytes | os.PathLike) and not _spelling(path).startswith(allowed):
                raise Refused("This server gives no access to its files.")

    sys.addaudithook(audit)


if RULES is not None:
    _enforce(RULES)
