"""The kinds of instance that a scenario can describe. Each is a dataclass of its fields."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from ..common import limits
from ..common.arrays import Floats
from ..common.errors import BanditscopeError, shown, unknown
from ..common.files import about_file
from ..common.formatting import counted, number
from ..common.schema import Count, parameter
from ..problem.arm_set import ArmSet
from ..problem.checks import checked_arms, checked_names, checked_numbers
from ..problem.contexts import ContextArray, RandomUnitVectors
from ..problem.finite_contexts import FiniteContexts
from ..problem.instance import Instance
from ..problem.streams import Purpose, random_stream
from .world import InstanceSource, World

if TYPE_CHECKING:
    from .spreadsheet.table import Settings


class Made(NamedTuple):
    """What the fields of a kind gave: an instance for each seed, and words about it."""

    source: InstanceSource
    details: str = ""  # for the header, beside d and K
    report: str = ""  # what was read from a file
    has_theta: bool = True  # without it, only a design can be made
    is_redrawn: bool = False  # whether each seed has a c* of its own
    feature_names: tuple[str, ...] = ()  # if a table gave them
    settings: Settings | None = None  # likewise


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Kind(World):
    """The fields of an [instance] table. To add a kind, subclass this and add a line to `KINDS`."""

    noise: float = parameter(1.0, "The standard deviation of a reward.")

    def make(self, folder: Path) -> Made:
        """As in the papers' world."""
        raise NotImplementedError

    def made_in_its_world(self, folder: Path) -> Made:
        made = self.make(folder)
        details = "  ".join(filter(None, (made.details, *self.departures)))
        has_theta, is_redrawn = made.has_theta or self.means is not None, made.is_redrawn or self.misfit > 0
        made = made._replace(
            source=self.around(made.source), details=details, has_theta=has_theta, is_redrawn=is_redrawn
        )
        return made._replace(feature_names=(), settings=None) if self.shuffle else made  # a rotation mixes them


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FixedKind(Kind):
    """A kind with fixed arms, any of which can be moved."""

    move: dict[str, list[float]] = field(default_factory=dict, metadata={"meaning": "New features, by arm name."})

    def instance(self, arms: Any, theta: Any, names: Any, noise: float | None = None) -> Instance:
        arms = checked_arms(arms).copy()
        names = checked_names(names, len(arms))
        for name, features in self.move.items():
            if name not in names:
                raise unknown("arm", name, names)
            if len(features) != arms.shape[1]:
                raise BanditscopeError(f"move.{name} needs {counted(arms.shape[1], 'number')}; got {len(features)}.")
            arms[names.index(name)] = checked_numbers(f"move.{name}", features, axes=(1,))
        return Instance(arms, theta, self.noise if noise is None else noise, names)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fixed(FixedKind):
    """Arms and θ, written out."""

    arms: list[list[float]]
    theta: list[float] | None = None
    names: list[str] | None = None

    def make(self, folder: Path) -> Made:
        if self.theta is None and self.means is None:
            raise BanditscopeError("The instance field theta is missing. Give it, or the arms' means.")
        theta = np.zeros(checked_arms(self.arms).shape[1]) if self.theta is None else self.theta
        return Made(self.instance(self.arms, theta, self.names))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EndOfOptimism(FixedKind):
    """The arms e1 … ed, and for each j ≥ 2 a near miss (1 − ε)·e1 + 2ε·ej."""

    d: Annotated[int, Meta(ge=2)] = parameter(2, "The dimension.", shapes_the_instance=True)
    epsilon: Annotated[float, Meta(ge=0, le=1)] = parameter(
        0.2, "The gap of the nearly best arms.", shapes_the_instance=True
    )
    theta: list[float] | None = parameter(None, "Unset: e1.")

    def make(self, folder: Path) -> Made:
        limits.check_shape(2 * self.d - 1, self.d, "d")
        axes = np.eye(self.d)
        near = (1 - self.epsilon) * axes[0] + 2 * self.epsilon * axes[1:]
        names = [f"e{j}" for j in range(1, self.d + 1)]
        names += ["near"] if self.d == 2 else [f"near{j}" for j in range(2, self.d + 1)]
        instance = self.instance(np.concatenate((axes, near)), _or_first_axis(self.theta, self.d), names)
        return Made(instance, "arms moved" if self.move else f"ε={number(self.epsilon)}")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Needle(FixedKind):
    """The arms e1 … ed, which tell nothing about each other. The last pays `gap`, and the others 0."""

    d: Annotated[int, Meta(ge=2)] = parameter(4, "The dimension, and the number of arms.", shapes_the_instance=True)
    gap: Annotated[float, Meta(ge=0)] = parameter(
        0.1, "How much more the best arm pays.", shapes_the_instance=True, is_truth=True
    )

    def make(self, folder: Path) -> Made:
        limits.check_shape(self.d, self.d, "d")
        axes = np.eye(self.d)
        return Made(self.instance(axes, self.gap * axes[-1], [f"e{j}" for j in range(1, self.d + 1)]))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Random(FixedKind):
    """The arm e1, and others that are uniform on the unit cube."""

    K: Count = parameter(5, "The number of arms.", shapes_the_instance=True)
    d: Count = parameter(3, "The dimension.", shapes_the_instance=True)
    draw: Annotated[int, Meta(ge=0)] = parameter(
        0, "Picks the arms, unless they are redrawn.", shapes_the_instance=True
    )
    theta: list[float] | Literal["random"] | None = parameter(
        None, "`random`: a unit vector, drawn with the arms. Unset: e1."
    )
    redraw: bool = parameter(False, "Whether each seed draws the arms anew.")

    def make(self, folder: Path) -> Made:
        limits.check_shape(self.K, self.d, "K and d")
        if self.redraw:
            return Made(self, "redrawn", is_redrawn=True)
        return Made(self._drawn_by(np.random.default_rng(self.draw)))

    def at(self, seed: int) -> Instance:
        return self._drawn_by(random_stream(seed, str(self.draw), Purpose.ARMS))

    def _drawn_by(self, rng: np.random.Generator) -> Instance:
        arms = np.concatenate((np.eye(1, self.d), rng.random((self.K - 1, self.d))))
        names = ["e1", *(f"x{arm}" for arm in range(1, self.K))]
        if self.theta == "random":
            direction = rng.standard_normal(self.d)
            return self.instance(arms, direction / np.linalg.norm(direction), names)
        return self.instance(arms, _or_first_axis(self.theta, self.d), names)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Chu(Kind):
    """Rounds take turns among (d − 1)/2 groups, and the seed picks each group's better arm."""

    d: Annotated[int, Meta(ge=3)] = parameter(11, "The dimension, an odd number.", shapes_the_instance=True)
    bonus: float = parameter(
        0.5, "θ's entry for each group's better arm; the gap is half of it.", shapes_the_instance=True, is_truth=True
    )
    K: Annotated[int, Meta(ge=2, le=2)] = parameter(2, "Always 2.", shapes_the_instance=True)

    def make(self, folder: Path) -> Made:
        limits.check_shape(self.K, self.d, "d")
        if self.d % 2 == 0:
            raise BanditscopeError(f"d must be odd in a chu instance; got {self.d}.")
        checked_numbers("bonus", self.bonus, axes=(0,))
        groups = np.arange(self.d // 2)
        cycle = np.zeros((len(groups), 2, self.d))
        cycle[:, :, 0] = cycle[groups, 0, 2 * groups + 1] = cycle[groups, 1, 2 * groups + 2] = 0.5
        return Made(_ChuSource(ContextArray(cycle, repeats=True), self.bonus, self.noise))


class _ChuSource(NamedTuple):
    contexts: ContextArray
    bonus: float
    noise: float

    def at(self, seed: int) -> Instance:
        theta = 0.5 * _or_first_axis(None, self.contexts.shape[1])
        groups = len(theta) // 2
        theta[2 * np.arange(groups) + 1 + np.random.default_rng(seed).integers(2, size=groups)] = self.bonus
        return Instance(self.contexts, theta, self.noise, ("b1", "b2"))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RandomContexts(Kind):
    """Fresh unit vectors in every round."""

    K: Count = parameter(5, "The number of arms.", shapes_the_instance=True)
    d: Count = parameter(3, "The dimension.", shapes_the_instance=True)
    theta: list[float] | None = parameter(None, "Unset: e1.")

    def make(self, folder: Path) -> Made:
        limits.check_shape(self.K, self.d, "K and d")
        return Made(self)

    def at(self, seed: int) -> Instance:
        return Instance(RandomUnitVectors(self.K, self.d, seed), _or_first_axis(self.theta, self.d), self.noise)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FiniteSets(Kind):
    """Each round shows one of a few sets of arms, drawn by the seed."""

    sets: list[list[list[float]]]
    theta: list[float]
    probabilities: list[float] | None = parameter(None, "Each set's chance. Unset: all alike.")

    def make(self, folder: Path) -> Made:
        if not self.sets:
            raise BanditscopeError("sets needs at least one set of arms.")
        size = max(map(len, self.sets))
        limits.ARMS.check(len(self.sets) * size, "sets, each filled up to the largest")
        padded = []
        for place, arms in enumerate(self.sets, start=1):
            with about_file(f"set {place}"):
                checked = checked_arms(arms)
                if padded and checked.shape[1] != padded[0].shape[1]:
                    found = counted(checked.shape[1], "feature")
                    raise BanditscopeError(f"Its arms have {found}, but those of set 1 have {padded[0].shape[1]}.")
                limits.check_shape(len(self.sets) * size, checked.shape[1])
            padded.append(np.pad(checked, ((0, size - len(checked)), (0, 0)), mode="edge"))  # copies of its last arm
        source = _FiniteSource(ArmSet(np.concatenate(padded)), self._chances(), self.theta, self.noise)
        return Made(source, counted(len(self.sets), "set"))

    def _chances(self) -> Floats:
        count = len(self.sets)
        chances = np.full(count, 1 / count) if self.probabilities is None else np.array(self.probabilities)
        if len(chances) != count:
            raise BanditscopeError(f"probabilities has {counted(len(chances), 'number')} for {counted(count, 'set')}.")
        # 0.333 three times is how people write thirds.
        if not ((chances > 0) & (chances <= 1)).all() or not abs(chances.sum() - 1) <= 0.002:
            raise BanditscopeError(f"probabilities must be positive and sum to 1; got {shown(self.probabilities)}.")
        return chances / chances.sum()


class _FiniteSource(NamedTuple):
    stacked: ArmSet
    chances: Floats
    theta: list[float]
    noise: float

    def at(self, seed: int) -> Instance:
        return Instance(FiniteContexts(self.stacked, self.chances, seed), self.theta, self.noise)


def _or_first_axis(theta: list[float] | None, dimension: int) -> Floats:
    return np.eye(1, dimension)[0] if theta is None else np.array(theta)


KINDS: dict[str, type[Kind]] = {
    "fixed": Fixed,
    "end-of-optimism": EndOfOptimism,
    "needle": Needle,
    "random": Random,
    "chu": Chu,
    "random-contexts": RandomContexts,
    "finite-contexts": FiniteSets,
}
