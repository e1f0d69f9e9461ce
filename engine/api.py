"""The few functions behind `banditscope.engine` that take plain values and check them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .algorithms.about import Algorithm
from .algorithms.user_file import describe
from .common.arrays import plain
from .common.errors import BanditscopeError, unknown
from .common.formatting import printable
from .inputs.algorithm_choice import Choice
from .inputs.scenario import Scenario, load_scenario, overlaid
from .optimize import Allocation, Design, optimal_allocation, optimal_design
from .optimize.design import Solver
from .problem.checks import checked_arms
from .problem.instance import Instance
from .runs.play import Simulation
from .runs.run import Run

if TYPE_CHECKING:  # studies are loaded on first use, so that a single run starts sooner
    from .studies.report.results import Results, Statistic

Playable = Scenario | Instance | str | Path
OneAlgorithm = str | Path | Algorithm | type[Algorithm]
Algorithms = OneAlgorithm | Sequence[OneAlgorithm] | Mapping[str, OneAlgorithm]  # a mapping's keys are labels


def run(
    problem: Playable,
    algorithm: str | Path | Algorithm | None = None,
    *,
    horizon: float | None = None,
    seed: int | None = None,
    **parameters: Any,
) -> Run:
    """Play one algorithm to the horizon: NAME[:key=value,...], a .py file, or an object with a `play` method."""
    scenario = as_scenario(problem, horizon, seed)
    if isinstance(algorithm, str | Path | None):
        choice = scenario.algorithms[0] if algorithm is None else scenario.choice(str(algorithm))
        given = {key.rstrip("_"): value for key, value in parameters.items()}
        choice = Choice(choice.name, overlaid(choice.parameters, given), choice.label)
        play = scenario.changed(algorithms=[choice]).check().play(0)
        label = choice.title
    elif parameters or isinstance(algorithm, type):
        raise BanditscopeError("Pass your own algorithm as an object that holds its parameters: Mine(rate=2).")
    else:
        replace(scenario, algorithms=()).check()
        play = Simulation(algorithm, describe(type(algorithm)), scenario.instance, scenario.horizon, scenario.seed)
        label = ""
    return play.run(play.frames(), label)


def compare(
    problem: Playable | Sequence[Playable],
    algorithms: Algorithms = (),
    *,
    runs: int = 100,
    horizon: float | None = None,
    seed: int | None = None,
    statistic: Statistic = "mean",
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Play algorithms on many seeds of one problem, or of several. Run i has the seed `seed + i`."""
    from .studies.cluster import workers_for
    from .studies.report.results import ComparisonResults
    from .studies.study import Study

    problems = [problem] if isinstance(problem, Playable) else list(problem)
    if not problems:
        raise BanditscopeError("compare needs at least one problem.")
    scenarios = [_with_algorithms(as_scenario(one, horizon, seed), algorithms) for one in problems]
    statistic = _checked_statistic(statistic)
    return ComparisonResults(scenarios, Study(scenarios, runs, workers_for(workers, scheduler)).finish(), statistic)


def sweep(
    problem: Playable,
    algorithms: Algorithms = (),
    *,
    vary: Mapping[str, Iterable[Any]],
    runs: int = 100,
    horizon: float | None = None,
    seed: int | None = None,
    statistic: Statistic = "mean",
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """As `compare`, at each point of a grid. `vary` gives values of the horizon, instance fields or parameters."""
    from .studies.cluster import workers_for
    from .studies.report.results import SweepResults
    from .studies.sweep import HORIZON, sweep_points

    if (
        not isinstance(vary, Mapping)
        or not vary
        or not all(np.iterable(v) and not isinstance(v, str) for v in vary.values())
    ):
        raise BanditscopeError('vary takes a list of values for each key, as in vary={"horizon": [1e4, 1e6]}.')
    grid = {key.rstrip("_"): [plain(value) for value in values] for key, values in vary.items()}
    if empty := next((key for key, values in grid.items() if not values), None):
        raise BanditscopeError(f"vary has no value for {empty}.")
    scenario = as_scenario(problem, grid[HORIZON][0] if horizon is None and HORIZON in grid else horizon, seed)
    scenario, statistic = _with_algorithms(scenario, algorithms), _checked_statistic(statistic)
    return SweepResults(scenario, sweep_points(scenario, grid, runs, workers_for(workers, scheduler)), statistic)


def _with_algorithms(scenario: Scenario, algorithms: Algorithms) -> Scenario:
    if isinstance(algorithms, Mapping):
        labelled = [(printable(str(label)), algorithm) for label, algorithm in algorithms.items()]
    elif isinstance(algorithms, Sequence) and not isinstance(algorithms, str):
        labelled = [("", algorithm) for algorithm in algorithms]
    else:
        labelled = [("", algorithms)]
    choices = []
    for label, algorithm in labelled:
        choice = scenario.choice(str(algorithm)) if isinstance(algorithm, str | Path) else Choice.of(algorithm)
        choices.append(replace(choice, label=label or choice.label))
    return scenario.changed(algorithms=choices)


def _checked_statistic(statistic: Statistic) -> Statistic:
    if statistic not in ("mean", "median"):
        raise unknown("statistic", statistic, ("mean", "median"))
    return statistic


def solve_design(arms: ArrayLike, solver: Solver = "fast") -> Design:
    """The D-optimal design of these arms, one a row."""
    return optimal_design(checked_arms(arms), _checked_solver(solver))


def solve_allocation(arms: ArrayLike, theta: ArrayLike, noise: float = 1.0, solver: Solver = "fast") -> Allocation:
    """The allocation w, with c*."""
    instance = Instance(arms, theta, noise)
    instance.check_resolution()
    return optimal_allocation(instance.arm_set.features, instance.gaps, instance.noise, _checked_solver(solver))


def as_scenario(problem: Playable, horizon: float | None, seed: int | None) -> Scenario:
    if isinstance(problem, Instance):
        if horizon is None and problem.contexts.rounds > 10**15:
            raise BanditscopeError("An Instance has no horizon of its own; pass horizon=.")
        problem = Scenario.of(problem, problem.contexts.rounds if horizon is None else horizon)
    scenario = problem if isinstance(problem, Scenario) else load_scenario(problem)
    return scenario.changed(horizon=horizon, seed=seed)


def _checked_solver(solver: Solver) -> Solver:
    if solver not in ("fast", "cvxpy"):
        raise unknown("solver", solver, ("fast", "cvxpy"))
    return solver
