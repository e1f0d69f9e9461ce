"""A quantity: anything that can be read off the screen, with its name, colour, formula and meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum


class Hue(IntEnum):
    """Each palette has its own shade of these."""

    BLUE = 0
    ORANGE = 1
    GREEN = 2
    PINK = 3


@dataclass(frozen=True, slots=True)
class Quantity:
    """Defined once, so that it has the same name and colour wherever it appears."""

    key: str
    symbol: str
    title: str = ""
    meaning: str = ""
    formula: str = ""  # arithmetic over {inputs}, whose values each reading supplies
    source: str = ""
    verdicts: tuple[str, str] = ("holds", "fails")  # for a gauge: what follows from its inequality
    share: bool = False  # for a per-arm value: whether it reads best as a bar
    bounds_regret: bool = False  # for a scalar: whether it belongs beside the regret
    hue: Hue | None = None
    inputs: Mapping[str, tuple[str, str]] = field(default_factory=dict, hash=False)  # beyond COMMON_INPUTS

    def describe_input(self, name: str) -> tuple[str, str]:
        """The symbol of an input of the formula, and what it is."""
        return self.inputs.get(name) or COMMON_INPUTS.get(name, (name, ""))

    def verdict(self, holds: bool) -> str:
        if_holds, if_fails = self.verdicts
        return if_holds if holds else if_fails


# The name in a formula: (its symbol, what it is).
COMMON_INPUTS = {
    "T": ("T", "the horizon"),
    "t": ("t", "the rounds so far"),
    "K": ("K", "the number of arms"),
    "d": ("d", "the dimension"),
    "noise": ("σ", "the standard deviation of the noise"),
    "ridge": ("λ", "the ridge penalty"),
    "S": ("S", "◆ the exact length of θ, in standard coordinates unless λ is given. The simulator tells it"),
    "longest": ("L", "the length of the longest arm"),
    "mean": ("μ̂", "this arm's estimated reward"),
    "top": ("μ̂*", "the leader's estimated reward"),
    "gap": ("Δ̂", "the estimated gap to the leader"),
    "variance": ("v", "x'V⁻¹x, how little the pulls so far say about this arm"),
    "gap_variance": (
        "u",
        "the gap's variance over σ²: (x̂−x)'H⁻¹(x̂−x), with leader x̂, rival x and H = Σ xx'",
    ),
    "radius": ("r", "the confidence radius"),
    "width": ("width", "the radius times the arm's uncertainty"),
    "log_growth": ("log(det V/λ^d)", "how far the determinant has grown in all"),
    "factor": ("a", "the radius that was asked for, at unit noise"),
    "n": ("n", "a count of pulls"),
}
