"""A scenario as a file that opens as it now stands."""

import os
from pathlib import Path
from typing import Any

from ..common.files import users_path, write_whole
from ..common.limits import TOML_BYTES
from ..common.schema import parameters_of
from .scenario import FORMAT, UNSET, Scenario
from .world import World


def save_scenario(scenario: Scenario, path: Path, first: int = 0) -> None:
    data = scenario_text(scenario, path.resolve().parent, first).encode()
    TOML_BYTES.check(len(data), str(path))  # or it could not be opened again
    write_whole(path, data)


def scenario_text(scenario: Scenario, folder: Path | None, first: int = 0) -> str:
    """For a file in `folder`, or with none for another machine. The algorithm in slot `first` is listed first.

    Users' algorithms are left out: a scenario never names code.
    """
    import tomli_w

    algorithms = [
        {"name": choice.name, **({"label": choice.label} if choice.label else {}), **choice.parameters}
        for choice in scenario.algorithms_led_by(first)
        if not choice.is_file
    ]
    instance = dict(scenario.fields)
    if isinstance(table := instance.get("arms"), str) and folder:
        instance["arms"] = _seen_from(folder, users_path(table, scenario.folder).resolve())
    elif isinstance(table, str):
        instance = _written_out(scenario)
    clock = {"horizon": scenario.horizon, "seed": scenario.seed}
    document = {"format": FORMAT, "title": scenario.title, **clock, "instance": instance, "algorithms": algorithms}
    return tomli_w.dumps(document, indent=1)


def _seen_from(folder: Path, path: Path) -> str:
    """No relative path leads to another drive."""
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def _written_out(scenario: Scenario) -> dict[str, Any]:
    """The arms and θ that its table gives, in the same world."""
    world = {key: value for key, value in scenario.fields.items() if key in parameters_of(World)}
    plain = scenario.changed(fields=dict.fromkeys(world, UNSET)).instance
    given = {"arms": plain.stacked_sets.features.tolist(), "theta": plain.theta.tolist(), "names": list(plain.names)}
    return {**given, "noise": plain.noise, **world}
