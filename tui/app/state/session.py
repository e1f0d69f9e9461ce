"""A cursor over a run whose frames may still be arriving, and the work that makes them."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from textual.message_pump import MessagePump

from ....engine.algorithms.about import About
from ....engine.common.errors import BanditscopeError
from ....engine.inputs.scenario import Scenario
from ....engine.problem.ledger import Curve
from ....engine.runs.frames import Frame
from ....engine.runs.play import unplayed_run
from ....engine.runs.run import Run
from ....engine.teaching.lessons.pages import Staged
from ...background import jobs
from ...background.feeds import ChildFeed, SlicedFeed
from ...background.messages import Failed, LowerBoundSolved, Progress, RunFinished, RunStarted, Update
from ...render.captions import Heading
from ...render.look import Look
from ...render.panels.timeline import Status
from ...render.view import View
from . import moves
from .cursor import Cursor

FLICKER_SECONDS = 0.25  # a new run may keep the old picture this long, rather than flash its first frame


@dataclass(frozen=True, eq=False, kw_only=True)
class ScenarioView(View):
    """A view, with the scenario that its run came from. Keys need that; panels do not."""

    scenario: Scenario


class Session(Cursor[ScenarioView]):
    """Holds the view, starts the work that a scenario needs, and moves the cursor as soon as its frame is there."""

    def __init__(
        self,
        host: MessagePump,
        scenario: Scenario,
        look: Look,
        changed: Callable[[], None],
        failed: Callable[[str], None],
    ) -> None:
        view = ScenarioView(Heading.of(scenario), 0, _first_frame_only(scenario, 0), look=look, scenario=scenario)
        super().__init__(view, changed)
        self._failed = failed
        self._light = SlicedFeed(host, self._receive)
        self._heavy = ChildFeed(host, self._receive)
        self._users = ChildFeed(host, self._receive, disposable=True)
        self._moves: deque[moves.Move] = deque()  # those that wait for their frame
        self._waiting: list[int] = []  # the slots that are still being computed
        self._fallback: ScenarioView | None = None  # to go back to if a new run fails at once
        self._started = 0.0
        self._share = 0.0
        self._arriving = False  # whether a new run's first move has yet to be made

    @property
    def complete(self) -> bool:
        return self.view.slot not in self._waiting

    @property
    def at_end(self) -> bool:
        return self.complete and self.view.at_last_frame

    @property
    def settled(self) -> bool:
        return not self._waiting

    @property
    def worth_showing(self) -> bool:
        return not (self._moves and self._arriving) or time.monotonic() > self._started + FLICKER_SECONDS

    @property
    def status(self) -> Status | None:
        seconds, scenario = time.monotonic() - self._started, self.view.scenario
        if self.settled or seconds < FLICKER_SECONDS:
            return None
        slot = self._waiting[0]
        if slot == jobs.LOWER_BOUND:
            return Status("c*", 0.0, seconds, False)
        share = self.view.run.frames[-1].t / scenario.horizon if slot == self.view.slot else self._share
        choice = scenario.algorithms[slot]
        compiled = not choice.is_file and choice.build()[1].compiles_on(scenario.instance.changing)
        return Status(scenario.labels[slot], share, seconds, compiled and not share)

    def open(
        self, scenario: Scenario, slot: int = 0, move: moves.Move = moves.start, ghost: Curve | None = None
    ) -> None:
        """Raises, and keeps the run on screen, if the scenario's algorithms do not suit it."""
        old = self.view
        scenario.check(run_files=False)
        heading, run = Heading.of(scenario), _first_frame_only(scenario, slot)
        fresh = replace(old, scenario=scenario, heading=heading, slot=slot, run=run, index=0, ghost=ghost)
        # Curves outlive a change of focus, except those of files, which may have been edited.
        kept = {s: c for s, c in old.curves.items() if scenario is old.scenario and not scenario.algorithms[s].is_file}
        self._fallback = old if len(old.run.frames) > 1 else None
        self._view = replace(fresh, curves=kept, c_star=None, why_c_star=None)
        others = [other for other in range(len(scenario.algorithms)) if other != slot and other not in kept]
        self._waiting = [slot, jobs.LOWER_BOUND, *others]
        self._moves = deque([move])
        self._started = time.monotonic()
        self._share = 0.0
        self._arriving = True

        shares: dict[SlicedFeed | ChildFeed, list[int]] = {self._users: [], self._heavy: [], self._light: []}
        for waiting in self._waiting:
            is_file = waiting != jobs.LOWER_BOUND and scenario.algorithms[waiting].is_file
            feed = self._users if is_file else self._light if jobs.is_light(scenario, waiting) else self._heavy
            shares[feed].append(waiting)
        for feed, slots in shares.items():
            feed.stop()
            if slots:
                feed.start(partial(jobs.record, scenario, slots, slot))
        self._settle()

    def warm_up(self) -> None:
        self._heavy.start(jobs.warm_up)

    def adopt(self, scenario: Scenario, staged: Staged, **changes: Any) -> None:
        """Show a run that was made elsewhere, for a lesson's page."""
        self._drop_work()
        self._moves.clear()
        run = {"slot": 0, "run": staged.run, "index": staged.frame, "curves": staged.curves, "ghost": None}
        bound = {"c_star": staged.c_star, "why_c_star": staged.why_c_star}
        self.update(scenario=scenario, heading=Heading.of(scenario), **run, **bound, **changes)

    def move(self, move: moves.Move, at_once: bool = False) -> None:
        """Moves wait their turn, so none is lost while frames arrive. One made `at_once` drops those waiting."""
        if at_once:
            self._moves.clear()
        self._moves.append(move)
        self._settle()

    def stop(self) -> None:
        """Keep the frames so far, and compute no more."""
        self._drop_work()
        self._settle()

    def _drop_work(self) -> None:
        for feed in (self._light, self._heavy, self._users):
            feed.stop()
        self._waiting = []

    def close(self) -> None:
        for feed in (self._light, self._heavy, self._users):
            feed.close()

    def _receive(self, updates: list[Update]) -> None:
        view = self.view
        frames = []
        failures = []
        for update in updates:
            match update:
                case Frame():
                    frames.append(update)
                case Progress(share):
                    self._share = share
                case RunStarted(run):
                    view = replace(view, run=replace(run, frames=view.run.frames))
                case RunFinished(slot, curve):
                    view = replace(view, curves={**view.curves, slot: curve})
                    self._stop_waiting_for(slot)
                case LowerBoundSolved(c_star, why):
                    view = replace(view, c_star=c_star, why_c_star=why)
                    self._stop_waiting_for(jobs.LOWER_BOUND)
                case Failed():
                    failures.append(update)
        if frames:
            view = replace(view, run=replace(view.run, frames=(*view.run.frames[: frames[0].index], *frames)))
        self._view = view
        for failure in failures:
            self._fail(failure)
        self._settle()

    def _stop_waiting_for(self, slot: int | None) -> None:
        self._waiting = [other for other in self._waiting if other != slot]
        self._share = 0.0

    def _fail(self, failure: Failed) -> None:
        watched = failure.slot in (None, self.view.slot) and not self.complete
        self._stop_waiting_for(failure.slot)
        nothing_to_show = watched and len(self.view.run.frames) == 1
        if nothing_to_show:
            self._moves.clear()
        if failure.slot is None or (nothing_to_show and self._fallback):
            self.stop()
        if nothing_to_show and self._fallback:
            shown = self.view
            self._view = replace(
                self._fallback, look=shown.look, show_truth=shown.show_truth, log_time=shown.log_time, focus=shown.focus
            )
        self._failed(failure.message)

    def _settle(self) -> None:
        view = self.view
        index = view.index
        while self._moves:
            try:
                target = self._moves[0](view.run, index, self.complete)
            except BanditscopeError as error:
                target = index
                self._failed(str(error))
            if target is None:
                break
            index, self._arriving = target, False
            self._moves.popleft()
        if index != view.index:
            self._view = replace(view, index=index)
        self._changed()


def _first_frame_only(scenario: Scenario, slot: int) -> Run:
    """What can be shown before anything is computed, and without loading a user's file."""
    choice, label = scenario.algorithms[slot], scenario.labels[slot]
    about = About(label, label, "", {}) if choice.is_file else choice.build()[1]
    return unplayed_run(about, label, scenario.instance, scenario.horizon, scenario.seed)
