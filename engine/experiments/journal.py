"""An experiment's file: its arms, its plans and its results. Nothing that can be worked out from those is stored."""

import contextlib
from collections import Counter
from collections.abc import Generator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..common import limits
from ..common.errors import BanditscopeError, shown, unknown
from ..common.files import about_file, parsed_toml, toml_text, write_whole
from ..common.formatting import printable
from ..common.schema import Count
from ..inputs.scenario import EXPERIMENT_KIND, check_format

EXPERIMENT_FORMAT = 1
LOCK_SECONDS = 30
PREFACE = "# An experiment. `banditscope experiment` rewrites this file, so put your own remarks in `notes`.\n"

Number = Annotated[float, Meta(ge=-limits.LARGEST, le=limits.LARGEST)]
Trials = Annotated[int, Meta(ge=0, le=limits.TRIALS.most)]


class _Stored(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An unknown key is refused, since the next write would lose it."""


class Arm(_Stored, frozen=True, kw_only=True):
    """One thing that can be tried."""

    name: str
    settings: dict[str, float | str] = {}  # as the user's table had them, if that differs from the features
    features: dict[str, Number] = {}  # the model's columns, without the intercept


class Result(_Stored, frozen=True, kw_only=True):
    """What one arm gave in one batch: its outcomes; or its trials with their successes, or with a mean and an sd."""

    arm: str
    outcomes: list[Number] | None = None
    trials: Trials | None = None
    successes: Trials | None = None
    mean: Number | None = None
    sd: Annotated[float, Meta(ge=0, le=limits.LARGEST)] | None = None

    @property
    def is_complete(self) -> bool:
        given = {key for key in self.__struct_fields__ if getattr(self, key) is not None} - {"arm"}
        if given == {"trials", "successes"}:
            return (self.successes or 0) <= (self.trials or 0)
        return given in ({"outcomes"}, {"trials", "mean", "sd"})


class Plan(_Stored, frozen=True, kw_only=True):
    """What to run in a batch."""

    why: str = ""
    trials: dict[str, Trials]


class Batch(_Stored, frozen=True, kw_only=True):
    """A plan, and what was really run."""

    number: Count
    recorded: str = ""  # when
    source: str = ""
    plan: Plan
    results: list[Result]


class Journal(_Stored, frozen=True, kw_only=True):
    """The whole file."""

    kind: Literal["experiment"]
    format: int
    title: str
    notes: str | None = None
    budget: Annotated[int, Meta(ge=1, le=limits.TRIALS.most)]
    most_batches: Annotated[int, Meta(ge=1, le=limits.EXPERIMENT_BATCHES.most)]
    minimise: bool
    algorithm: str
    seed: Annotated[int, Meta(ge=0, le=limits.SEED.most)]
    arms: list[Arm]
    batches: list[Batch] = []
    next: Plan | None = None
    undone: list[Batch] = []

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(arm.name for arm in self.arms)


def check_name(path: Path) -> None:
    with about_file(path):
        if path.suffix.lower() != ".toml":
            raise BanditscopeError("The experiment's file comes first, and its name ends in .toml.")


def read_journal(path: Path) -> Journal:
    check_name(path)
    with about_file(path):
        return _parsed(toml_text(path, limits.EXPERIMENT_BYTES))


@lru_cache(maxsize=1)  # one command may read its file several times, and a large one takes a second to parse
def _parsed(text: str) -> Journal:
    document = parsed_toml(text)
    if document.get("kind") != EXPERIMENT_KIND:
        raise BanditscopeError(f'This is not an experiment: it lacks the line kind = "{EXPERIMENT_KIND}".')
    try:
        journal = msgspec.convert(check_format(document, EXPERIMENT_FORMAT), Journal)
    except msgspec.ValidationError as error:
        raise BanditscopeError(f"{str(error).replace('`', '').replace('$.', '')}. Entries count from 0.") from None
    _check(journal)
    return journal


def _check(journal: Journal) -> None:
    """The file is meant to be read, so it will be edited too."""
    uses = Counter(journal.names)
    if len(uses) < 2:
        raise BanditscopeError("An experiment needs at least two arms.")
    limits.EXPERIMENT_BATCHES.check(len(journal.batches))
    check_size(len(journal.arms), len(journal.arms[0].features))
    for arm in journal.arms:
        if uses[arm.name] > 1 or printable(arm.name) != arm.name:
            raise BanditscopeError(f"The arm {shown(arm.name)} needs a name of its own, in plain text.")
        if arm.features.keys() != journal.arms[0].features.keys():
            raise BanditscopeError(f"The arm {shown(arm.name)} does not have the same features as the first.")
    batches = [*journal.batches, *journal.undone]
    plans = [batch.plan for batch in batches] + ([journal.next] if journal.next else [])
    results = [result for batch in batches for result in batch.results]
    for name in [*(name for plan in plans for name in plan.trials), *(result.arm for result in results)]:
        if name not in uses:
            raise unknown("arm", name, uses)
    for batch in batches:
        if not any(result.outcomes or result.trials for result in batch.results):
            raise BanditscopeError(f"Batch {batch.number} has no results.")
        for result in batch.results:
            if not result.is_complete:
                raise BanditscopeError(
                    f"In batch {batch.number}, {shown(result.arm)} needs outcomes; or trials with at most as many "
                    "successes; or trials, a mean and an sd."
                )


def check_size(arms: int, features: int) -> None:
    limits.check_shape(arms, features + 1)
    limits.EXPERIMENT_ENTRIES.check(arms * features)


def write_journal(path: Path, journal: Journal) -> None:
    import tomli_w

    data = (PREFACE + tomli_w.dumps(msgspec.to_builtins(journal), indent=2, multiline_strings=True)).encode()
    limits.EXPERIMENT_BYTES.check(len(data), str(path))  # or it could not be opened again
    write_whole(path, data)


@contextlib.contextmanager
def locked(path: Path) -> Generator[None]:
    """Held from reading the file to writing it. The system lets go of it when a process dies."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=LOCK_SECONDS)
    with about_file(path):
        if not target.parent.is_dir():
            raise BanditscopeError("There is no such folder.")
        try:
            lock.acquire()
        except Timeout:
            raise BanditscopeError("Another program is changing it. Try again when that has finished.") from None
    try:
        yield
    finally:
        lock.release()
