"""A run: the frames that one play left behind."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..algorithms.about import About
from ..common.arrays import Floats, Ints
from ..common.errors import BanditscopeError, unknown
from ..common.formatting import counted, number
from ..problem.ledger import Curve
from ..problem.problem import Problem
from ..steps.readings import Gauge, Scalar
from ..steps.step import Reading
from .frames import Frame, curve_of


@dataclass(frozen=True, eq=False)
class Run:
    """The frames of a run, or those made so far. Each array has one entry a frame."""

    about: About
    label: str
    problem: Problem
    seed: int
    frames: tuple[Frame, ...]
    settings: Mapping[str, object] = field(default_factory=dict)

    def __repr__(self) -> str:
        last = self.frames[-1] if self.frames else None
        regret = f", regret {number(last.truth.regret)}" if last and last.truth else ""
        played = f"{counted(last.t, 'round')} in {counted(last.batch, 'batch')}{regret}; " if last else ""
        return f"<Run of {self.label}, seed {self.seed}: {played}{counted(len(self.frames), 'frame')}>"

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    @property
    def horizon(self) -> int:
        return self.problem.horizon

    @property
    def t(self) -> Ints:
        return np.array([frame.t for frame in self.frames])

    @property
    def regret(self) -> Floats:
        """NaN where the rewards were not simulated."""
        return np.array([frame.truth.regret if frame.truth else np.nan for frame in self.frames])

    @property
    def pulls(self) -> Ints:
        return np.array([frame.pulls for frame in self.frames])

    @property
    def batches(self) -> int:
        return self.frames[-1].batch

    @property
    def phases(self) -> dict[str, int]:
        return phase_counts(self.about, self.frames[-1].readings.values())

    @cached_property
    def curve(self) -> Curve | None:
        return curve_of(self.frames)

    def gauge(self, name: str) -> tuple[Floats, Floats]:
        """A gauge's values and thresholds, NaN in the frames where it has none."""
        names = {gauge.key for frame in self.frames for gauge in frame.gauges}
        if name not in names:
            raise unknown("gauge", name, sorted(names))
        found = [frame.readings.get(name) for frame in self.frames]
        pairs = np.array([(g.value, g.level) if isinstance(g, Gauge) else (np.nan, np.nan) for g in found])
        return pairs[:, 0], pairs[:, 1]

    def find(self, place: str | int) -> int:
        """A frame's index from its number, `end`, a step's key, or KEY:N for the Nth such step."""
        place = str(place).strip()
        key, _, nth = place.partition(":")
        if place == "end":
            return len(self.frames) - 1
        if place.isdecimal() and len(place) < 10:
            if int(place) >= len(self.frames):
                raise BanditscopeError(f"There is no frame {place}; this run has 0 to {len(self.frames) - 1}.")
            return int(place)
        matches = [frame.index for frame in self.frames if frame.key == key]
        if not matches:
            raise unknown("step", key, dict.fromkeys(["end", *(frame.key for frame in self.frames)]))
        if nth not in ("", "last", *map(str, range(1, len(matches) + 1))):
            raise BanditscopeError(f"There is no step {place}; {key} happens {number(len(matches))} times here.")
        return matches[-1 if nth == "last" else int(nth or 1) - 1]


def phase_counts(about: About, readings: Iterable[Reading]) -> dict[str, int]:
    return {r.key: int(r.value) for r in readings if isinstance(r, Scalar) and r.key in about.phase_counts}
