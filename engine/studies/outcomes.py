"""What is kept of each run in a study."""

import contextlib
import math
import sys
import time
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.about import About, Algorithm
from ..common.arrays import Floats
from ..inputs.scenario import Scenario
from ..problem.ledger import Ledger, sample_times
from ..runs.play import Simulation

# On Windows, CPU time goes in ticks of 16 ms, which is longer than many runs.
_clock = time.perf_counter if sys.platform == "win32" else time.process_time
_compiled: set[tuple[str, bool]] = set()


class Outcomes(NamedTuple):
    """A row a run. The curves are sampled at about a hundred rounds, so their size does not depend on T."""

    regret: Floats
    batches: Floats
    seconds: Floats
    wrong_arm: Floats  # 1 if the most-pulled arm is not a best one; NaN with changing contexts
    wrong_choice: Floats  # likewise for the final choice
    c_star: Floats  # NaN unless each seed has its own. It is worked out for a scenario's first algorithm only.
    phases: Floats
    happened: Floats  # a column for each of the algorithm's `rates`
    regret_curves: Floats
    batch_curves: Floats


def play_seeds(scenario: Scenario, slot: int, seeds: range, with_c_star: bool = True) -> Outcomes:
    # What a user's algorithm prints must not land among the results.
    with contextlib.redirect_stdout(sys.stderr) if scenario.algorithms[slot].is_file else contextlib.nullcontext():
        algorithm, about = scenario.algorithms[slot].build()
        changing = scenario.instance.changing
        loop = about.name, changing
        if about.compiles_on(changing) and loop not in _compiled:
            Simulation(algorithm, about, scenario.instance, min(scenario.horizon, 3), 0).finish()  # not to be timed
            _compiled.add(loop)
        times = np.array(sample_times(scenario.horizon), float)
        rows = [_play(algorithm, about, scenario, seed, times, with_c_star and slot == 0) for seed in seeds]
    return Outcomes(*map(np.array, zip(*rows, strict=True)))


def mistakes_of(ledger: Ledger, final_choice: int | None) -> tuple[float, float]:
    """Whether the most-pulled arm is not a best one, and whether the final choice is not."""
    if final_choice is None:
        return math.nan, math.nan
    return float(ledger.instance.gaps[ledger.pulls.argmax()] > 0), float(ledger.instance.gaps[final_choice] > 0)


def _play(
    algorithm: Algorithm, about: About, scenario: Scenario, seed: int, times: Floats, with_c_star: bool
) -> tuple[Any, ...]:
    """One row of `Outcomes`."""
    instance = scenario.made.source.at(seed)
    started = _clock()
    play = Simulation(algorithm, about, instance, scenario.horizon, seed)
    ledger = play.finish()
    wrong_arm, wrong_choice = mistakes_of(ledger, play.final_choice)
    curve = ledger.curve.sampled(times)
    curves = curve.regret.astype(np.float32), curve.batches.astype(np.float32)
    seconds = _clock() - started
    c_star = instance.c_star if with_c_star and scenario.made.is_redrawn else None
    own = list(play.phases.values()), list(play.happened.values())
    return (
        ledger.regret,
        ledger.batches,
        seconds,
        wrong_arm,
        wrong_choice,
        math.nan if c_star is None else c_star,
        *own,
        *curves,
    )
