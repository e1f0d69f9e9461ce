"""The one value that every panel is drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, NamedTuple

from ...engine.problem.ledger import Curve
from ...engine.runs.frames import Frame, Truth
from ...engine.runs.run import Run
from ...engine.teaching.reasons import WhyWeights
from .captions import Heading
from .look import Look

if TYPE_CHECKING:
    from ...engine.experiments.state import State
    from ...engine.teaching.lessons.lesson import LessonStep
    from ...engine.teaching.lessons.pages import LessonPage


class Focus(NamedTuple):
    """What a lesson points at, and what it leaves out."""

    panel: str = ""
    number: str = ""  # by the key that a click on it gives
    only_panels: tuple[str, ...] = ()
    only_columns: tuple[str, ...] = ()
    shows_c_star: bool = True

    @classmethod
    def of(cls, step: LessonStep, page: LessonPage) -> Focus:
        return cls(step.panel, page.lit_number, tuple(step.show), tuple(step.columns), step.c_star)


@dataclass(frozen=True, eq=False)
class View:
    """A run, a cursor in it, and how to show it."""

    heading: Heading
    slot: int  # which of the heading's algorithms is being stepped through
    run: Run
    index: int = 0
    curves: Mapping[int, Curve] = field(default_factory=dict)  # of the other algorithms, by slot
    c_star: float | None = None
    why_c_star: WhyWeights | None = None
    ghost: Curve | None = None  # from before the last what-if
    look: Look = field(default_factory=Look)
    show_truth: bool = True
    log_time: bool = False
    focus: Focus = field(default_factory=Focus)
    is_experiment: bool = False
    has_letter_keys: bool = True  # an exported page has only the arrows

    @classmethod
    def of_experiment(cls, state: State) -> View:
        """At its first frame."""
        from ...engine.experiments.story import run_of  # only an experiment should wait for this

        return cls(Heading.of_experiment(state.journal), 0, run_of(state), is_experiment=True)

    @property
    def frame(self) -> Frame:
        return self.run.frames[self.index]

    @property
    def past(self) -> tuple[Frame, ...]:
        """Panels read frames through this, so that nothing past the cursor can show."""
        return self.run.frames[: self.index + 1]

    @property
    def at_last_frame(self) -> bool:
        return self.index == len(self.run.frames) - 1

    @property
    def names(self) -> tuple[str, ...]:
        return self.run.problem.names

    @property
    def truth(self) -> Truth | None:
        """What only the simulator knows, unless it is hidden or there is no simulator."""
        return self.frame.truth if self.show_truth else None

    def looks_like(self, other: View) -> bool:
        """Frames that arrive past the cursor change nothing, except the first of them."""
        same_place = self.frame is other.frame and self.at_last_frame == other.at_last_frame
        others = (one.name for one in fields(self) if one.name not in ("run", "index"))
        return same_place and all(getattr(self, name) is getattr(other, name) for name in others)
