"""An estimate of theta with its uncertainty."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..common.arrays import Floats, Mask, highest, squared_norms
from ..common.rounding import EQUAL
from . import quantities
from .readings import InnerProduct, PerArm

Shown = Literal["means", "gaps", "widths", "bounds"]  # which columns an estimate puts into the table


@dataclass(slots=True)
class Estimate:
    """θ̂ and the root of its matrix: V⁻¹ = root · root'. The table and the picture are derived from it."""

    arms: Floats
    theta: Floats
    root: Floats
    noise: float
    radius: float  # of the confidence ellipse, in units of reward
    shows: Shown = "gaps"
    unseen: Floats | None = None  # directions about which the data say nothing
    drawn: int | None = None  # the leader, if lots were drawn for that
    key = "fit"

    @property
    def means(self) -> Floats:
        """Each arm's estimated reward."""
        return self.arms.dot(self.theta)

    @property
    def variances(self) -> Floats:
        """x' V⁻¹ x for each arm."""
        return self._variances_of(self.arms)

    @property
    def widths(self) -> PerArm:
        """The radius times ‖x‖ under V⁻¹."""
        variances = self.variances
        return PerArm(
            quantities.WIDTH, self.radius * np.sqrt(variances), {"radius": self.radius, "variance": variances}
        )

    def leader(self, active: Mask | None = None) -> int:
        """The arm with the highest estimate, among the active ones if those are given."""
        if self.drawn is not None and (active is None or active[self.drawn]):
            return self.drawn
        means = np.fmax(self.means, -np.inf)  # which turns NaN into −∞
        return int((means if active is None else np.where(active, means, -np.inf)).argmax())

    def draw_leader(self, active: Mask, lots: np.random.Generator) -> int:
        """With rewards of 0 and 1, different arms often tie. Neither rounding nor their order may decide that."""
        means = self.means
        leader = int(np.where(active, means, -np.inf).argmax())
        tied = (active & (means >= means[leader] - EQUAL * highest(np.abs(means)))).nonzero()[0]
        if len(tied) > 1 and (self.arms[tied] != self.arms[leader]).any():
            self.drawn = leader = int(lots.choice(tied))
        return leader

    def gaps(self, leader: int) -> Floats:
        return (self.arms[leader] - self.arms) @ self.theta

    def gap_variances(self, leader: int) -> Floats:
        return self._variances_of(self.arms[leader] - self.arms)

    def evidence(self, leader: int) -> PerArm:
        """Each rival's term of Z. The leader and its copies have none."""
        gaps, variances = self.gaps(leader), self.gap_variances(leader)
        terms = (gaps / self.noise) ** 2 / (2 * np.where(variances > 0, variances, np.nan))
        return PerArm(quantities.Z_TERM, terms, {"gap": gaps, "noise": self.noise, "gap_variance": variances})

    def columns(self, leader: int) -> list[PerArm]:
        means = self.means
        estimates = PerArm(quantities.MEAN, means, {"inner": InnerProduct(self.arms, self.theta)})
        if self.shows == "means":
            return [estimates]
        if self.shows == "gaps":
            variances = self.gap_variances(leader)
            gaps = np.where(np.isinf(variances), np.nan, self.gaps(leader))
            errors = self.noise * np.sqrt(variances)
            return [
                estimates,
                PerArm(quantities.GAP, gaps, {"top": means[leader], "mean": means}),
                PerArm(quantities.GAP_ERROR, errors, {"noise": self.noise, "gap_variance": variances}),
            ]
        widths = self.widths
        return [estimates, widths, upper_bounds(means, widths)] if self.shows == "bounds" else [estimates, widths]

    def _variances_of(self, rows: Floats) -> Floats:
        variances = squared_norms(rows.dot(self.root))
        if self.unseen is not None:
            # Against the arms' own scale: a difference of two arms may be nothing but rounding.
            scale = squared_norms(self.arms @ self.unseen).max()
            variances[squared_norms(rows @ self.unseen) > 1e-16 * scale] = np.inf
        return variances


def upper_bounds(means: Floats, widths: PerArm) -> PerArm:
    assert widths.values is not None
    return PerArm(quantities.UPPER, means + widths.values, {"mean": means, "width": widths.values})
