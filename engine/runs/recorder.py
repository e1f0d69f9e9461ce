"""Turns an algorithm's steps into frames, and keeps a few hundred at most."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

import numpy as np

from ..common.arrays import Floats, frozen
from ..common.errors import BanditscopeError, shown
from ..common.formatting import printable
from ..problem.bandit import Bandit
from ..problem.ledger import Ledger, sample_times
from ..steps.estimate import Estimate
from ..steps.readings import Active, Chosen, Gauge, Later, PerArm, Phase, Scalar, Withdrawn
from ..steps.step import Reading, Step
from .frames import Frame, Truth
from .sentences import Sentences

FRAMES_KEPT_SINGLY = 320
FRAMES_AT_THE_HORIZON = 10


class Recorder:
    """Watches a bandit, and makes a frame of each step. With a simulator's ledger, frames also hold the truth."""

    def __init__(self, bandit: Bandit, ledger: Ledger | None) -> None:
        self._bandit = bandit
        self._ledger = ledger
        self._sentences = Sentences(bandit.problem.names)
        self._last: Frame | None = None

        self._readings: dict[str, Reading] = {}
        self._set_since_last_frame: set[str] = set()
        self._active = np.ones(bandit.n_arms, bool)

        self._phase = Phase("")
        self._stage = 0
        self._stage_is_announced = False
        self._batches_before_stage = 0
        self._active_before_stage = self._active

        self._checkpoints = sample_times(bandit.horizon)
        self._checkpoints_passed = 1  # the first is round 0
        self._frames_at_horizon = 0
        self._knots_used = 0

    @property
    def up_to_date(self) -> bool:
        return self._last is not None and self._last.t == self._bandit.t

    def record(self, step: Step, line: int | None) -> Frame | None:
        """The step's frame, or None if it falls between two checkpoints of a long run."""
        for reading in step.readings:
            if isinstance(reading, Phase):
                self._phase = reading
                self._stage_is_announced |= reading.opens
            elif isinstance(reading, Withdrawn):
                self._readings.pop(reading.key, None)
                self._set_since_last_frame.discard(reading.key)
            else:
                self._readings[reading.key] = reading
                self._set_since_last_frame.add(reading.key)
        if not self._is_due():
            return None
        self._last = self._frame(step, line)
        return self._last

    def _is_due(self) -> bool:
        t, before = self._bandit.t, self._checkpoints_passed
        self._checkpoints_passed = bisect_right(self._checkpoints, t)
        if self._last is None or self._last.index < FRAMES_KEPT_SINGLY:
            return True
        if t == self._bandit.horizon:
            self._frames_at_horizon += 1
        return self._checkpoints_passed > before or 0 < self._frames_at_horizon <= FRAMES_AT_THE_HORIZON

    def _frame(self, step: Step, line: int | None) -> Frame:
        bandit, last = self._bandit, self._last
        self._open_stage_if_due(step)

        fresh, self._set_since_last_frame = self._set_since_last_frame, set()
        for key in fresh:
            self._readings[key] = reading = _kept(self._readings[key], bandit.n_arms)
            if isinstance(reading, Active):
                self._active = reading.mask
        if last and bandit.t > last.t:
            fresh.add("pulls")

        arms = self._arms_on_show()
        return Frame(
            index=last.index + 1 if last else 0,
            t=bandit.t,
            batch=bandit.batches,
            stage=self._stage,
            phase=self._phase,
            key=str(step.key),
            line=line,
            say=self._sentences.of(step),
            arms=arms,
            pulls=frozen(bandit.pulls),
            readings=dict(self._readings),
            fresh=frozenset(fresh),
            dropped=tuple((self._active_before_stage & ~self._active).nonzero()[0].tolist()),
            truth=self._truth(arms),
        )

    def _open_stage_if_due(self, step: Step) -> None:
        """A stage opens with the first step, with a `Phase`, or with a batch where the open stage has had one."""
        last, announced = self._last, self._stage_is_announced
        self._stage_is_announced = False
        if last is None:
            return
        second_batch = self._bandit.batches > last.batch > self._batches_before_stage
        if last.index == 0 or announced or second_batch:
            self._stage += 1
            if self._phase is last.phase:  # the algorithm names no phases, so the step's key serves
                self._phase = Phase(str(step.key))
            self._batches_before_stage = last.batch
            self._active_before_stage = self._active

    def _arms_on_show(self) -> Floats:
        if not self._bandit.changing:
            return self._bandit.arms
        chosen = self._readings.get(Chosen.key)
        return frozen(self._bandit.problem.arms_in(chosen.round - 1 if isinstance(chosen, Chosen) else self._bandit.t))

    def _truth(self, arms: Floats) -> Truth | None:
        ledger = self._ledger
        if ledger is None:
            return None
        instance = ledger.instance
        gaps = frozen(instance.truth.gaps_of(arms)) if instance.changing else instance.gaps
        path = (*ledger.knots[self._knots_used :], ledger.now)
        self._knots_used = len(ledger.knots)
        return Truth(ledger.regret, gaps, instance.theta if instance.truth.is_linear else None, path)


def _kept(reading: Reading, n_arms: int) -> Reading:
    """A checked copy, which the algorithm's later work on its own arrays cannot reach."""

    def per_arm(values: Any, dtype: type) -> Any:
        array = frozen(values, dtype)
        if array.shape != (n_arms,):
            raise BanditscopeError(
                f"{type(reading).__name__} takes one value for each of the {n_arms} arms; got shape {array.shape}."
            )
        return array

    match reading:
        case Later():
            return reading.work_out()
        case Active():
            return Active(per_arm(reading.mask, bool), printable(reading.why))
        case PerArm() if reading.values is not None:
            return PerArm(reading.about, per_arm(reading.values, float), reading.inputs)
        case Gauge():
            if reading.direction not in (">=", "<="):
                raise BanditscopeError(f"A gauge's direction is '>=' or '<='; got {shown(reading.direction)}.")
            history = None if reading.history is None else frozen(reading.history, float).ravel()
            threshold = reading.threshold if isinstance(reading.threshold, Scalar) else float(reading.threshold)
            value, direction = float(reading.value), reading.direction
            return Gauge(reading.about, value, threshold, direction, history, reading.inputs, reading.note)
        case Scalar() if type(reading.value) is not float and not isinstance(reading.value, int):
            return replace(reading, value=float(reading.value))
        case Chosen() if not 0 <= reading.arm < n_arms or reading.round < 1:
            raise BanditscopeError(f"Chosen takes an arm from 0 to {n_arms - 1} and a round from 1.")
        case Estimate():
            return replace(reading, arms=frozen(reading.arms), theta=frozen(reading.theta), root=frozen(reading.root))
    return reading
