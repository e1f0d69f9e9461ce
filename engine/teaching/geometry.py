"""The plane in which one can see an estimate's ellipse leave the boundary between two arms."""

import math
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints, squared_norms, triangle_of
from ..steps.estimate import Estimate

MOST_BOUNDARIES_EACH_WAY = 6
MOST_SKEW = 30  # past this condition number, as with raw units, the plane of θ shows little but a sliver


@dataclass(frozen=True)
class Plane:
    """Two coordinates of θ that decide which of some arms is best."""

    axes: Floats  # d × 2: θ is drawn at θ @ axes
    arms: dict[int, Floats]  # at the point p, an arm's mean is p times its entry here
    is_whole: bool  # whether the coordinates are θ₁ and θ₂ themselves

    @classmethod
    def of(cls, arms: Floats, leader: int, rival: int | None) -> Plane:
        """θ itself where it has two numbers. Otherwise the leader's mean, and how far the rival's is above it."""
        if arms.shape[1] == 2 and len(arms) > 1 and np.linalg.cond(arms) < MOST_SKEW:
            return cls(np.eye(2), dict(enumerate(arms)), True)
        rival = leader if rival is None else rival
        axes = np.column_stack((arms[leader], arms[rival] - arms[leader]))
        return cls(axes, {rival: np.array([1.0, 1.0]), leader: np.array([1.0, 0.0])}, False)

    def best_at(self, points: Floats) -> Ints:
        return np.array(list(self.arms))[(points @ np.array(list(self.arms.values())).T).argmax(axis=1)]

    def ellipse_of(self, fit: Estimate) -> Floats:
        """Points on the edge of the estimate's ellipse, as this plane shows it."""
        factor = triangle_of(np.concatenate((fit.root.T @ self.axes, np.zeros((2, 2)))))
        turn = np.linspace(0, 2 * math.pi, 240)
        return fit.theta @ self.axes + fit.radius * np.stack((np.cos(turn), np.sin(turn)), axis=1) @ factor

    def boundaries(self, near: Floats) -> list[float]:
        """Turn the point `near` half a circle each way, and note each angle at which another arm takes over."""
        points = np.array(list(self.arms.values()))
        start, angles = math.atan2(near[1], near[0]), []
        for way in (1, -1):
            best, turned = int((points @ (math.cos(start), math.sin(start))).argmax()), 0.0
            for _ in range(MOST_BOUNDARIES_EACH_WAY):
                differences = points - points[best]
                overtaking = np.arctan2(differences[:, 1], differences[:, 0]) - way * math.pi / 2
                ahead = (way * (overtaking - start) - turned + 1e-9) % (2 * math.pi) - 1e-9
                ahead[squared_norms(differences) == 0] = math.inf
                best, turned = int(ahead.argmin()), turned + float(ahead.min())
                if turned > math.pi + 1e-9:
                    break
                angles.append(start + way * turned)
        return angles


def is_clear(fit: Estimate, leader: int) -> bool:
    """Whether the leader is best all over the ellipse. That touches a boundary when the arm's term of Z is r²/2σ²."""
    terms = fit.evidence(leader).values
    assert terms is not None
    return not (terms < (fit.radius / fit.noise) ** 2 / 2).any()
