"""banditscope design: both convex programmes for one set of arms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.errors import BanditscopeError
from ...engine.instance import Instance
from ...engine.optimize import Allocation, Design, optimal_allocation, optimal_design
from ...engine.optimize.design import Solver
from ...engine.scenario import load_scenario
from ...engine.wording import counted, number
from ..captions import tie
from ..output import console, print_json
from .options import instance_fields, say_what_was_read

MOST_ROWS = 40


@dataclass(frozen=True)
class _Answer:
    instance: Instance
    design: Design
    allocation: Allocation | None


def main(scenario: str, solver: Solver, output: str, **options: Any) -> None:
    loaded = load_scenario(scenario, instance_fields(**options))
    instance = loaded.instance
    if instance.changing:
        raise BanditscopeError(f"design needs a fixed set of arms, and in {scenario} the arms change every round.")
    say_what_was_read(loaded.made.report)
    arms = instance.arm_set.features
    design = optimal_design(arms, solver)
    allocation = optimal_allocation(arms, instance.gaps, instance.noise, solver)
    (_print_json if output == "json" else _print_text)(_Answer(instance, design, allocation))


def _print_json(answer: _Answer) -> None:
    design, allocation = answer.design, answer.allocation
    print_json(
        {
            "rank": design.rank,
            "weights": design.weights,
            "max_variance": design.max_variance,
            "c_star": allocation and allocation.c_star,
            "allocation": allocation and allocation.weights,
            "c_star_lower_bound": allocation and allocation.lower_bound,
            "best_arms": allocation and allocation.best_arms,
            "names": answer.instance.names,
        }
    )


def _print_text(answer: _Answer) -> None:
    from rich.table import Table

    instance, design, allocation, out = answer.instance, answer.design, answer.allocation, console()
    columns = {"design π": design.weights, "variance": design.variances}
    used = design.weights > 0
    if allocation:
        columns |= {"gap": instance.gaps, "weight w": allocation.weights}
        used |= allocation.weights > 0
    arms = np.flatnonzero(used | (instance.n_arms <= MOST_ROWS))
    table = Table("arm", box=None, header_style="bold")
    for header in columns:
        table.add_column(header, justify="right")
    for arm in arms:
        table.add_row(instance.names[arm], *(number(values[arm]) for values in columns.values()))
    out.print(table)
    if len(arms) < instance.n_arms:
        out.print(f" The other {counted(instance.n_arms - len(arms), 'arm')} get no weight.", style="dim")

    out.print(
        f"\nThe arms have rank {design.rank}. The largest variance is {number(design.max_variance, 6)}, "
        f"and no design can go below the rank ({design.solver} solver)."
    )
    if allocation:
        out.print(
            f"c* = {number(allocation.c_star, 6)}, certified to a relative {allocation.gap:.0e} ({allocation.solver} "
            "solver). The best arm costs nothing, so its weight is unbounded."
        )
        if tied := tie(instance):
            out.print(f"{tied}. All count as free here; the lower bound itself assumes one best arm.")
