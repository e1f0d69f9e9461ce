"""banditscope design: both convex programmes for one set of arms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.common import limits
from ...engine.common.arrays import Ints
from ...engine.common.csv_text import as_csv, rows_of
from ...engine.common.errors import BanditscopeError
from ...engine.common.formatting import counted, number
from ...engine.common.schema import whole_number
from ...engine.common.value_syntax import typed_value
from ...engine.inputs.instance_kinds import Made
from ...engine.inputs.scenario import load_scenario
from ...engine.optimize import Allocation, Design, optimal_allocation, optimal_design
from ...engine.optimize.design import Solver
from ...engine.optimize.exact_design import whole_trials
from ...engine.problem.instance import Instance
from ..arguments.to_scenario import instance_fields
from ..render.captions import tie
from .console import console, print_csv, print_json, print_table, progress, say_what_was_read

MOST_ROWS = 40


@dataclass(frozen=True)
class _Answer:
    instance: Instance
    made: Made
    design: Design
    allocation: Allocation | None  # None without a theta, or outside the papers' world
    trials: tuple[Ints, float] | None  # whole counts, and their D-efficiency


def main(scenario: str, solver: Solver, trials: str | None, no_repeats: bool, output: str, **options: Any) -> None:
    if no_repeats and trials is None:
        raise BanditscopeError("--no-repeats goes with --trials N.")
    loaded = load_scenario(scenario, instance_fields(**options))
    instance = loaded.instance
    if not instance.has_known_sets:
        raise BanditscopeError(
            f"design needs a fixed set of arms, or a few known sets, and in {scenario} the arms change every round."
        )
    size = None if trials is None else whole_number("trials", typed_value(trials), limits.TRIALS)
    instance.check_resolution()
    arms = instance.stacked_sets.features
    with progress("Solving") as advance:
        design = optimal_design(arms, solver)
        counts = None if size is None else whole_trials(arms, design.weights, size, repeats=not no_repeats)
        advance(0.5)
        has_c_star = loaded.made.has_theta and instance.is_as_in_the_papers
        allocation = optimal_allocation(arms, instance.stacked_gaps, instance.noise, solver) if has_c_star else None
    say_what_was_read(loaded.made.report)
    printers = {"text": _print_text, "json": _print_json, "csv": _print_csv}
    printers[output](_Answer(instance, loaded.made, design, allocation, counts))


def _names(instance: Instance) -> list[str]:
    if not instance.changing:
        return list(instance.names)
    sets = len(instance.stacked_gaps) // instance.n_arms
    return [f"set {place + 1}: {name}" for place in range(sets) for name in instance.names]


def _feature_names(answer: _Answer) -> list[str]:
    return list(answer.made.feature_names) or [f"x{place + 1}" for place in range(answer.instance.dimension)]


def _print_csv(answer: _Answer) -> None:
    """A row for each arm: its settings or features, then what the design gives it."""
    instance, design = answer.instance, answer.design
    settings = answer.made.settings or dict(zip(_feature_names(answer), instance.stacked_sets.features.T, strict=True))
    found: dict[str, Any] = {"weight": design.weights, "variance": design.variances}
    if answer.trials:
        found["trials"] = answer.trials[0]
    if answer.allocation:
        found |= {"gap": instance.stacked_gaps, "allocation": answer.allocation.weights}
    print_csv(as_csv(rows_of({"arm": _names(instance)}, settings, found)))


def _print_json(answer: _Answer) -> None:
    instance, design, allocation = answer.instance, answer.design, answer.allocation
    print_json(
        {
            "rank": design.rank,
            "weights": design.weights,
            "max_variance": design.max_variance,
            "c_star": allocation and allocation.c_star,
            "allocation": allocation and allocation.weights,
            "c_star_lower_bound": allocation and allocation.lower_bound,
            "best_arms": allocation and allocation.best_arms,
            "names": _names(instance),
            "features": _feature_names(answer),
            **({"theta": instance.theta, "noise": instance.noise} if answer.made.has_theta else {}),
            **({"trials": answer.trials[0], "efficiency": answer.trials[1]} if answer.trials else {}),
        }
    )


def _print_text(answer: _Answer) -> None:
    from ...engine.studies.report.tables import TextTable

    instance = answer.instance
    design = answer.design
    allocation = answer.allocation
    out = console()
    columns: dict[str, Any] = {"design π": design.weights, "variance": design.variances}
    names, used = _names(instance), design.weights > 0
    if answer.trials:
        columns["trials"] = answer.trials[0]
        used |= answer.trials[0] > 0
    if allocation:
        columns |= {"gap": instance.stacked_gaps, "weight w": allocation.weights}
        used |= allocation.weights > 0
    arms = np.flatnonzero(used | (len(names) <= MOST_ROWS))
    rows = [[names[arm], *(number(values[arm]) for values in columns.values())] for arm in arms]
    print_table(out, TextTable(["arm", *columns], rows, names=1))
    if len(arms) < len(names):
        out.print(f" The other {counted(len(names) - len(arms), 'arm')} get no weight.", style="dim")

    out.print(
        f"\nThe arms have rank {design.rank}. The largest variance is {number(design.max_variance, 6)}, "
        f"and no design can go below the rank ({design.solver} solver)."
    )
    if answer.trials:
        out.print(f"The whole trials have a D-efficiency of {answer.trials[1]:.1%}.")
    if not instance.is_as_in_the_papers:
        out.print("There is no c* here, since that needs linear means and Gaussian noise.")
    elif not allocation:
        out.print("For the allocation w and c*, give --theta or --outcome.")
    else:
        out.print(
            f"c* = {number(allocation.c_star, 6)}, certified to a relative {allocation.gap:.0e} ({allocation.solver} "
            "solver). The best arm costs nothing, so its weight is unbounded."
        )
        if tied := tie(instance, instance.stacked_gaps):
            out.print(f"{tied}. All count as free here; the lower bound itself assumes one best arm.")
