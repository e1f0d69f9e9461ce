"""A frame: everything the screen shows at one step. Frames never change, so stepping back is indexing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats, Ints, Mask
from ..common.formatting import number
from ..problem.ledger import Curve
from ..steps import quantities
from ..steps.estimate import Estimate
from ..steps.readings import Active, Chosen, Gauge, PerArm, Phase, Scalar, Standing
from ..steps.step import Reading


@dataclass(frozen=True)
class Truth:
    """What only the simulator knows."""

    regret: float
    gaps: Floats
    theta: Floats | None  # None where no θ gives the true means
    path: tuple[tuple[int, float, int], ...]  # (t, regret, batches) since the frame before


@dataclass(frozen=True, eq=False)
class Frame:
    """The state of a run after one step: its clock, its sentence, and every reading then on screen."""

    index: int
    t: int
    batch: int  # batches pulled so far
    stage: int  # its place on the timeline: a batch, or a plan that was thrown away
    phase: Phase
    key: str
    line: int | None  # in the listing
    say: str
    arms: Floats  # with changing contexts, those of the round on show
    pulls: Ints
    readings: Mapping[str, Reading]
    fresh: frozenset[str]  # the readings that this step set, and "pulls" if it pulled
    dropped: tuple[int, ...]  # the arms that left the active set in this stage
    truth: Truth | None  # None where the rewards are not simulated

    def __repr__(self) -> str:
        regret = f", regret {number(self.truth.regret)}" if self.truth else ""
        return f"<Frame {self.index}, {self.key}: t = {number(self.t)}, batch {self.batch}{regret}. {self.say}>"

    def _all[Kind](self, kind: type[Kind]) -> list[Kind]:
        return [reading for reading in self.readings.values() if isinstance(reading, kind)]

    def _only[Kind](self, kind: type[Kind]) -> Kind | None:
        return next(iter(self._all(kind)), None)

    @property
    def gauges(self) -> list[Gauge]:
        return self._all(Gauge)

    @property
    def scalars(self) -> list[Scalar]:
        return self._all(Scalar)

    @property
    def estimate(self) -> Estimate | None:
        return self._only(Estimate)

    @property
    def standing(self) -> Standing | None:
        return self._only(Standing)

    @property
    def chosen(self) -> Chosen | None:
        return self._only(Chosen)

    @property
    def active(self) -> Mask | None:
        reading = self._only(Active)
        return reading and reading.mask

    @property
    def why_dropped(self) -> str:
        reading = self._only(Active)
        return reading.why if reading and self.dropped else ""

    @cached_property
    def columns(self) -> dict[str, PerArm]:
        """The per-arm readings by key, with those that follow from the estimate."""
        columns = {reading.key: reading for reading in self._all(PerArm)}
        if self.estimate and self.leader is not None:
            columns |= {column.key: column for column in self.estimate.columns(self.leader)}
        return columns

    @cached_property
    def _means(self) -> Floats | None:
        return _estimated_means(self.readings)

    @cached_property
    def leader(self) -> int | None:
        return self.standing.leader if self.standing else leader_in(self.readings)

    @cached_property
    def rival(self) -> int | None:
        """The arm that is hardest to tell from the leader. An active or just dropped one, if there is any."""
        if self.standing:
            return self.standing.rival
        if self.leader is None or self._means is None:
            return None
        terms = self.estimate.evidence(self.leader).values if self.estimate else None
        distances = -self._means if terms is None else terms
        rivals = np.isfinite(distances) & (np.arange(len(distances)) != self.leader)
        if self.active is not None:
            in_play = self.active.copy()
            in_play[list(self.dropped)] = True
            rivals = rivals & in_play if (rivals & in_play).any() else rivals
        return int(np.where(rivals, distances, np.inf).argmin()) if rivals.any() else None


def curve_of(frames: Iterable[Frame]) -> Curve | None:
    """The regret along these frames, if they know it."""
    knots = [knot for frame in frames if frame.truth for knot in frame.truth.path]
    return Curve.through(knots) if knots else None


def leader_in(readings: Mapping[str, Reading]) -> int | None:
    """The active arm with the highest estimate."""
    fit, active = readings.get(Estimate.key), readings.get(Active.key)
    mask = active.mask if isinstance(active, Active) else None
    if isinstance(fit, Estimate):
        return fit.leader(mask)
    means = _estimated_means(readings)
    return None if means is None else int(np.where(True if mask is None else mask, means, -np.inf).argmax())


def _estimated_means(readings: Mapping[str, Reading]) -> Floats | None:
    fit, averages = readings.get(Estimate.key), readings.get(quantities.MEAN.key)
    if isinstance(fit, Estimate):
        return np.nan_to_num(fit.means, nan=-np.inf)
    if isinstance(averages, PerArm) and averages.values is not None:
        return np.nan_to_num(averages.values, nan=-np.inf)
    return None
