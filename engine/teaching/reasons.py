"""Why a plan is what it is: the weights w, the design π, and the directions behind AP-UCB's two tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..common.arrays import Floats, Mask, squared_norms
from ..common.formatting import listed, number
from ..optimize.conditioning import beyond_best, whitener
from ..problem.instance import Instance
from ..runs.frames import Frame
from ..steps import quantities
from ..steps.quantity import Hue, Quantity
from ..steps.readings import Directions, PerArm

CLOSE = 5e-3  # the solvers stop this near to an equality, or nearer


@dataclass(frozen=True, eq=False)
class WhyWeights:
    """The allocation programme at its solution. Each array has one value an arm, and NaN for the free arms."""

    weights: Floats
    gaps: Floats
    errors: Floats  # the standard error that w leaves a rival's gap with
    evidence: Floats  # what one more pull adds to the binding rivals' terms of Z

    @classmethod
    def of(cls, arms: Floats, gaps: Floats, weights: Floats, multipliers: Floats, noise: float) -> WhyWeights:
        is_free = gaps == 0
        errors, evidence = np.where(is_free, np.nan, 0.0), np.where(is_free, np.nan, 0.0)
        # The leader's pulls are free, so only what they cannot measure counts.
        reaching, rows = beyond_best(arms[is_free], arms[~is_free])
        rivals = np.flatnonzero(~is_free)[reaching]
        if weights[rivals].any():  # with no noise, nothing needs to be bought
            rows = rows @ whitener(rows, weights[rivals])  # now H(w) = I
            errors[rivals] = noise * np.sqrt(squared_norms(rows))
            # A pull of y adds ⟨t, y⟩² to a binding rival's term, where t = √2·σ·x/Δ has length 1.
            # The programme's multipliers say how much each rival counts.
            targets = rows * (math.sqrt(2) * noise / gaps[rivals])[:, None]
            wanted = (targets.T * multipliers[rivals]) @ targets
            evidence[rivals] = np.vecdot(rows @ wanted, rows) / np.trace(wanted)
        return cls(weights, np.where(is_free, np.nan, gaps), errors, evidence)

    @property
    def needs(self) -> Floats:
        """The largest error that still rules the rival out: Δ/√2."""
        return self.gaps / math.sqrt(2)

    @property
    def binds(self) -> Mask:
        return self.errors >= (1 - CLOSE) * self.needs

    @property
    def prices(self) -> Floats:
        """The regret for one unit of evidence. It equals `cost` for each arm that is bought, and is never less."""
        with np.errstate(divide="ignore"):
            return self.gaps / self.evidence

    @property
    def cost(self) -> float:
        """Σ w·Δ, which is c* at the true gaps."""
        return float(np.nansum(self.weights * self.gaps))

    @property
    def columns(self) -> list[PerArm]:
        return [
            PerArm(NEEDS, self.needs, {"gap": self.gaps}),
            PerArm(GETS, self.errors),
            PerArm(EVIDENCE, self.evidence),
            PerArm(PRICE, self.prices, {"gap": self.gaps, "evidence": self.evidence}),
        ]

    def in_words(self, arm: int, names: Sequence[str]) -> str:
        if math.isnan(self.gaps[arm]):
            return f"{names[arm]} is rated best, so its pulls seem to cost nothing."
        if not self.evidence[arm]:
            return f"A pull of {names[arm]} tells nothing that the leader's free pulls do not."
        price = (
            f"A pull of {names[arm]} loses {number(self.gaps[arm])} and adds {number(self.evidence[arm])} to Z, "
            f"so a unit of evidence costs {number(self.prices[arm])} from it."
        )
        if not self.weights[arm]:
            return f"{price} Others sell it for {number(self.cost)}, so the plan does not buy here."
        binding = listed([names[rival] for rival in np.flatnonzero(self.binds).tolist()])
        return f"{price} No arm is cheaper, so the plan buys here, until it can rule out {binding}."


@dataclass(frozen=True, eq=False)
class WhyDesign:
    """The D-optimal design at its solution. Arms that are out have NaN."""

    shares: Floats
    variances: Floats
    rank: int

    @property
    def columns(self) -> list[PerArm]:
        return [PerArm(VARIANCE, self.variances)]

    def in_words(self, arm: int, names: Sequence[str]) -> str:
        variance = f"Under π the variance of {names[arm]} is {number(self.variances[arm])}."
        limit = f"No design gets every variance below the rank, {self.rank} (Kiefer and Wolfowitz)."
        if self.shares[arm]:
            return f"{variance} {limit} With a smaller share, this arm's would rise above it."
        return f"{variance} {limit} Pulls of the other arms keep this one within it, so it needs none."


Reason = WhyWeights | WhyDesign | Directions
KEYS = (Directions.key, quantities.WEIGHT.key, quantities.DESIGN.key)  # of the readings that have a reason


@lru_cache(maxsize=8)
def reason_for(frame: Frame, key: str) -> Reason | None:
    """The reason for this frame's reading with this key. A student's own column of that name has none."""
    match frame.readings.get(key):
        case Directions() as directions:
            return directions
        case PerArm(quantities.WEIGHT, weights, inputs) if weights is not None and inputs:
            return WhyWeights.of(frame.arms, inputs["gap"], weights, inputs["multiplier"], inputs["noise"])
        case PerArm(quantities.DESIGN, shares, inputs) if shares is not None and inputs:
            return WhyDesign(shares, inputs["variance"], inputs["rank"])
    return None


def latest_reason(past: tuple[Frame, ...]) -> Reason | None:
    """For whatever was planned last."""
    for frame in reversed(past[1:]):
        for key in frame.fresh.intersection(KEYS):
            return reason_for(frame, key)
    return None


def why_c_star(instance: Instance) -> WhyWeights | None:
    """The programme at the true gaps, where the arms are fixed and there is a c*."""
    if instance.changing or instance.c_star is None:
        return None
    best = instance.allocation
    return WhyWeights.of(instance.arm_set.features, instance.gaps, best.weights, best.multipliers, instance.noise)


PROGRAMME = f"{quantities.E4_SLIDES}, sampling rule (Definition 4.1)"
NEEDS = Quantity(
    "needs",
    "needs",
    "the error that a rival allows",
    "With this standard error, the rival's term of Z is 1. So log T times the pulls give it log T, and rule it out.",
    "{gap} / √(2)",
    PROGRAMME,
)
GETS = Quantity(
    "gets",
    "gets",
    "the error that w gives",
    "The standard error of this rival's gap after w pulls of each arm, and any number of the leader. "
    "A rival binds if it gets just what it needs: it is the one that sets the size of w.",
    source=PROGRAMME,
)
EVIDENCE = Quantity(
    "evidence",
    "adds to Z",
    "evidence from one pull",
    "What one more pull of this arm adds to the binding rival's term of Z. If several bind, a weighted average.",
    source=f"{PROGRAMME}, by its dual",
    hue=Hue.PINK,
)
PRICE = Quantity(
    "price",
    "price",
    "price of evidence",
    "The regret that one unit of Z costs, if it is bought with this arm. Only the cheapest arms get weight.",
    "{gap} / {evidence}",
    f"{PROGRAMME}, by its dual",
    hue=Hue.ORANGE,
    inputs={"evidence": ("adds to Z", "what one pull of this arm adds to Z")},
)
VARIANCE = Quantity(
    "variance",
    "variance",
    "variance under the design",
    "x'H(π)⁻¹x. After n pulls by π, this arm's estimate has σ² times this variance, divided by n.",
    source=quantities.DESIGN.source,
    hue=Hue.BLUE,
)
