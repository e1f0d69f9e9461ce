"""The values that what-if can change, and what a nudge up or down does to each."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ....engine.algorithms import algorithm_class
from ....engine.common.errors import BanditscopeError
from ....engine.common.formatting import number
from ....engine.common.schema import Parameter, parameters_of
from ....engine.common.value_syntax import typed_list, typed_value, value_text
from ....engine.inputs.scenario import UNSET, Scenario, overlaid
from .session import ScenarioView

LADDER = (1, 1.5, 2, 3, 5, 7)
MOST_ARMS = 12
WORLD_KNOBS = ("rewards", "misfit", "assumed_noise", "norm_bound", "redraw", "shuffle")


class Knob(NamedTuple):
    """One value on the what-if strip, and the scenario that a new value gives."""

    name: str
    value: Any
    meaning: str
    set_to: Callable[[Any], Scenario]
    options: tuple[Any, ...] = ()
    stride: int = 0  # for a count: what one nudge adds
    first_number: int | float = 1.0  # where a nudge starts if it is unset. Its type says whether it must be whole.

    @property
    def shown(self) -> str:
        if isinstance(self.value, list):
            return f"({', '.join(map(number, self.value[:4]))}{', …' if len(self.value) > 4 else ''})"
        plain = isinstance(self.value, int | float) and not isinstance(self.value, bool)
        return number(self.value, 4) if plain else value_text(UNSET if self.value is None else self.value)

    def typed(self, text: str) -> Scenario:
        if isinstance(self.value, list) and text.strip() != UNSET:
            return self.set_to(typed_list(text))
        return self.set_to(typed_value(text))

    def nudged(self, way: int) -> Scenario:
        value = self.value
        if isinstance(value, list):
            return self.set_to([float(f"{entry * 1.05**way:.4g}") for entry in value])
        if self.options and (value is None or isinstance(value, str | bool)):
            following = self.options[(self.options.index(value) + way) % len(self.options)]
            return self.set_to(UNSET if following is None else following)
        if isinstance(value, str):
            raise BanditscopeError(f"Type a value for {self.name}.")
        if value is None:
            return self.set_to(self.first_number)
        if self.stride:
            return self.set_to(value + way * self.stride)
        return self.set_to(rung(type(self.first_number)(value), way))


def rung(value: float, way: int) -> float:
    """The next round number up or down. A whole number stays whole."""
    if value <= 0:
        return value + way * (1 if isinstance(value, int) else 0.1)
    power = math.floor(math.log10(value))
    rungs = [float(f"{step}e{exponent}") for exponent in (power - 1, power, power + 1) for step in LADDER]
    if isinstance(value, int):
        rungs = [0, *(int(step) for step in rungs if step.is_integer())]
    return min(step for step in rungs if step > value) if way > 0 else max(step for step in rungs if step < value)


def knobs(view: ScenarioView) -> list[Knob]:
    scenario, instance = view.scenario, view.scenario.instance
    fields = parameters_of(scenario.kind)

    def field(name: str, value: Any, meaning: str, key: str = "", stride: int = 0) -> Knob:
        return Knob(name, value, meaning, lambda new: scenario.changed(fields={key or name: new}), stride=stride)

    # The kind's own plain numbers. Real ones come first, as they change the instance more gently than counts do.
    found = [
        field(name, scenario.fields.get(name, one.default), one.meaning, stride=1 if number_type is int else 0)
        for number_type in (float, int)
        for name, one in fields.items()
        if one.shapes_the_instance and isinstance(one.default, number_type) and (view.show_truth or not one.is_truth)
    ]
    horizon = Knob("horizon", scenario.horizon, "T, the number of rounds.", lambda new: scenario.changed(horizon=new))
    noise = [] if instance.reward_kind == "bernoulli" else [field("noise", instance.noise, fields["noise"].meaning)]
    found[1:1] = [horizon._replace(first_number=1), *noise]
    found += _parameter_knobs(view)
    found.append(Knob("seed", scenario.seed, "Fixes the noise.", lambda new: scenario.changed(seed=new), stride=1))
    told = instance.problem(scenario.horizon)
    as_it_stands = {"assumed_noise": told.noise, "norm_bound": told.norm_bound if view.show_truth else None}
    for name in (name for name in WORLD_KNOBS if name in fields):
        value = scenario.fields.get(name, as_it_stands.get(name, fields[name].default))
        found.append(field(name, value, fields[name].meaning)._replace(options=tuple(fields[name].options)))
    if scenario.fields.get("shuffle"):  # what is on screen is then not what the fields hold
        return found
    if "means" in scenario.fields and view.show_truth:
        found.append(field("means", scenario.fields["means"], fields["means"].meaning))
    elif "theta" in fields and view.show_truth and instance.truth.exact is None:
        found.append(field("theta", instance.theta.tolist(), "The true parameter. Type it as 1,0."))
    if "move" in fields:
        frame = view.frame
        arms = sorted({*range(min(instance.n_arms, MOST_ARMS)), frame.leader or 0, frame.rival or 0})
        meaning = "This arm's features. Type them as 0.9,0.3; ↑ and ↓ stretch them."
        found += [field(view.names[arm], frame.arms[arm].tolist(), meaning, f"move.{view.names[arm]}") for arm in arms]
    return found


def _parameter_knobs(view: ScenarioView) -> list[Knob]:
    scenario, choice = view.scenario, view.scenario.algorithms[view.slot]

    def setter(name: str) -> Callable[[Any], Scenario]:
        def set_to(new: Any) -> Scenario:
            algorithms = list(scenario.algorithms)
            algorithms[view.slot] = replace(choice, parameters=overlaid(choice.parameters, {name: new}))
            return scenario.changed(algorithms=algorithms)

        return set_to

    if choice.is_file:  # its class lives in the child process, so only its values are known here
        meaning = "A parameter of your algorithm."
        known = {name: Parameter(name, type(value), value, meaning) for name, value in view.run.settings.items()}
    else:
        known = parameters_of(algorithm_class(choice.name))
    return [
        Knob(
            name,
            choice.parameters.get(name, parameter.default),
            parameter.meaning,
            setter(name),
            _options_of(parameter),
            first_number=parameter.first_number,
        )
        for name, parameter in known.items()
    ]


def _options_of(parameter: Parameter) -> tuple[Any, ...]:
    """The values that a nudge cycles through. None stands for unset."""
    if parameter.options and parameter.default is None:
        return (None, *parameter.options)
    return tuple(parameter.options)
