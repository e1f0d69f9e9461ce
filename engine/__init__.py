"""The mathematics and the simulation. The names here are the Python API; nothing here loads a screen."""

from typing import TYPE_CHECKING, Any

from .api import compare, run, solve_allocation, solve_design, sweep
from .common.errors import BanditscopeError
from .estimation.least_squares import least_squares
from .inputs.scenario import Scenario, load_scenario
from .optimize import Allocation, Design
from .problem.bandit import Bandit
from .problem.instance import Instance
from .runs.frames import Frame
from .runs.run import Run
from .steps.estimate import Estimate
from .steps.quantity import Quantity
from .steps.readings import Active, Chosen, Gauge, PerArm, Phase, Scalar
from .steps.step import Step

if TYPE_CHECKING:
    from .experiments.experiment import Experiment

__all__ = [
    "Active",
    "Allocation",
    "Bandit",
    "BanditscopeError",
    "Chosen",
    "Design",
    "Estimate",
    "Experiment",
    "Frame",
    "Gauge",
    "Instance",
    "PerArm",
    "Phase",
    "Quantity",
    "Run",
    "Scalar",
    "Scenario",
    "Step",
    "compare",
    "least_squares",
    "load_scenario",
    "run",
    "solve_allocation",
    "solve_design",
    "sweep",
]


def __getattr__(name: str) -> Any:
    """`Experiment` is loaded on first use, so that other commands do not wait for it."""
    if name != "Experiment":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .experiments.experiment import Experiment

    return Experiment
