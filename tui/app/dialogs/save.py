"""Asks where to save the scenario, and again before it replaces a file."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Input

from ....engine.common.errors import BanditscopeError
from ....engine.common.files import about_file, users_path
from ....engine.inputs.saving import save_scenario
from ..state.session import ScenarioView
from .dialog import Dialog


def unused_name(stem: str, suffix: str) -> Path:
    return next(path for number in count(1) if not (path := Path(f"{stem}-{number}{suffix}")).exists())


class Save(Dialog):
    """Saves the scenario as it now stands."""

    def __init__(self, view: ScenarioView, saved: Callable[[str], None]) -> None:
        super().__init__(view.look, "Save this scenario as", "enter save  esc back")
        self._view = view
        self._saved = saved
        self._warned_about = ""

    def compose(self) -> ComposeResult:
        yield from (Input(str(unused_name("what-if", ".toml")), compact=True), self.note)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        name = event.value.strip()
        if name and self.attempt(lambda: self._save(name if name.lower().endswith(".toml") else f"{name}.toml")):
            self.action_leave()

    def _save(self, name: str) -> None:
        path = users_path(name)
        with about_file(name):
            if path.exists() and self._warned_about != name:
                self._warned_about = name
                raise BanditscopeError(f"{name} exists. Press enter again to replace it, or type another name.")
        save_scenario(self._view.scenario, path, self._view.slot)
        if any(choice.is_file for choice in self._view.scenario.algorithms):
            self._saved(f"Saved {name}. Your own algorithm is not in it: y gives a command that has it.")
        else:
            self._saved(f"Saved {name}.")
