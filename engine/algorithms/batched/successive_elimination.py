"""BaSE: batched successive elimination, which ignores the features. The M batches end on a grid fixed in advance.

Split each batch evenly over the active arms. With n pulls each, drop an arm whose average trails the best by

    more than σ·√(γ·log(T·K) / n).

The last batch plays the leader.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from ...common.arrays import lowest
from ...common.rounding import apportion, round_down
from ...common.schema import BatchCount, NonNegative, parameter
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.readings import Active, Gauge, PerArm, Phase, Scalar
from ...steps.step import Step
from ..about import About
from ..shared import elimination


@dataclass(frozen=True)
class SuccessiveElimination:
    """The batched algorithm for arms that share nothing."""

    about: ClassVar[About]

    batches: BatchCount = parameter(3, "M, the number of batches.")
    grid: Literal["minimax", "geometric", "arithmetic"] = parameter("minimax", "Where the batches end.")
    gamma: NonNegative = parameter(1.0, "The margin is √(γ·log(TK)/n) noise units after n pulls each.")

    def play(self, bandit: Bandit) -> Iterator[Step]:
        active = np.ones(bandit.n_arms, bool)
        means = np.zeros(bandit.n_arms)
        for batch in range(1, self.batches):
            size = self._end(batch, bandit.horizon) - bandit.t
            if size <= 0 or np.count_nonzero(active) == 1:
                continue
            say = "The grid ends this batch at round {end}, so {size:pull} are split evenly over {active:arms}."
            yield Step("split", say, Phase("eliminate"), Active(active), end=bandit.t + size, size=size, active=active)
            yield from elimination.pull(bandit, apportion(size, active.astype(np.int64), bandit.rng))

            means, averages = elimination.averages(bandit)
            if n := lowest(bandit.pulls[active]):
                inputs = {"noise": bandit.noise, "gamma": self.gamma, "T": bandit.horizon, "K": bandit.n_arms, "n": n}
                margin = bandit.noise * math.sqrt(self.gamma * math.log(bandit.horizon * bandit.n_arms) / n)
                active = yield from elimination.eliminate(means, active, Scalar(MARGIN, margin, inputs), averages)
        yield from elimination.commit_to_the_best(bandit, means, active)

    def _end(self, batch: int, horizon: int) -> int:
        if self.grid == "arithmetic":
            return batch * horizon // self.batches
        if self.grid == "geometric":
            return round_down(horizon ** (batch / self.batches))
        return min(round_down(horizon ** ((2 - 2.0 ** (1 - batch)) / (2 - 2.0 ** (1 - self.batches)))), horizon)


# What the screen and the manual say about it.

SOURCE = "Batched Multi-armed Bandits Problem (Gao, Han, Ren and Zhou, 2019)"
MARGIN = replace(
    quantities.MARGIN,
    symbol="margin",
    formula="{noise}·√({gamma}·log({T}·{K}) / {n})",
    source=SOURCE,
    inputs={"gamma": ("γ", "the algorithm's parameter gamma")},
)

SuccessiveElimination.about = About(
    name="base",
    title="BaSE",
    idea="BaSE ignores the features: it must pull every arm to learn about it, on a grid of batches fixed in advance.",
    listing={
        "split": "split the batch evenly over survivors",
        "pull": "pull the batch",
        "eliminate": "drop arms whose average trails too far",
        "commit": "last batch: play the leader",
    },
    source=f"{SOURCE}, as its authors' code runs it, but for the last batch.",
    guarantee="Regret Õ(√K·T^(1/(2 − 2^(1−M)))) with M batches on the `minimax` grid (unconfirmed). K takes the "
    "place of d, which is the price of ignoring the features.",
    departures=(
        "Our last batch plays the leader. The authors' code splits it over the survivors.",
        "γ defaults to 1, as in the authors' code. A batch that the grid leaves empty is skipped.",
    ),
    regret_bound="Õ(√K·T^(1/(2−2^(1−M))))",
    batch_bound="M",
    opening=(PerArm(quantities.AVERAGE), Gauge(quantities.LARGEST_GAP, note="tested after each batch")),
)
