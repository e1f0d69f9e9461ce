"""From the options that commands share to a scenario."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

import click

from ...engine.common.errors import BanditscopeError
from ...engine.common.value_syntax import assignment, split_values, typed_list, typed_value
from ...engine.inputs.algorithm_choice import Choice
from ...engine.inputs.scenario import Scenario, load_scenario
from .options import Decorator, record_options, run_options

LISTS_OF_COLUMNS = ("features", "leave_out", "factors", "numbers", "squares", "interactions")


def table_fields(**options: Any) -> dict[str, Any]:
    """The options that were given, as the engine takes them."""
    fields = {key: value for key, value in options.items() if value is not None}
    for key in fields.keys() & LISTS_OF_COLUMNS:
        fields[key] = [name.strip().strip('"') for name in split_values(fields[key])]
    return fields


def instance_fields(settings: Sequence[str] = (), theta: str | None = None, **others: Any) -> dict[str, Any]:
    fields = {key: typed_value(value) for key, value in (assignment(text, "epsilon=0.1") for text in settings)}
    return fields | table_fields(**others) | ({} if theta is None else {"theta": typed_list(theta)})


def scenario_from(
    scenario: str,
    algorithms: Sequence[str] = (),
    seed: str | None = None,
    horizon: str | None = None,
    **instance_options: Any,
) -> Scenario:
    loaded = load_scenario(scenario, instance_fields(**instance_options))
    return loaded.changed(
        horizon=None if horizon is None else typed_value(horizon),
        seed=None if seed is None else typed_value(seed),
        algorithms=algorithms,
    )


def _typed(text: str, known: Decorator) -> tuple[str, dict[str, Any]]:
    """A name or a path, and after it the options that the command line would take."""
    name, *rest = re.split(r"\s+(?=--?[a-z])", text.strip(), maxsplit=1)
    parser = click.command()(known(lambda: None))
    try:
        options = parser.make_context("", _words("".join(rest)), help_option_names=[]).params
    except click.ClickException as error:
        raise BanditscopeError(error.format_message()) from None
    except ValueError as error:
        raise BanditscopeError(str(error)) from None
    return name.strip("\"'"), options


def _words(text: str) -> list[str]:
    """Quotes group words, as in a shell. A backslash is part of a Windows path, and escapes nothing."""
    reader = shlex.shlex(text, posix=True)
    reader.whitespace_split, reader.escape, reader.commenters = True, "", ""
    return list(reader)


def scenario_typed(text: str) -> Scenario:
    """From the app's open dialog."""
    name, options = _typed(text, run_options)
    if any(Choice.parse(algorithm).is_file for algorithm in options["algorithms"]):
        raise BanditscopeError("Code is loaded only when named on the command line.")
    return scenario_from(name, **options)


def results_typed(text: str) -> tuple[str, dict[str, Any]]:
    """From the app's record dialog."""
    name, options = _typed(text, record_options)
    return name, table_fields(**options)
