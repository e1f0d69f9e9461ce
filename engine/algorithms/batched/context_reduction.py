"""Context reduction: random contexts turned into fixed arms, and phased elimination on those.

A direction c is a policy: play the arm with the largest ⟨x, c⟩. Its mean reward is ⟨g(c), θ⟩, where g(c) is the
mean of the arm that it picks. So the g(c) are the arms of a linear bandit with no contexts. After each batch:

    estimate   each g(c) on all contexts so far, and fit θ̂ to this batch's rewards on the g of the directions used
    keep       the directions within 2α·√(σ² + B²)·max ‖g‖ of the best ⟨g, θ̂⟩, with the norm under V⁻¹
    add        one direction: the ridge estimate from all the arms that were played
    split      the next batch by the D-optimal design on the g that are left

Batch ℓ has T^(1 − 2^−ℓ) rounds. Each round's choice needs only that round's arms.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from ...common import limits
from ...common.arrays import Floats, Ints, Mask, squared_norms
from ...common.rounding import apportion, round_up
from ...common.schema import NonNegative, Penalty, parameter
from ...estimation.least_squares import least_squares_on
from ...estimation.prior import PENALTY_MEANING, Prior, prior_for
from ...estimation.ridge import Ridge
from ...optimize.design import optimal_design
from ...problem.arm_set import ArmSet
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.quantity import Quantity
from ...steps.readings import Chosen, Gauge, Phase, Scalar
from ...steps.step import Step, Steps
from ..about import About
from ..shared import elimination
from ..shared.played_rounds import batches_needed, contexts_of, with_rounds

MOST_ENTRIES_AT_ONCE = 2**20


@dataclass(frozen=True)
class ContextReduction:
    """After the algorithm of "Contexts can be Cheap", cut down to a size that can be run."""

    about: ClassVar[About]

    size: Annotated[int, Meta(ge=1, le=10_000)] = parameter(256, "How many random directions it starts from.")
    alpha: NonNegative | None = parameter(None, "The radius, at unit noise. Unset: √(log T)/2.")
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior = prior_for(bandit, self.lambda_)
        axes = bandit.problem.contexts.whitening.of_arms
        directions = bandit.rng.standard_normal((self.size, axes.shape[1])) @ axes.T
        all_data, last = prior.no_data, batches_needed(bandit.horizon)
        design = None
        for batch in range(1, last + 1):
            start = bandit.t
            size = bandit.remaining if batch == last else _batch_size(bandit, batch)
            if design is None:
                turns = bandit.rng.integers(len(directions), size=size)
            else:
                turns = bandit.rng.permutation(np.arange(len(design)).repeat(apportion(size, design, bandit.rng)))
            arms = _picked_arms(bandit, directions, turns)
            yield _first_round(bandit, all_data, turns, arms)
            rewards = bandit.pull_sequence(arms)
            yield Step("pull", "Batch {batch} plays those {size:round}.", batch=batch, size=size)
            if not bandit.remaining:
                return

            counts = np.bincount(turns, minlength=len(directions))
            sums = np.asarray(np.bincount(turns, rewards, len(directions)), float)
            all_data = with_rounds(bandit, all_data, start, arms, rewards)
            mean_arms = mean_picks(bandit, np.vstack((directions, all_data.theta)))
            fit = least_squares_on(ArmSet(mean_arms[:-1]), counts, sums, bandit.noise)
            kept = yield from self._eliminate(bandit, prior, fit, self.size + batch - 1)
            directions = np.vstack((directions[kept], all_data.theta))
            design = _design_on(mean_arms[np.append(kept, True)], bandit.rng)

    def _eliminate(self, bandit: Bandit, prior: Prior, fit: Estimate, drawn: int) -> Steps[Mask]:
        alpha = math.sqrt(elimination.log_horizon(bandit)) / 2 if self.alpha is None else self.alpha
        bound = prior.largest_mean if bandit.changing else 0.0  # the contexts scatter a reward too
        variance = float(squared_norms(fit.arms @ fit.root).max())
        inputs = {"alpha": alpha, "noise": bandit.noise, "bound": bound, "variance": variance}
        margin = Scalar(MARGIN, 2 * alpha * math.hypot(bandit.noise, bound) * math.sqrt(variance), inputs)
        means = fit.means
        test = Gauge(WORST, float(np.ptp(means)), margin, "<=", inputs={"top": means.max(), "mean": means.min()})
        # A direction that this batch did not measure has no estimate to be dropped for.
        kept = (means.max() - means <= margin.value) | np.isinf(fit.variances) | test.holds
        survivors = Scalar(SURVIVORS, int(kept.sum()), limit=Scalar(DRAWN, drawn))
        say = "Of {before:direction}, {survivors} stay within the margin {margin}. That of the estimate θ̂ joins them."
        yield Step("eliminate", say, test, survivors, before=len(kept), survivors=survivors, margin=margin)
        return kept


def _design_on(mean_arms: Floats, lots: np.random.Generator) -> Floats:
    """Directions that have picked alike so far have the same g. The first of them stands for all."""
    distinct = np.sort(np.unique(mean_arms, axis=0, return_index=True)[1])
    design = np.zeros(len(mean_arms))
    design[distinct] = optimal_design(mean_arms[distinct], lots=lots).weights
    return design


def _batch_size(bandit: Bandit, batch: int) -> int:
    return min(round_up(np.array(bandit.horizon ** (1 - 2.0**-batch))).item(), bandit.remaining)


def mean_picks(bandit: Bandit, directions: Floats) -> Floats:
    """g(c) for each direction c: the mean of the arm that it picks, over all rounds so far."""
    total, rounds = np.zeros(directions.shape), 0
    length = max(MOST_ENTRIES_AT_ONCE // (len(directions) * (bandit.n_arms + bandit.dimension)), 1)
    for _, sets in contexts_of(bandit, 0, bandit.t, length):
        picks = (directions @ sets.mT).argmax(axis=2)  # rounds × directions
        total += sets[np.arange(len(sets))[:, None], picks].sum(axis=0)
        rounds += len(sets)
    return total / rounds


def _picked_arms(bandit: Bandit, directions: Floats, turns: Ints) -> Ints:
    """The arm of each coming round, given whose turn it is."""
    if not bandit.changing:
        return (directions @ bandit.arms.T).argmax(axis=1)[turns]
    blocks = contexts_of(bandit, bandit.t, bandit.t + len(turns), bandit.block_length)
    return np.concatenate([np.vecdot(sets, directions[turns[part], None]).argmax(axis=1) for part, sets in blocks])


def _first_round(bandit: Bandit, all_data: Ridge, turns: Ints, arms: Ints) -> Step:
    """A batch is shown by its first round, with the ridge estimate of the arms."""
    estimate = all_data.estimate(bandit.problem.arms_in(bandit.t), bandit.noise, 2 * bandit.noise, "gaps")
    return Step(
        "split",
        "{how} gives the next {size:round} to {used:direction}. In round {round}, the one on turn picks {arm:arm}.",
        Phase("eliminate"),
        *([estimate] if bandit.t else []),
        Chosen(arms.item(0), bandit.t + 1),
        how="The design" if bandit.t else "Chance",
        size=len(turns),
        used=np.count_nonzero(np.bincount(turns)),
        round=bandit.t + 1,
        arm=arms[0],
    )


# What the screen and the manual say about it.

SOURCE = (
    "Contexts can be Cheap: Solving Stochastic Contextual Bandits with Linear Bandit Algorithms "
    "(Hanna, Yang and Fragouli, 2023)"
)
WORST = replace(
    quantities.LARGEST_GAP,
    meaning="The largest estimated gap among the directions. If it is within the margin, none goes.",
    source=SOURCE,
    verdicts=("all stay", "some go"),
    inputs={"top": ("μ̂*", "the best direction's estimated reward"), "mean": ("μ̂", "the worst direction's")},
)
MARGIN = Quantity(
    "margin",
    "margin",
    "elimination margin",
    "A direction whose estimated gap is larger than this is dropped.",
    "2·{alpha}·√(({noise}² + {bound}²)·{variance})",
    "Our choice; the paper's is far wider",
    inputs={
        "alpha": ("α", "the radius, at unit noise"),
        "bound": ("B", "◆ the bound on a mean reward, or 0 with fixed arms"),
        "variance": ("v", "the largest g'V⁻¹g among the directions"),
    },
)
SURVIVORS = Quantity("survivors", "directions", "directions left", "Each is a policy for any round.", "", SOURCE)
DRAWN = Quantity(
    "size", "so far", "directions so far", "Those that were drawn, and one for each earlier batch.", "", SOURCE
)

ContextReduction.about = About(
    name="context-reduction",
    title="Reduction",
    idea="Context reduction treats each direction as one fixed arm: the policy of playing what is best along it.",
    listing={
        "split": "share the batch out among directions",
        "pull": "each plays the arm best along it",
        "eliminate": "drop the worse; add the estimate's",
    },
    source=f"After {SOURCE}, Algorithm 3.",
    guarantee="None for this form. The paper's has regret O(d·√(T·log T)·log log T) in O(log log T) batches on "
    "independent contexts. The E⁴ slides print Õ(√(dT)) for it.",
    weakness="With changing contexts and rewards far from 0. The margin counts their whole size B as noise, so "
    "for a long time nothing is dropped.",
    departures=(
        "The paper takes its directions from a net of up to (6T)^d points, which cannot be run. The short random "
        "list is ours, and so is the added direction, without which such a list has linear regret. So this is no "
        "test of that paper.",
        "The paper's batches come in pairs of one length, and ours singly. The margin is ours, and carries no proof.",
        "With fixed arms it is a phased elimination.",
    ),
    regret_bound="none for this form",
    batch_bound="log₂ log₂ T",
    takes_contexts=True,
    horizon_limit=limits.LISTED_ROUNDS,
    compiled=True,
    opening=(Gauge(WORST, note="tested after each batch"),),
)
