"""Work for the app, as generators that can run in slices on its own thread or in a child process.

Each yields the updates of `messages.py`.
"""

import time
from collections.abc import Iterator, Sequence

from ...engine.algorithms.compiled.compiler import warming_up
from ...engine.common.errors import BanditscopeError
from ...engine.inputs.scenario import AP_UCB_DEMO, Scenario, load_scenario
from ...engine.teaching.reasons import why_c_star
from .messages import Failed, LowerBoundSolved, Progress, RunFinished, RunRecorded, RunStarted, StudySoFar, Update

LOWER_BOUND = -1  # stands for c* in a list of slots


def record(scenario: Scenario, slots: Sequence[int], watched: int) -> Iterator[Update]:
    """Every frame of the watched slot, and only the curves of the others."""
    for slot in slots:
        try:
            if slot == LOWER_BOUND:
                yield LowerBoundSolved(scenario.instance.c_star, why_c_star(scenario.instance))
                continue
            play = scenario.play(slot)
            if slot == watched:
                yield RunStarted(play.run((), scenario.labels[slot]))
            for frame in play.frames_or_ticks() if slot == watched else play.ticks():
                yield frame or Progress(play.bandit.t / scenario.horizon)
            yield RunFinished(slot, play.ledger.curve)
        except BanditscopeError as error:
            yield Failed(slot, str(error))


def warm_up() -> Iterator[Update]:
    """Load what the other paper's demo needs, or compile it, before anyone asks for it."""
    with warming_up():
        load_scenario(AP_UCB_DEMO).changed(horizon=100).play(0).finish()
    yield from ()


def record_whole(scenario: Scenario, slots: Sequence[int]) -> Iterator[Update]:
    """Each run with all its frames, once it is over."""
    for slot in slots:
        try:
            play, frames = scenario.play(slot), []
            for frame in play.frames_or_ticks():
                if frame:
                    frames.append(frame)
                yield Progress(play.bandit.t / scenario.horizon)
            yield RunRecorded(slot, play.run(frames, scenario.labels[slot]))
        except BanditscopeError as error:
            yield Failed(slot, str(error))


def compare(scenario: Scenario, runs: int) -> Iterator[Update]:
    """The summaries so far, a few times a second."""
    from ...engine.studies.study import Study
    from ...engine.studies.workers import Workers

    study, shown = Study([scenario], runs, Workers(1)), time.monotonic()
    for share in study.work(in_turns=True):
        if share == 1 or time.monotonic() > shown + 0.3:
            yield StudySoFar(study.summaries())
            shown = time.monotonic()


def is_light(scenario: Scenario, slot: int) -> bool:
    """Whether each step takes a few milliseconds at most, with nothing to compile and no user's code."""
    instance = scenario.instance
    if instance.changing:
        return slot == LOWER_BOUND and not (instance.has_known_sets and instance.stacked_sets.features.size > 1500)
    if instance.n_arms > 100 or instance.n_arms * instance.dimension > 1500:
        return False
    if slot == LOWER_BOUND or scenario.algorithms[slot].is_file:
        return slot == LOWER_BOUND
    about = scenario.algorithms[slot].build()[1]
    return not (about.compiled or about.cost_follows_rounds)
