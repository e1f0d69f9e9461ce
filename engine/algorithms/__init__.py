"""The table of built-in algorithms. Each is imported when first asked for."""

from importlib import import_module
from typing import Any

from ..errors import unknown

ALGORITHMS = {
    "e4": ("e4", "E4"),
    "ap-ucb": ("ap_ucb", "ApUcb"),
    "phase-wise-ucb": ("phase_wise_ucb", "PhaseWiseUcb"),
    "phased-elimination": ("phased_elimination", "PhasedElimination"),
    "rs-oful": ("rs_oful", "RsOful"),
    "linear-eliminator": ("linear_eliminator", "LinearEliminator"),
    "base": ("base", "Base"),
    "batched-thompson": ("batched_thompson", "BatchedThompson"),
    "linucb": ("linucb", "LinUcb"),
    "oful": ("oful", "Oful"),
    "lints": ("lints", "LinTs"),
    "suplinucb": ("suplinucb", "SupLinUcb"),
    "endoa": ("endoa", "EndOa"),
    "ids": ("ids", "Ids"),
    "ossb": ("ossb", "Ossb"),
}


def algorithm_class(name: str) -> type[Any]:
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    module, attribute = ALGORITHMS[name]
    return getattr(import_module(f".{module}", __name__), attribute)
