"""Algorithm + problem + source of rewards → steps. Watched, they become frames; in bulk, only the books are read."""

import contextlib
from collections.abc import Generator, Iterable, Iterator, Mapping

from ..algorithms.about import About, Algorithm
from ..algorithms.isolation import global_randomness
from ..algorithms.user_file import as_configured, current_line, faults_of, steps_of
from ..common import limits
from ..common.errors import BanditscopeError, shown
from ..common.formatting import counted
from ..common.schema import parameters_of
from ..problem.bandit import Bandit, RewardSource
from ..problem.instance import Instance
from ..problem.ledger import Ledger
from ..problem.problem import NamedArms, Problem
from ..problem.simulator import Simulator
from ..steps.readings import Chosen, Phase
from ..steps.step import Reading, Step, checked
from .frames import Frame, leader_in
from .recorder import Recorder
from .run import Run, phase_counts


class Play:
    """One run, not yet made. It can be played once, watched or not, with rewards from any source."""

    def __init__(self, algorithm: Algorithm, about: About, problem: Problem, source: RewardSource, seed: int) -> None:
        check_suits(about, problem, problem.horizon)
        self.algorithm = algorithm
        self.about = about
        self.seed = seed
        self.bandit = Bandit(problem, source, seed, about.name, keeps_rounds=about.is_users)
        self.phases: dict[str, int] = {}  # this and the next two are set once `ticks` has ended
        self.happened = dict.fromkeys(about.rates, False)
        self.final_choice: int | None = None
        self._ledger = source.ledger if isinstance(source, Simulator) else None
        self._source_line: int | None = None

    def frames(self) -> Iterator[Frame]:
        return (frame for frame in self.frames_or_ticks() if frame)

    def frames_or_ticks(self) -> Iterator[Frame | None]:
        """None for each step that is not kept, so that a caller can report progress or give up."""
        recorder = Recorder(self.bandit, self._ledger)
        lines = {key: line for line, key in enumerate(self.about.listing)}
        with faults_of(self.about.file, lambda: self._source_line), contextlib.closing(self._steps()) as steps:
            yield recorder.record(_opening_step(self.about, self.bandit), None)
            for step in steps:
                yield recorder.record(step, lines.get(step.key, lines.get(str(self._source_line))))
            if not recorder.up_to_date:
                yield recorder.record(Step("end", "All {T:round} are played.", T=self.bandit.t), None)

    def ticks(self) -> Iterator[None]:
        """Play with nobody watching, and yield after each step."""
        self.bandit.watched = False
        readings: dict[str, Reading] = {}
        with faults_of(self.about.file, lambda: self._source_line), contextlib.closing(self._steps()) as steps:
            for step in steps:
                for reading in step.readings:
                    readings[reading.key] = reading
                for name in self.happened:
                    self.happened[name] |= bool(step.values.get(name))
                yield
            self.phases = phase_counts(self.about, readings.values())
            if not self.bandit.changing:
                self.final_choice = _final_choice(self.bandit, readings)

    def run(self, frames: Iterable[Frame], label: str = "") -> Run:
        """A `Run` of some or all of this play's frames."""
        configured = as_configured(self.algorithm)
        settings = {key: getattr(configured, one.attribute) for key, one in parameters_of(type(configured)).items()}
        plain = {key: value for key, value in settings.items() if isinstance(value, str | float | int | None)}
        return Run(self.about, label or self.about.title, self.bandit.problem, self.seed, tuple(frames), plain)

    def _steps(self) -> Generator[Step]:
        bandit = self.bandit
        idle_steps, t_before = 0, 0
        with contextlib.ExitStack() as clean_up:
            if self.about.is_users:
                clean_up.enter_context(global_randomness(self.seed))
            steps = steps_of(self.algorithm, bandit)
            if isinstance(steps, Generator):
                clean_up.callback(steps.close)
            for step in steps:
                if self.about.is_users:
                    self._source_line = current_line(steps, self.about.file)
                if not isinstance(step, Step):
                    raise BanditscopeError(f"play must yield Step(key, sentence, ...); got {shown(step)}.")
                if self.about.is_users:
                    for reading in step.readings:
                        checked(reading)
                if bandit.t > t_before:
                    idle_steps, t_before = 0, bandit.t
                else:
                    idle_steps += 1
                    limits.IDLE_STEPS.check(idle_steps)
                yield step
        if bandit.remaining:
            raise BanditscopeError(
                f"play stopped after {bandit.t:,} of {bandit.horizon:,} rounds. Pull until bandit.remaining is 0."
            )


class Simulation(Play):
    """A play whose rewards are simulated, so that its `ledger` knows the regret."""

    def __init__(self, algorithm: Algorithm, about: About, instance: Instance, horizon: int, seed: int) -> None:
        simulator = Simulator(instance, horizon, seed, about.name)
        super().__init__(algorithm, about, instance.problem(horizon), simulator, seed)
        self.ledger = simulator.ledger

    def finish(self) -> Ledger:
        for _ in self.ticks():
            pass
        return self.ledger


def check_suits(about: About, arms: NamedArms, horizon: int) -> None:
    if need := about.needs_beyond(arms):
        raise BanditscopeError(f"{about.name} needs {need}, and here the arms change every round.")
    about.arms_limit.check(arms.n_arms, about.name)
    about.horizon_limit.check(horizon, about.name)
    if arms.changing:
        limits.CONTEXT_ROUNDS.check(horizon)
    if horizon > arms.contexts.rounds:
        raise BanditscopeError(f"The horizon is {horizon:,}, but the contexts cover {arms.contexts.rounds:,} rounds.")


def _final_choice(bandit: Bandit, readings: Mapping[str, Reading]) -> int:
    """The arm that the run committed to; else its last leader; else the arm that it pulled most."""
    picks_for_one_phase = Chosen.key in readings  # an optimist's last phase is no commitment
    if bandit.last_repeated_arm is not None and not picks_for_one_phase:
        return bandit.last_repeated_arm
    leader = leader_in(readings)
    return int(bandit.pulls.argmax()) if leader is None else leader


def unplayed_run(about: About, label: str, instance: Instance, horizon: int, seed: int) -> Run:
    """A run with only its opening frame, which can be shown before any algorithm is loaded."""
    simulator = Simulator(instance, horizon, seed, about.name)
    bandit = Bandit(instance.problem(horizon), simulator, seed, about.name)
    frame = Recorder(bandit, simulator.ledger).record(_opening_step(about, bandit), None)
    assert frame
    return Run(about, label, bandit.problem, seed, (frame,))


def _opening_step(about: About, bandit: Bandit) -> Step:
    size = f"{counted(bandit.n_arms, 'arm')}, {counted(bandit.horizon, 'round')}, nothing pulled yet."
    ahead = " It must see the coming contexts." if about.reads_ahead and bandit.changing else ""
    doubt = " Its rule is unconfirmed: see the help." if about.unconfirmed else ""
    return Step("start", f"{size} {about.idea}{ahead}{doubt}".strip(), Phase("start", is_batch=False), *about.opening)
