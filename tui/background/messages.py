"""All that passes between the app and a job, whether the job runs on the app's thread or in another process."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...engine.problem.ledger import Curve
from ...engine.runs.frames import Frame
from ...engine.runs.run import Run
from ...engine.studies.summary import Summary
from ...engine.teaching.lessons.pages import LessonPage
from ...engine.teaching.reasons import WhyWeights


class Progress(NamedTuple):
    """Of the run being computed. Jobs send it often, so that they can be paused or dropped."""

    share: float


class RunStarted(NamedTuple):
    """The watched run, with no frames yet. Its frames follow."""

    run: Run


class RunFinished(NamedTuple):
    """One algorithm has reached the horizon."""

    slot: int
    curve: Curve


class RunRecorded(NamedTuple):
    """One algorithm's whole run, at once."""

    slot: int
    run: Run


class LowerBoundSolved(NamedTuple):
    """c*, or None where there is none."""

    c_star: float | None
    why: WhyWeights | None


class StudySoFar(NamedTuple):
    """The summaries of the runs that are done."""

    summaries: list[Summary]


class Failed(NamedTuple):
    """With a message that is fit to show."""

    slot: int | None  # None if the whole job has failed
    message: str


type Update = (
    Progress | RunStarted | Frame | RunFinished | RunRecorded | LowerBoundSolved | StudySoFar | LessonPage | Failed
)
type Job = Callable[[], Iterator[Update]]


class Request(NamedTuple):
    """To a child process: drop what you are doing, and do this job, if there is one."""

    ticket: int
    job: Job | None


class Reply(NamedTuple):
    """From a child process."""

    ticket: int  # of the request; a late reply to an earlier one is dropped
    updates: list[Update]
    finished: bool = False
