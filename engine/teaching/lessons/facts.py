"""The facts that a lesson can name, and the claims that compare them. Nothing is evaluated as code."""

import math
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ...common.errors import BanditscopeError, unknown
from ...common.formatting import counted, number
from ...runs.frames import Frame
from ...studies.summary import Summary
from ...studies.sweep import Point
from ..claims import Fact, value_of
from .frame_facts import facts_of, roles_in
from .lesson import LessonStep
from .results import Material

FRESH_RUNS = 200
OVER_SEEDS: dict[str, Callable[[Summary], Any]] = {
    "mean": lambda summary: summary.regret.mean,
    "se": lambda summary: summary.regret.se,
    "median": lambda summary: summary.regret.median,
    "worst": lambda summary: summary.regrets.max(),
    "per_log_T": lambda summary: summary.regret.mean / summary.log_horizon,
    "mean_batches": lambda summary: summary.batches.mean,
    "wrong_percent": lambda summary: 100 * summary.wrong_choice_rate,
    "stop_percent": lambda summary: 100 * summary.rates.get("stop", math.nan),
}


class Facts:
    """All that a lesson's step can say about its place in a run."""

    def __init__(self, results: Material, step: LessonStep) -> None:
        self._results = results
        self._step = step
        self._runs = step.runs
        self._scenario = results.scenario
        if not step.fills_the_screen:
            results.run(0).find(step.at)  # a wrong place is this step's fault, whichever page meets it first

    @cached_property
    def frame(self) -> Frame:
        run = self._results.run(0)
        return run.frames[run.find(self._step.at)]

    def fill(self, template: str) -> str:
        return re.sub(r"\{([^{}]+)\}", lambda match: written(self.fact(match[1].strip())), template)

    def value(self, claim: str) -> Fact:
        return value_of(claim, self.fact, self._fact_or_arm)

    def _fact_or_arm(self, text: str) -> Fact:
        is_arm = text in self._scenario.instance.names and text not in self._of_the_step | self._here
        return text if is_arm else self.fact(text)

    def fact(self, name: str) -> Fact:
        label, slash, key = name.rpartition("/")
        if name in self._of_the_step:
            return self._of_the_step[name]
        if slash and label not in self._scenario.labels and name in self._here:  # an arm's name may hold a slash
            return self._here[name]
        if slash:
            return self._of_algorithm(self._slot(label), key)
        if name == "winner":
            return self._scenario.labels[self._slot(name)]
        known = self._of_errors if name.startswith("errors.") else self._here
        if name not in known:
            raise unknown("fact", name, [*self._of_the_step, *known])
        return known[name]

    def _of_algorithm(self, slot: int, key: str) -> Fact:
        statistic, at, point = key.removeprefix("fresh_").partition("@")
        if statistic not in OVER_SEEDS:
            at_the_end = facts_of(self._results.run(slot).frames[-1], self._scenario.instance)
            if key not in at_the_end:
                raise unknown("fact", key, [*at_the_end, *OVER_SEEDS])
            return at_the_end[key]
        if at:
            summary = self._point(point).summaries[slot]
        elif key.startswith("fresh_"):
            summary = self._results.summary(slot, self._runs, FRESH_RUNS)
        else:
            summary = self._results.summary(slot, 0, self._runs)
        return float(OVER_SEEDS[statistic](summary))

    def _point(self, number: str) -> Point:
        points = self._results.sweep(self._step.vary, self._runs) if self._step.vary else []
        if not number.isdecimal() or not 1 <= int(number) <= len(points):
            raise BanditscopeError(
                f"There is no point @{number}; this step's `vary` has {counted(len(points), 'point')}."
            )
        return points[int(number) - 1]

    def _slot(self, label: str) -> int:
        labels = self._scenario.labels
        if label == "winner":
            return min(
                range(len(labels)), key=lambda slot: float(self._results.summary(slot, 0, self._runs).regret.median)
            )
        if label in labels:
            return labels.index(label)
        names = [choice.name for choice in self._scenario.algorithms]
        if names.count(label) != 1:
            raise unknown("label of an algorithm in this step", label, labels)
        return names.index(label)

    @cached_property
    def _of_the_step(self) -> dict[str, Fact]:
        """Those that need no run."""
        horizon, instance = self._scenario.horizon, self._scenario.instance
        facts = {"T": horizon, "d": instance.dimension, "K": instance.n_arms, "noise": instance.noise}
        facts |= {"log_T": math.log(horizon), "runs": self._runs, "fresh_runs": FRESH_RUNS}
        if instance.c_star is not None:
            facts |= {"c_star": instance.c_star, "c_log_T": instance.c_star * math.log(horizon)}
        return facts

    @cached_property
    def _here(self) -> dict[str, Fact]:
        return facts_of(self.frame, self._scenario.instance)

    @cached_property
    def _of_errors(self) -> dict[str, Fact]:
        facts: dict[str, Fact] = {}
        for kind, z in self._results.errors(self._runs)._asdict().items():
            values = {"mean": z.mean(), "sd": z.std(), "beyond_2": 100 * (np.abs(z) > 2).mean()}
            facts |= {f"errors.{kind}.{name}": float(value) for name, value in values.items()}
        return facts

    def number_key(self, name: str) -> str:
        """For the name of a number on screen, the key that a click on it gives: arms go by their place there."""
        column, _, arm = name.partition(".")
        arms = {name: place for place, name in enumerate(self._scenario.instance.names)} | roles_in(self.frame)
        if not (column == "features" and arm in arms):
            self.fact(name)  # refuses a name that is not known
        on_screen = column if column == "true_gap" else column.removeprefix("true_")
        return f"{on_screen}.{arms[arm]}" if arm in arms else name


def written(fact: Fact) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return fact if isinstance(fact, str) else number(fact)
