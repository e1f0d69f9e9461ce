"""Short descriptions that the app and the commands share."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...engine.common.arrays import Floats
from ...engine.common.formatting import counted, listed, printable
from ...engine.inputs.algorithm_choice import settings_text
from ...engine.inputs.scenario import Scenario
from ...engine.problem.problem import NamedArms

if TYPE_CHECKING:
    from ...engine.experiments.journal import Journal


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
    def of(cls, scenario: Scenario) -> Heading:
        settings = tuple(printable(settings_text(choice.parameters)) for choice in scenario.algorithms)
        return cls(scenario.title, tuple(scenario.facts), scenario.labels, settings)

    @classmethod
    def of_experiment(cls, journal: Journal) -> Heading:
        facts = (f"{counted(journal.budget, 'trial')} in {counted(journal.most_batches, 'batch')}",)
        return cls(printable(journal.title), facts, (journal.algorithm,), ("",))
