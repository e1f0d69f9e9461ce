"""From the options that commands share to a scenario."""

import sys
from collections.abc import Sequence
from typing import Any

from ...engine.parameters import assignment, split_values, typed_value
from ...engine.scenario import Scenario, load_scenario


def instance_fields(settings: Sequence[str] = (), theta: str | None = None) -> dict[str, Any]:
    fields = {key: typed_value(value) for key, value in (assignment(text, "epsilon=0.1") for text in settings)}
    if theta is not None:
        fields["theta"] = [typed_value(entry) for entry in split_values(theta.strip("[]() "))]
    return fields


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


def say_what_was_read(report: str) -> None:
    if report:
        print(report, file=sys.stderr)
