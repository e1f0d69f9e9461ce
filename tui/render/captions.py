"""Short descriptions that the app and the commands share."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...engine.common.arrays import Floats
from ...engine.common.formatting import counted, listed, number, printable
from ...engine.inputs.algorithm_choice import settings_text
from ...engine.inputs.scenario import Scenario
from ...engine.problem.problem import NamedArms


def facts(scenario: Scenario) -> list[str]:
    instance = scenario.instance
    noise = "" if instance.noise == 1 else f"σ={number(instance.noise)}"
    sizes = (f"d={instance.dimension}", f"K={instance.n_arms:,}", scenario.made.details, noise)
    return [*filter(None, sizes), f"T={number(scenario.horizon)}", f"seed {scenario.seed}"]


def tie(arms: NamedArms, gaps: Floats) -> str:
    """Names the best arms, if there are several."""
    best = [] if arms.changing else np.flatnonzero(gaps == 0)
    return f"{listed([arms.names[arm] for arm in best])} tie for best" if len(best) > 1 else ""


class Heading(NamedTuple):
    """The words around a run that its frames do not hold."""

    title: str
    facts: tuple[str, ...]
    labels: tuple[str, ...]  # one for each algorithm on the plot
    settings: tuple[str, ...]  # likewise

    @classmethod
    def of(cls, scenario: Scenario) -> "Heading":
        settings = tuple(printable(settings_text(choice.parameters)) for choice in scenario.algorithms)
        return cls(scenario.title, tuple(facts(scenario)), scenario.labels, settings)


def study_title(scenario: Scenario, runs: int, varied: Collection[str] = ()) -> str:
    """The facts that hold for all of a study's runs."""
    fixed = facts(scenario)[:-1]
    if varied:  # any other key may change any fact
        fixed = [fact for fact in fixed if list(varied) == ["horizon"] and not fact.startswith("T=")]
    seeds = f"{counted(runs, 'run')} from seed {scenario.seed}"
    return "   ".join(filter(None, (scenario.title, "  ".join(fixed), seeds)))
