"""Reading and writing users' files, with one message for whatever goes wrong."""

import contextlib
import os
import tomllib
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import IO, Any

from . import confinement
from .errors import BanditscopeError, shown
from .limits import TOML_BYTES, Limit

BUNDLED = confinement.PACKAGE / "scenarios"
TOML_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def users_path(name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """A path as it was typed, or as a file in `folder` names it."""
    return confinement.checked(folder / os.path.expanduser(name))  # noqa: TID251


@contextlib.contextmanager
def about_file(path: Path | str) -> Generator[None]:
    """Put the file's name before any message from inside."""
    if confinement.RULES and isinstance(path, Path):
        path = path.name  # a stranger need not learn the host's folders
    try:
        yield
    except BanditscopeError as error:
        if str(error).startswith((f"{path}:", f"{path},", f"{path} ")):
            raise
        raise BanditscopeError(f"{path}: {error}") from None
    except FileNotFoundError:  # Windows has several wordings for it
        raise BanditscopeError(f"{path}: No such file or directory.") from None
    except OSError as error:
        raise BanditscopeError(f"{path}: {error.strerror or error}.") from None


def read_bytes(path: Path, limit: Limit) -> bytes:
    with about_file(path):
        if "\0" in str(path):
            raise BanditscopeError("No such file or directory.")
        limit.check(confinement.checked(path).stat().st_size)
        with path.open("rb") as file:
            data = file.read(limit.most + 1)  # a pipe or a device reports no size
        limit.check(len(data))
        return data


def read_text(
    path: Path, limit: Limit, encoding: str | None = None, among: Iterable[str] | None = None
) -> tuple[str, str]:
    """The text, and its encoding. Unless that is given, it is detected: `among` these, or all that are in use today."""
    data = read_bytes(path, limit)
    if not encoding:
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        encoding = chardet.detect(data, encoding_era=era, include_encodings=among, max_bytes=limit.most)["encoding"]
    if encoding is None:
        raise BanditscopeError(f"{path}: This is not a text file. Save it as CSV or TOML text.")
    try:
        return data.decode(encoding, errors="replace").removeprefix("\ufeff"), encoding
    except LookupError, ValueError:
        raise BanditscopeError(f"{path}: {shown(encoding)} is no known encoding. Try `encoding=cp1252`.") from None


def read_bundled(name: str) -> dict[str, Any]:
    return tomllib.loads((BUNDLED / f"{name}.toml").read_text(encoding="utf-8"))


def read_bundled_top(name: str) -> dict[str, Any]:
    """Only the keys before its first [[table]], which is all that a list of such files needs."""
    return tomllib.loads((BUNDLED / f"{name}.toml").read_text(encoding="utf-8").partition("\n[[")[0])


def read_toml(path: Path, limit: Limit = TOML_BYTES) -> dict[str, Any]:
    with about_file(path):
        return parsed_toml(toml_text(path, limit))


def toml_text(path: Path, limit: Limit) -> str:
    return read_text(path, limit, among=TOML_ENCODINGS)[0]


def parsed_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BanditscopeError(f"This is not valid TOML: {error}.") from None


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before the work is done, files that could not be written or that would replace something needed."""
    taken = dict.fromkeys(inputs, "This command reads it, so it is left as it is.")
    for path in outputs:
        with about_file(path):
            for other, why in taken.items():
                if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                    raise BanditscopeError(f"{why} Choose another name.")
            draft = _draft_of(path)
            draft.touch()
            draft.unlink()
        taken[path] = "It is named for two outputs."


def check_that_it_is_new(path: Path) -> None:
    if path.exists():
        raise BanditscopeError("It exists already, and is left as it is. Choose another name.")


def write_whole(path: Path, data: bytes) -> None:
    """The file is either as it was or complete, whenever the program is stopped. A replaced one keeps its mode."""
    with about_file(path):
        draft = _draft_of(path)
        try:
            draft.touch()
            if path.exists():
                draft.chmod(path.stat().st_mode)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)


def _draft_of(path: Path) -> Path:
    target = path.resolve()
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise BanditscopeError("This is not a file that can be written.")
    return target.with_name(f".{os.getpid()}.{target.name}")


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """This process's standard input and output, moved out of reach of a user's input() and print()."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes
