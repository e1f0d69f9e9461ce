"""A user's algorithm: loading its file, describing it, and pinning its faults to a line."""

import contextlib
import inspect
import linecache
import os
import sys
import textwrap
import traceback
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from ..common import limits
from ..common.errors import BanditscopeError
from ..common.files import read_bytes
from ..common.formatting import listed, printable
from ..common.schema import build, parameters_of
from ..problem.bandit import Bandit
from ..steps.step import Step
from .about import About, Algorithm
from .isolation import Neighbours, global_randomness


class UserFile:
    """Stands in for the class in a user's file. Each run loads the file anew, so no run can reach into the next."""

    def __init__(self, file: str, parameters: Mapping[str, Any]) -> None:
        self._file = file
        self._parameters = parameters
        linecache.checkcache(file)
        with faults_of(file):
            self._code = compile(read_bytes(Path(file), limits.TOML_BYTES), file, "exec")
            self._neighbours = Neighbours(file)
            with global_randomness(0), self._neighbours.importable():
                self.specimen = self._load()  # never played: it shows the parameters
                self.about = describe(type(self.specimen), file)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        with self._neighbours.importable():
            yield from steps_of(self._load(), bandit)

    def _load(self) -> Algorithm:
        module = ModuleType(f"banditscope_user_{zlib.crc32(os.fsencode(self._file))}")
        module.__file__ = self._file
        sys.modules[module.__name__] = module  # dataclasses look their module up here
        with contextlib.redirect_stdout(sys.stderr):  # what it prints must not land among the results
            exec(self._code, vars(module))
        return build(_algorithm_in(module), deepcopy(self._parameters), "parameter")


class UserObject:
    """Stands in for an algorithm that was given as an object. Each run plays a copy of it."""

    def __init__(self, given: Algorithm, parameters: Mapping[str, Any]) -> None:
        self.about = describe(type(given))
        if parameters:
            own = {key: getattr(given, one.attribute) for key, one in parameters_of(type(given)).items()}
            given = build(type(given), {**own, **parameters}, f"{self.about.name} parameter")
        self.specimen = given

    def play(self, bandit: Bandit) -> Iterator[Step]:
        return steps_of(deepcopy(self.specimen), bandit)


def _algorithm_in(module: ModuleType) -> type[Any]:
    """The class with a play method that no other in the file inherits from."""
    defined = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and value.__module__ == module.__name__ and hasattr(value, "play")
    }
    bases = {base for kind in defined for base in kind.__mro__[1:]}
    found = defined - bases
    if len(found) != 1:
        names = listed(sorted(kind.__name__ for kind in found))
        raise BanditscopeError(f"It must define exactly one class with a play method, bases aside; found {names}.")
    return found.pop()


def as_configured(algorithm: Algorithm) -> object:
    """The object whose fields are the algorithm's parameters."""
    return algorithm.specimen if isinstance(algorithm, UserFile | UserObject) else algorithm


def steps_of(algorithm: Algorithm, bandit: Bandit) -> Iterator[Step]:
    steps = algorithm.play(bandit)
    if not isinstance(steps, Iterator):
        raise BanditscopeError(f"{type(algorithm).__name__}.play must yield a Step at least once.")
    return steps


def current_line(steps: Any, file: str) -> int | None:
    """Where a user's `play` has just yielded. It may be running inside the generator of a `UserFile`."""
    while frame := getattr(steps, "gi_frame", None):
        if frame.f_code is not UserFile.play.__code__:
            return frame.f_lineno if not file or frame.f_code.co_filename == file else None
        steps = steps.gi_yieldfrom
    return None


def describe(kind: type[Any], file: str = "") -> About:
    """The listing is the source of `play`, keyed by line number, so the marker follows the real code."""
    if not callable(getattr(kind, "play", None)):
        raise BanditscopeError(f"An algorithm needs a play method, and {kind.__name__} has none.")
    name = printable(str(getattr(kind, "name", kind.__name__)))
    if isinstance(built_in := getattr(kind, "about", None), About):
        is_a_variant = "about" not in vars(kind)
        return replace(built_in, name=name, title=name, file=file, is_users=True) if is_a_variant else built_in

    listing = {}
    with contextlib.suppress(OSError, TypeError):
        lines, first = inspect.getsourcelines(kind.play)
        body = textwrap.dedent("".join(lines[1:])).expandtabs(4).splitlines()
        listing = {str(first + 1 + offset): _indented(line) for offset, line in enumerate(body) if line.strip()}
    summary = (kind.__doc__ or "").strip().partition("\n")[0]
    return About(
        name=name,
        title=name,
        idea="" if summary.startswith(f"{kind.__name__}(") else printable(summary),
        listing=listing,
        takes_contexts=bool(getattr(kind, "takes_contexts", False)),
        file=file,
        is_users=True,
    )


def _indented(line: str) -> str:
    code = line.lstrip()
    return " " * ((len(line) - len(code)) // 2) + printable(code)


@contextlib.contextmanager
def faults_of(file: str, last_line: Callable[[], int | None] = lambda: None) -> Generator[None]:
    """Report whatever goes wrong in a user's file as one message with its line. No file, no change."""
    if not file:
        yield
        return
    try:
        yield
    except (Exception, SystemExit) as error:
        entries = traceback.extract_tb(error.__traceback__)
        lines = [entry.lineno for entry in entries if entry.filename == file]
        line = lines[-1] if lines else last_line()
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == file:
            line, cause = error.lineno, f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, BanditscopeError):
            cause = str(error).removeprefix(f"{file}: ")
        if helper := _helpers_line(entries, file):
            cause += f" (in {helper})"
        raise BanditscopeError(f"{file}{f', line {line}' if line else ''}: {cause}") from error


def _helpers_line(entries: traceback.StackSummary, file: str) -> str:
    """Where the fault arose, if that was in another file of the same folder."""
    place = Path(entries[-1].filename)
    beside = place.is_absolute() and place.parent == Path(file).absolute().parent and place.name != Path(file).name
    return f"{place.name}, line {entries[-1].lineno}" if beside else ""
