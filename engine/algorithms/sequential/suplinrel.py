"""SupLinRel: LinRel in layers, each with data of its own, so that a layer's rewards are independent.

A width is LinRel's, α·σ·‖x‖ + S·‖rest of x‖, and B bounds the mean rewards. In each round, start at layer s = 1:

    if all widths ≤ B/√T     pull the largest estimate + width, and store nothing
    if some width > B/2^s    pull the widest arm, and store the round in this layer alone
    otherwise                keep the arms whose estimate + width is within 2·B/2^s of the top, and go down a layer
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...common import limits
from ...common.arrays import Floats
from ...common.schema import NonNegative, parameter
from ...estimation.prior import prior_for
from ...problem.bandit import Bandit
from ...steps.estimate import upper_bounds
from ...steps.readings import Gauge
from ...steps.step import Step
from ..about import About
from ..compiled.compiler import kernel
from ..compiled.loop import Round, play_rounds
from ..compiled.ridge_kernels import RunningFit
from ..shared import known_directions, layers
from ..shared.known_directions import Spectrum, add_to_known, fill_widths, nothing_known, readings_of, spectrum_of
from ..shared.layers import Sieve, layer_of, new_sieve, sift, stacked, step_of_layer, widest_of


class State(NamedTuple):
    """All that the compiled loop carries from round to round."""

    sieve: Sieve
    layers: RunningFit
    spectra: Spectrum
    radius: float  # α·σ
    bound: float  # S


@kernel
def rate_layer(state: State, now: Round, s: int) -> RunningFit:
    fit = layer_of(state.layers, s)
    fill_widths(fit, spectrum_of(state.spectra, s), now, state.radius, state.bound, state.sieve.widths)
    return fit


@kernel
def choose(state: State, now: Round) -> int:
    return sift(state, now, rate_layer)


@kernel
def learn(state: State, now: Round, arm: int, reward: float) -> None:
    if state.sieve.move[0] == layers.EXPLORE:
        s = state.sieve.decided_in[0]
        add_to_known(layer_of(state.layers, s), spectrum_of(state.spectra, s), now, arm, reward)


@dataclass(frozen=True)
class SupLinRel:
    """The form of LinRel that its paper analyses, and the first with regret of order √(dT)."""

    about: ClassVar[About]

    alpha: NonNegative | None = parameter(None, "The radius, at unit noise. Unset: √(log(2KT²)).")

    def play(self, bandit: Bandit) -> Iterator[Step]:
        radius, prior = known_directions.radius_of(bandit, self.alpha), prior_for(bandit, None)
        depth = max(math.ceil(math.log2(bandit.horizon) / 2), 1)
        sieve = new_sieve(bandit, prior, depth, first_layer=1, stops_learning=True, keeps_by_estimate=False)
        fit, spectrum = nothing_known(bandit)
        state = State(sieve, stacked(fit, depth), stacked(spectrum, depth), radius.value, prior.norm_bound)

        def describe(before: State, arms: Floats, arm: int) -> Step:
            s = sieve.decided_in.item()
            layer = layer_of(before.layers, s), spectrum_of(before.spectra, s)
            estimate, widths, known = readings_of(bandit, *layer, arms, radius.value)
            readings = (widths, upper_bounds(estimate.means, widths), known, radius)
            return step_of_layer(bandit, sieve, estimate, widths, *readings)

        yield from play_rounds(bandit, state, choose, learn, describe)


# What the screen and the manual say about it.

SupLinRel.about = About(
    name="suplinrel",
    title="SupLinRel",
    idea="SupLinRel sifts the arms through layers of ever finer accuracy, with a LinRel estimate in each.",
    listing=layers.LISTING,
    source=f"{known_directions.SOURCE}.",
    guarantee="Regret O(√(dT)·log^1.5(KT·log T)) for rewards in [0, 1], as the AP-UCB paper reports.",
    unconfirmed=f"{known_directions.UNCONFIRMED} The layers follow one of them.",
    weakness="At ordinary horizons it loses 20 to 45 times as much as `linrel`, since each layer learns alone. "
    "It also stops learning at widths of B/√T. So where the rewards are far larger than their gaps, it can keep a "
    "worse arm, and lose a third as much as an even split.",
    departures=(
        "The paper takes any arm that is too wide; we take the widest.",
        "δ = 1/T. The thresholds are multiplied by B = S·max ‖x‖, and α by the noise.",
    ),
    regret_bound="Õ(√(dT))",
    batch_bound="T",
    takes_contexts=True,
    horizon_limit=limits.ROUNDS,
    compiled=True,
    opening=(
        Gauge(widest_of(known_directions.WIDTH), note="weighed in every round"),
        Gauge(known_directions.LEAST_EIGENVALUE, note="grows with each pull"),
    ),
)
