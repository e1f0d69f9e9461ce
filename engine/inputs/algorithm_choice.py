"""A choice of algorithm as plain data: a name or a file, parameters and a label. It loads nothing until built."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..algorithms import algorithm_class
from ..algorithms.about import About, Algorithm
from ..algorithms.user_file import UserFile, UserObject, describe
from ..common.errors import BanditscopeError
from ..common.formatting import printable
from ..common.schema import build, parameters_of
from ..common.value_syntax import assignment, split_values, typed_value, value_text


@dataclass(frozen=True)
class Choice:
    """Which algorithm to run, and how it is set."""

    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""
    given: Algorithm | None = None  # an object from Python, in place of a name

    @classmethod
    def of(cls, algorithm: Any) -> Choice:
        """From an object with a `play` method, or from a class of such that needs no arguments."""
        about = describe(algorithm if isinstance(algorithm, type) else type(algorithm))
        return cls(about.name, {}, about.title, algorithm() if isinstance(algorithm, type) else algorithm)

    @classmethod
    def parse(cls, text: str) -> Choice:
        """From NAME[:key=value,...]."""
        # A file's name may hold a colon itself, as in C:\work\mine.py.
        file = re.match(r"(?![\w-]{2,}:\s*\w+\s*=)(.*?\.py)\s*(?::|$)(.*)", text.strip(), re.DOTALL)
        name, settings = file.groups() if file else text.partition(":")[::2]
        parameters = {}
        for setting in filter(str.strip, split_values(settings)):
            key, value = assignment(setting, "e4:preset=listing")
            if key in parameters:
                raise BanditscopeError(f"The parameter {key} is given twice.")
            parameters[key] = typed_value(value)
        label = parameters.pop("label", "")
        return cls(name.strip(), parameters, printable(label if isinstance(label, str) else value_text(label)))

    @property
    def is_file(self) -> bool:
        return self.given is None and self.name.endswith(".py")

    @property
    def title(self) -> str:
        if self.label:
            return self.label
        return printable(Path(self.name).stem) if self.is_file else algorithm_class(self.name).about.title

    @property
    def unusual_parameters(self) -> dict[str, Any]:
        """Those that are not the defaults anyway, as far as can be told without loading a file."""
        known = {} if self.is_file or self.given is not None else parameters_of(algorithm_class(self.name))
        return {key: value for key, value in self.parameters.items() if key not in known or known[key].default != value}

    def text(self) -> str:
        """What `parse` reads back as this choice."""
        settings = {**self.parameters, **({"label": self.label} if self.label else {})}
        return ":".join(filter(None, (self.name, settings_text(settings))))

    def build(self) -> tuple[Algorithm, About]:
        if self.given is not None:
            own = UserObject(self.given, self.parameters)
            return own, own.about
        if not self.is_file:
            kind = algorithm_class(self.name)
            return build(kind, self.parameters, f"{self.name} parameter"), kind.about
        users = UserFile(self.name, self.parameters)
        return users, users.about


def settings_text(settings: Mapping[str, Any]) -> str:
    return ",".join(f"{key}={value_text(value)}" for key, value in settings.items())
