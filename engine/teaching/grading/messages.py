"""What passes between the grader and a student's process.

The grader's messages are pickled. A student's are lines of JSON, which can hold nothing but these few shapes.
"""

from typing import NamedTuple

import msgspec

from ...problem.problem import Problem


class NewRun(NamedTuple):
    """From the grader. Its seed is for the student's own randomness, and does not give the instance's away."""

    problem: Problem
    standard_norm_bound: float
    seed: int


class Ready(msgspec.Struct, tag=True):
    """Python has started, and the student's file is next to be loaded."""


class PullBatch(msgspec.Struct, tag=True):
    counts: list[int]


class PullArm(msgspec.Struct, tag=True):
    arm: int
    times: int


class PullSequence(msgspec.Struct, tag=True):
    arms: list[int]


class RunOver(msgspec.Struct, tag=True):
    """`choice` is the run's final choice. Where the run committed to an arm, the grader goes by that."""

    choice: int | None


class Fault(msgspec.Struct, tag=True):
    message: str


FromStudent = Ready | PullBatch | PullArm | PullSequence | RunOver | Fault
