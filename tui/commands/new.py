"""banditscope new: a file to start from."""

from pathlib import Path
from typing import NamedTuple

from ...engine.common.errors import BanditscopeError
from ...engine.common.files import BUNDLED, about_file, check_that_it_is_new
from ...engine.common.formatting import printable
from ..arguments.to_command import quoted


class Template(NamedTuple):
    """One kind of file, whose text is in `scenarios/new_KIND.txt`."""

    suffix: str
    command: str  # that opens it, up to the file's name


TEMPLATES = {
    "algorithm": Template(".py", "banditscope optimism-d2-eps0.2 -a"),
    "scenario": Template(".toml", "banditscope"),
    "lesson": Template(".toml", "banditscope lesson"),
    "assignment": Template(".toml", "banditscope grade"),
}


def main(file: str, kind: str | None) -> None:
    path = Path(file)
    with about_file(file):
        if kind and path.suffix != TEMPLATES[kind].suffix:
            raise BanditscopeError(f"The name of this {kind} must end in {TEMPLATES[kind].suffix}.")
        kind = kind or next((name for name, one in TEMPLATES.items() if one.suffix == path.suffix), None)
        if kind is None:
            raise BanditscopeError("The name must end in .toml, for a scenario, or .py, for an algorithm.")
        check_that_it_is_new(path)
        name = printable(path.name).replace("\\", "/").replace('"', "")
        with path.open("x", encoding="utf-8") as new:
            new.write((BUNDLED / f"new_{kind}.txt").read_text(encoding="utf-8").format(file=name))
    print(f"Wrote {printable(file)}. Open it with:  {TEMPLATES[kind].command} {printable(quoted(file))}")
