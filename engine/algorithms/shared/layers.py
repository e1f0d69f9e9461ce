"""The loop through layers that SupLinUCB, SupLinRel and VCL-SupLinUCB share.

Each layer has a fit of its own, and accepts half the width of the one above. A round is stored only in the layer
that chose it, and that choice uses none of the layer's own rewards. So within a layer the rewards are independent.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, Mask
from ...estimation.prior import Prior
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.quantity import Quantity
from ...steps.readings import Active, PerArm, Scalar
from ...steps.step import Reading, Step
from ..compiled.compiler import kernel
from ..compiled.loop import Round
from ..compiled.ridge_kernels import RunningFit
from ..compiled.vectors import best_of

EXPLOIT, EXPLORE, LAST_LAYER = range(3)


class Sieve(NamedTuple):
    """An algorithm's rules for going down, and what happened in this round."""

    depth: int
    first_layer: int  # the number of the top one. Layer s accepts the width B/2^s.
    bound: float  # B
    final_width: float  # with all widths within this, stop learning. Negative: go on to the last layer.
    keeps_by_estimate: bool  # and not by estimate + width
    candidates: Mask
    widths: Floats
    decided_in: Ints  # the layer, counted from 0
    move: Ints


def new_sieve(
    bandit: Bandit, prior: Prior, depth: int, *, first_layer: int, stops_learning: bool, keeps_by_estimate: bool
) -> Sieve:
    bound = prior.largest_mean or bandit.noise
    return Sieve(
        depth=depth,
        first_layer=first_layer,
        bound=bound,
        final_width=bound / math.sqrt(bandit.horizon) if stops_learning else -1.0,
        keeps_by_estimate=keeps_by_estimate,
        candidates=np.ones(bandit.n_arms, bool),
        widths=np.zeros(bandit.n_arms),
        decided_in=np.array([0]),
        move=np.array([EXPLORE]),
    )


def stacked[Layer: tuple[Any, ...]](layer: Layer, depth: int) -> Layer:
    """So many copies of a tuple of arrays, as one tuple whose arrays have a first axis for the layer."""
    return type(layer)(*(np.stack([array] * depth) for array in layer))


@kernel
def layer_of(layers: RunningFit, s: int) -> RunningFit:
    theta, factor, log_growth, means, variances, scores, whitened, direction = layers
    return RunningFit(theta[s], factor[s], log_growth[s], means[s], variances[s], scores[s], whitened[s], direction[s])


@kernel
def sift(state: Any, now: Round, rate_layer: Callable[[Any, Round, int], RunningFit]) -> int:
    """This round's arm. `rate_layer` fills in the sieve's widths for one layer, and returns that layer's fit."""
    sieve = state.sieve
    candidates, widths = sieve.candidates, sieve.widths
    # A layer that passes a round on learns nothing. So with fixed arms it would pass on the same candidates for ever.
    start = 0 if now.changing else sieve.decided_in[0]
    if start == 0:
        for arm in range(len(candidates)):
            candidates[arm] = True
    accepted = sieve.bound / (1 << (sieve.first_layer + start))

    for s in range(start, sieve.depth):
        fit = rate_layer(state, now, s)
        widest = 0.0
        for arm in range(len(candidates)):
            fit.scores[arm] = fit.means[arm] + widths[arm] if candidates[arm] else -math.inf
            if candidates[arm]:
                widest = max(widest, widths[arm])
        sieve.decided_in[0] = s

        if widest <= sieve.final_width:
            sieve.move[0] = EXPLOIT
            return best_of(fit.scores, now.luck)
        if sieve.final_width < 0 and s == sieve.depth - 1:
            sieve.move[0] = LAST_LAYER
            return best_of(fit.scores, now.luck)
        if widest > accepted:
            sieve.move[0] = EXPLORE
            for arm in range(len(candidates)):
                fit.scores[arm] = widths[arm] if candidates[arm] else -1.0
            return best_of(fit.scores, now.luck)

        ranking = fit.means if sieve.keeps_by_estimate else fit.scores
        top = -math.inf
        for arm in range(len(candidates)):
            if candidates[arm]:
                top = max(top, ranking[arm])
        for arm in range(len(candidates)):
            candidates[arm] &= ranking[arm] >= top - 2 * accepted
        accepted /= 2
    return 0  # not reached: the last layer decides, or accepts less than the final width


def step_of_layer(bandit: Bandit, sieve: Sieve, estimate: Estimate, widths: PerArm, *readings: Reading) -> Step:
    """The step of a round, from the estimate and the widths of the layer that decided it."""
    layer, move = sieve.decided_in.item() + sieve.first_layer, sieve.move.item()
    if move == EXPLOIT:
        limit = Scalar(FINAL_WIDTH, sieve.final_width, {"bound": sieve.bound, "T": bandit.horizon})
    else:
        limit = Scalar(LAYER_WIDTH, sieve.bound / 2**layer, {"bound": sieve.bound, "layer": layer})
    test, _ = widths.largest(widest_of(widths.quantity), limit, among=sieve.candidates)
    deepest = Scalar(LAST, sieve.first_layer + sieve.depth - 1) if sieve.final_width < 0 else None
    key, say = MOVES[move]
    active = Active(sieve.candidates, "sifted in this round")
    return Step(
        key, say, estimate, test, active, *readings, Scalar(LAYER, layer, limit=deepest), layer=layer, test=test
    )


def widest_of(width: Quantity) -> Quantity:
    return replace(width, key="widest", title="largest width in the layer", verdicts=("narrow", "explore"))


MOVES = {
    EXPLOIT: ("exploit", "in layer {layer} all widths are tiny, {test}. {arm:arm} is pulled, and nothing is stored."),
    EXPLORE: ("explore", "in layer {layer}, {arm:arm} is too wide, {test}. It is pulled, and that layer alone learns."),
    LAST_LAYER: ("exploit", "{arm:arm} has the top upper bound in layer {layer}, the last. That layer alone learns."),
}
SOURCE = f"{quantities.CHU_PAPER}, Algorithm 3"
LAYER_WIDTH = Quantity(
    "layer-width",
    "B·2^−s",
    "width that a layer accepts",
    "Each layer halves it.",
    "{bound} / 2^{layer}",
    SOURCE,
    inputs={
        "bound": ("B", "◆ S times the length of the longest arm: no mean reward is larger"),
        "layer": ("s", "the layer that decided"),
    },
)
FINAL_WIDTH = Quantity(
    "final-width",
    "B/√T",
    "width that ends learning",
    "Errors this small cost √T in all.",
    "{bound} / √({T})",
    SOURCE,
    inputs={"bound": ("B", "◆ S times the length of the longest arm: no mean reward is larger")},
)
LAYER = Quantity("layer", "layer s", "layer", "How many times the widths were halved before this choice.", "", SOURCE)
LAST = Quantity(
    "last-layer", "layers", "last layer", "Below it, an error would cost less than √(dT) in all.", "", SOURCE
)
LISTING = {
    "enter": "start at layer s = 1, with all arms",
    "exploit": "all widths ≤ 1/√T: pull the top bound",
    "descend": "all ≤ 2^−s: drop the worse, go down",
    "explore": "else pull the widest; only s learns",
}
