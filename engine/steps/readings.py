"""The readings that a step can carry. The set is closed, so no panel needs to know an algorithm.

All of it is plain data. A reading stays on screen until a later one with the same key replaces it.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, Mask
from ..common.formatting import told_apart
from ..common.rounding import EQUAL
from .quantity import Quantity


class InnerProduct(NamedTuple):
    """An input that is written out term by term: each arm's features times one vector."""

    rows: Floats
    vector: Floats


type Inputs = Mapping[str, Any]


@dataclass(slots=True)
class Measured:
    """A bare name serves as a quantity, so that a student's gauge takes one line."""

    about: Quantity | str

    @property
    def quantity(self) -> Quantity:
        return self.about if isinstance(self.about, Quantity) else Quantity(str(self.about), str(self.about))

    @property
    def key(self) -> str:
        return self.about.key if isinstance(self.about, Quantity) else str(self.about)


@dataclass(slots=True)
class Scalar(Measured):
    """One number, and perhaps a limit that it should stay within."""

    value: float
    inputs: Inputs = field(default_factory=dict)
    limit: Scalar | None = None


@dataclass(slots=True)
class PerArm(Measured):
    """A value for each arm, NaN where an arm has none. With no values, a column that is still to come."""

    values: Floats | None = None
    inputs: Inputs = field(default_factory=dict)

    def inputs_of(self, arm: int) -> Inputs:
        def own(value: Any) -> Any:
            if isinstance(value, InnerProduct):
                return InnerProduct(value.rows[arm], value.vector)
            return value[arm] if np.ndim(value) else value

        return {name: own(value) for name, value in self.inputs.items()}

    def least(self, quantity: Quantity, threshold: Scalar | float) -> tuple[Gauge, int]:
        """The test that even the smallest value clears the threshold, and the arm that has it."""
        assert self.values is not None
        values = np.where(np.isnan(self.values), np.inf, self.values)
        arm = int(values.argmin())
        return Gauge(quantity, values.item(arm), threshold, inputs=self.inputs_of(arm)), arm

    def largest(self, quantity: Quantity, threshold: Scalar | float, among: Mask | bool = True) -> tuple[Gauge, int]:
        """The test that even the largest value is within the threshold, and the arm that has it."""
        assert self.values is not None
        arm = int(np.where(among & ~np.isnan(self.values), self.values, -np.inf).argmax())
        return Gauge(quantity, self.values.item(arm), threshold, "<=", inputs=self.inputs_of(arm)), arm


@dataclass(slots=True)
class Gauge(Measured):
    """A test of `value` against `threshold`. With no value it is still to come, and `note` says when."""

    value: float = math.nan
    threshold: Scalar | float = math.nan
    direction: Literal[">=", "<="] = ">="
    history: Floats | None = None  # the climb to `value`, at evenly spaced rounds
    inputs: Inputs = field(default_factory=dict)
    note: str = ""

    @property
    def level(self) -> float:
        return self.threshold.value if isinstance(self.threshold, Scalar) else self.threshold

    @property
    def pending(self) -> bool:
        return math.isnan(self.value)

    @property
    def holds(self) -> bool:
        if math.isclose(self.value, self.level, rel_tol=EQUAL):  # so that a change of units cannot flip a test
            return True
        return bool(self.value >= self.level if self.direction == ">=" else self.value <= self.level)

    @property
    def sign(self) -> str:
        if_holds, if_fails = ("≥", "<") if self.direction == ">=" else ("≤", ">")
        return if_holds if self.holds else if_fails

    @property
    def comparison(self) -> str:
        """The inequality that is true, such as `28.4 ≥ 8.4`."""
        value, level = told_apart(self.value, self.level)
        return f"{value} {self.sign} {level}"


@dataclass(slots=True)
class Active:
    """The arms still in play, and why any that have just left did so."""

    mask: Mask
    why: str = ""
    key = "active"


@dataclass(slots=True)
class Chosen:
    """The arm picked for one round, counted from 1. The table then shows that round's arms."""

    arm: int
    round: int
    key = "chosen"


@dataclass(slots=True)
class Standing:
    """Where the arms of a real experiment stand. An array has three rows: estimates, lower ends and upper ends."""

    leader: int
    rival: int
    own: Floats
    by_model: Floats | None
    lowest_is_best: bool
    places: int  # the decimal places that are worth showing of an estimate
    key = "standing"


@dataclass(slots=True)
class Phase:
    """Opens a stage of the timeline, or renames the open one once it is known what it will be."""

    label: str
    opens: bool = True
    is_batch: bool = True
    key = "phase"


@dataclass
class Directions:
    """How much a plan would measure in each direction, as a multiple of what an earlier phase did.

    These are the eigenvalues of B⁻¹·B′. Their arithmetic mean is its trace over d, and their geometric mean
    the d-th root of its determinant.
    """

    root: Floats  # B⁻¹ = root · root'
    prior_rows: Floats  # B′ is Σ xx' over these rows, one for each direction,
    plan_rows: Floats  # and over these
    key = "directions"

    @cached_property
    def _eigenpairs(self) -> tuple[Floats, Floats]:
        """With B⁻¹ = R·R' and B′ = X'X, the eigenvalues of B⁻¹·B′ are the squared singular values of X·R."""
        rows, rank = np.concatenate((self.prior_rows, self.plan_rows)), max(len(self.prior_rows), 1)
        _, singular_values, axes = np.linalg.svd(rows @ self.root, full_matrices=False)
        return singular_values[:rank] ** 2, axes[:rank] @ self.root.T

    @cached_property
    def gains(self) -> Floats:
        """The largest first."""
        return np.maximum(self._eigenpairs[0], np.finfo(float).tiny)

    @cached_property
    def features(self) -> Ints:
        """The feature that each direction mostly lies along, or −1 for a mixture."""
        squares = self._eigenpairs[1] ** 2
        mostly_along_one = squares.max(axis=1) > squares.sum(axis=1) / 2
        return np.where(mostly_along_one, squares.argmax(axis=1), -1)

    @property
    def mean(self) -> float:
        return float(self.gains.mean())

    @property
    def geometric_mean(self) -> float:
        return math.exp(np.log(self.gains).mean())

    @property
    def neglected(self) -> int:
        """How many directions would get less than before."""
        return int((self.gains < 1 - 1e-6).sum())


class Later(NamedTuple):
    """A costly reading, worked out only if a frame shows it. Most steps of a long run make no frame."""

    key: str
    work_out: Callable[[], Directions]


class Withdrawn(NamedTuple):
    """Takes the reading with this key off the screen."""

    key: str
