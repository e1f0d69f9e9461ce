"""What choosing arms by their own rewards does to an estimate.

Each seed gives two least-squares fits with the very same pulls. One has the rewards that the algorithm saw while it
chose. The other has fresh rewards, as if those pulls were an independent phase. Each fit's error is

    z = ⟨x, θ̂ − θ⟩ / (σ·‖x‖),    with the norm under H⁻¹, for x the average of the pulled arms.

For an independent phase z is exactly standard normal, in any dimension.
"""

from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..common.errors import BanditscopeError
from ..estimation.least_squares import least_squares_on
from ..inputs.scenario import Scenario
from ..problem.simulator import Simulator


class Errors(NamedTuple):
    """z for each seed."""

    independent: Floats
    adaptive: Floats


def errors_of(scenario: Scenario, runs: int) -> Errors:
    """For the scenario's first algorithm, which needs fixed arms."""
    rows = [_errors_in(scenario.changed(seed=scenario.seed + run)) for run in range(runs)]
    return Errors(*np.array(rows).T)


def _errors_in(scenario: Scenario) -> list[float]:
    instance, play = scenario.instance, scenario.play(0)
    arms = instance.arm_set
    play.finish()
    pulls = play.bandit.pulls
    fresh_rewards = Simulator(instance, scenario.horizon, scenario.seed, "an independent phase").pay_batch(pulls)

    x, true_mean = arms.features[pulls > 0].mean(axis=0), instance.means[pulls > 0].mean()
    fits = [least_squares_on(arms, pulls, sums, instance.noise) for sums in (fresh_rewards, play.bandit.sums)]
    standard_error = instance.noise * float(np.linalg.norm(x @ fits[0].root))
    if not standard_error:
        raise BanditscopeError("The average arm's estimate has no error here: there is no noise, or that arm is 0.")
    return [float(x @ fit.theta - true_mean) / standard_error for fit in fits]
