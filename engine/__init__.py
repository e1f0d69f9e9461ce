"""The mathematics and the simulation. The names here are the Python API; nothing here loads a screen."""

from .api import run, solve_allocation, solve_design
from .bandit import Bandit
from .errors import BanditscopeError
from .estimate import Estimate, least_squares
from .frames import Frame
from .instance import Instance
from .optimize import Allocation, Design
from .runs import Run
from .scenario import Scenario, load_scenario
from .steps import Active, Chosen, Gauge, PerArm, Phase, Quantity, Scalar, Step

__all__ = [
    "Active",
    "Allocation",
    "Bandit",
    "BanditscopeError",
    "Chosen",
    "Design",
    "Estimate",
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
    "least_squares",
    "load_scenario",
    "run",
    "solve_allocation",
    "solve_design",
]
