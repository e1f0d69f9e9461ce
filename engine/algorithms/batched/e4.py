"""E⁴: explore, estimate, eliminate, exploit.

    batch 1     Pull the D-optimal design. Fit θ̂, and solve for the weights w at the estimated gaps Δ̂.
    batch 2     Pull the design again (only in `listing`), and each arm min(w·α·log T, cap) more times.
                Fit θ̂. Keep only the leader x̂ if
                    Z = min over x ≠ x̂ of Δ̂² / (2σ²·‖x̂ − x‖²)  ≥  β,    with the norm under H⁻¹, H = Σ xx'.
    batch 3 on  Pull the design on the active arms. Fit θ̂. Drop the arms with Δ̂ > 2ε.
    at the end  Play the arm that is left.

Batch ℓ pulls the design at the rate T_ℓ, which means ⌈2·T_ℓ·π⌉ pulls of each arm. The slides' δ is 1/T.
The line numbers below are those of Algorithm 1 on the slides of "Optimal Batched Linear Bandits".
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from ...common.arrays import Floats, Ints, Mask
from ...common.formatting import number
from ...common.rounding import exact_sum, round_up
from ...common.schema import Positive, parameter
from ...estimation.least_squares import least_squares
from ...problem.bandit import Bandit, Batch
from ...problem.problem import horizon_in_formulas
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.readings import Active, Gauge, PerArm, Phase, Scalar
from ...steps.step import Step, Steps
from ..about import About
from ..shared import elimination
from ..shared.ties import pick_best
from ..shared.weights import allocation_weights
from .e4_quantities import EIGENVALUE, EIGENVALUE_FLOOR, EXPERIMENT_THRESHOLD, THEORY_THRESHOLD, Z


@dataclass(frozen=True)
class E4:
    """The slides' listing, the algorithm of their experiments, or any mixture of the two: see `PRESETS`."""

    about: ClassVar[About]

    preset: Literal["practical", "listing"] = parameter("practical", "The experiments, or the slides' listing.")
    schedule: Literal["minimax", "gap-dependent"] = parameter("minimax", "The rates from batch 4 on.")
    gamma: Annotated[float, Meta(ge=0, le=20)] = parameter(0.5, "Batch 3 has rate (log T)^(1+γ).")
    alpha: Positive | None = parameter(None, "Batch 2 pulls an arm w·α·log T times. Unset: see departures.")
    first_rate: Literal["sqrt-horizon", "sqrt-log"] | Positive | None = parameter(
        None, "The rate of batch 1: √T, √(log T) or a number. Unset: the preset's, as for all below."
    )
    second_design: bool | None = parameter(None, "Whether batch 2 also pulls the design, at rate √(log T).")
    cap: Literal["horizon", "log"] | None = parameter(None, "The cap on w·α·log T: T/2K, or (log T)^(1+γ).")
    data: Literal["all", "batch"] | None = parameter(None, "Fit on all pulls so far, or on the last batch.")
    threshold: Literal["experiment", "theory"] | None = parameter(
        None, "β = log(t^(d/2)·T)/2, or (1 + 1/log log T)·log((b·log log T)^(d/2)·T) for a batch 2 of size b."
    )
    eigenvalue: bool | None = parameter(None, "Whether the stop also needs λmin(H) ≥ max ‖x‖².")
    shrink: bool | None = parameter(None, "Whether w is solved at gaps less √(2·log log T) of their standard errors.")
    log_horizon: Annotated[float, Meta(ge=2, le=1e9)] | None = parameter(
        None, "With `listing`: plan for this log T, though the run still ends at T. Unset: the horizon's own."
    )

    def play(self, bandit: Bandit) -> Iterator[Step]:
        unset = {key: value for key, value in PRESETS[self.preset].items() if getattr(self, key) is None}
        try:
            yield from replace(self, **unset)._algorithm_1(bandit)
        except _CutShort as cut:
            yield from _give_up(bandit, str(cut))

    def _algorithm_1(self, bandit: Bandit) -> Iterator[Step]:
        active = np.ones(bandit.n_arms, bool)
        # Line 1, the loop, is unrolled for ℓ = 1 and 2. The bandit keeps t, as line 10 does.
        if elimination.undecided(bandit, active):
            weights = yield from self._batch_1(bandit, active)
            if weights is not None:
                active = yield from self._batch_2(bandit, active, weights)
        batch = 3
        while elimination.undecided(bandit, active):
            active = yield from self._later_batch(bandit, active, batch)
            batch += 1
        yield from elimination.commit(bandit, int(active.argmax()))  # line 12

    def _batch_1(self, bandit: Bandit, active: Mask) -> Steps[Floats | None]:
        """Returns w, or None if the batch has used up the horizon."""
        counts = yield from elimination.plan_design(bandit, active, self._first_rate(bandit), "explore")  # line 2
        pulled = yield from self._pull(bandit, counts)  # line 3
        beta = self._beta(bandit, pulled)  # not tested yet: it is only for the screen
        fit, leader = yield from self._estimate(bandit, active, pulled, beta)  # line 8
        if not bandit.remaining:
            return None
        gaps = fit.gaps(leader)
        if self.shrink:  # ours: without it, batch 2 is too short whenever batch 1 overestimated a gap
            errors = bandit.noise * np.sqrt(fit.gap_variances(leader))
            gaps = gaps - math.sqrt(2 * math.log(self._log_t(bandit))) * errors
        too_early = fit.evidence(leader).least(Z, beta)[0] if bandit.watched else Gauge(Z)
        return (yield from _solve_for_weights(bandit, gaps, leader, bool(self.shrink), too_early))  # line 8, ℓ = 1

    def _batch_2(self, bandit: Bandit, active: Mask, weights: Floats) -> Steps[Mask]:
        counts = np.zeros(bandit.n_arms, np.int64)
        if self.second_design:
            rate = math.sqrt(self._log_t(bandit))  # T₂
            counts = yield from elimination.plan_design(bandit, active, rate, "allocate, test")  # line 2
        counts = counts + (yield from self._allocate(bandit, weights))  # lines 4 to 6
        pulled = yield from self._pull(bandit, counts)  # lines 3 and 5
        beta = self._beta(bandit, pulled)  # the listing's β takes b₂, of line 7
        fit, leader = yield from self._estimate(bandit, active, pulled, beta)  # line 8
        return (yield from self._stopping_rule(bandit, fit, leader, beta, pulled))  # lines 8 and 9, ℓ = 2

    def _later_batch(self, bandit: Bandit, active: Mask, batch: int) -> Steps[Mask]:
        if self.log_horizon and batch > 3:
            raise _CutShort("batch 4 and those after it are not played, since they can grow with T itself")
        rate = self._later_rate(bandit, batch)
        counts = yield from elimination.plan_design(bandit, active, rate, "eliminate")  # line 2
        pulled = yield from self._pull(bandit, counts)  # line 3
        fit, _ = yield from self._estimate(bandit, active, pulled)  # line 8
        if not bandit.remaining:
            return active
        margin = elimination.design_margin(bandit, rate, self.log_horizon)  # 2ε = 2σ·√(d·log(K·T²) / rate)
        return (yield from elimination.eliminate(fit.means, active, margin))  # line 9, ℓ ≥ 3

    def _log_t(self, bandit: Bandit) -> float:
        return self.log_horizon or elimination.log_horizon(bandit)

    def _horizon(self, bandit: Bandit) -> float:
        """The T that it plans for. Past e⁷⁰⁰ that overflows, and is far too large to matter."""
        return math.exp(min(self.log_horizon, 700)) if self.log_horizon else bandit.horizon

    def _pull(self, bandit: Bandit, counts: Ints) -> Steps[Batch]:
        if self.log_horizon and exact_sum(counts) > bandit.remaining:
            raise _CutShort(f"batch {bandit.batches + 1} does not fit into the {number(bandit.remaining)} rounds left")
        return elimination.pull(bandit, counts)

    def _first_rate(self, bandit: Bandit) -> float:
        """T₁."""
        if isinstance(self.first_rate, int | float):
            return self.first_rate
        rate = math.sqrt(self._horizon(bandit) if self.first_rate == "sqrt-horizon" else self._log_t(bandit))
        if self.log_horizon and rate > bandit.horizon:
            raise _CutShort("batch 1 does not fit into the horizon. The listing's is far shorter")
        return rate

    def _later_rate(self, bandit: Bandit, batch: int) -> float:
        """T₃, and then T_ℓ by the slides' schedule 𝒯₁ (`minimax`) or 𝒯₂ (`gap-dependent`)."""
        log_t, d = self._log_t(bandit), elimination.span_dimension(bandit)
        if batch == 3:
            return log_t ** (1 + self.gamma)
        if self.schedule == "minimax":
            return bandit.horizon ** (1 - 1 / 2 ** (batch - 3))
        return d * (math.log(bandit.n_arms) + 2 * log_t) * 2.0 ** (batch - 3)

    def _allocate(self, bandit: Bandit, weights: Floats) -> Steps[Ints]:
        """min(w·α·log T, cap) pulls of each arm. The leader's weight is unbounded, so it gets the cap."""
        log_t, d = self._log_t(bandit), elimination.span_dimension(bandit)
        alpha = self.alpha or (1 + 1 / math.log(log_t)) * (1 + d * math.log(log_t) / log_t)
        cap = log_t ** (1 + self.gamma) if self.cap == "log" else self._horizon(bandit) / (2 * bandit.n_arms)
        wanted = weights * alpha * log_t
        counts = round_up(np.minimum(wanted, cap))
        yield Step(
            "allocate",
            "Each unit of weight buys α·log T = {price} pulls, up to a cap of {cap} an arm. "
            "That plans {size:pull}; at the cap: {capped:arms}.",
            Phase("allocate, test", opens=not self.second_design),
            price=alpha * log_t,
            cap=cap,
            size=exact_sum(counts),
            capped=wanted >= cap,
        )
        return counts

    def _estimate(
        self, bandit: Bandit, active: Mask, pulled: Batch, beta: Scalar | None = None
    ) -> Steps[tuple[Estimate, int]]:
        """θ̂ and the leader. Given β, the ellipse on screen is the one that clears the boundary just when Z = β."""
        radius = None if beta is None else bandit.noise * math.sqrt(2 * max(beta.value, 0))
        return elimination.estimate(bandit, active, pulled if self.data == "batch" else None, radius)

    def _beta(self, bandit: Bandit, pulled: Batch) -> Scalar:
        log_t, d = self._log_t(bandit), elimination.span_dimension(bandit)
        size = exact_sum(pulled.counts)
        inputs = {"d": d, "T": horizon_in_formulas(bandit.horizon), "log_T": log_t, "t": bandit.t, "size": size}
        quantity = EXPERIMENT_THRESHOLD if self.threshold == "experiment" else THEORY_THRESHOLD
        if self.log_horizon:
            quantity = quantities.for_a_planned_horizon(quantity)
        if self.threshold == "experiment":
            return Scalar(quantity, (d / 2 * math.log(bandit.t) + log_t) / 2, inputs)
        log_log_t = math.log(log_t)
        return Scalar(quantity, (1 + 1 / log_log_t) * (d / 2 * math.log(size * log_log_t) + log_t), inputs)

    def _stopping_rule(self, bandit: Bandit, fit: Estimate, leader: int, beta: Scalar, pulled: Batch) -> Steps[Mask]:
        """(4.4): stop if Z ≥ β and, in the listing, H ≥ c·I."""
        terms = fit.evidence(leader)  # Δ̂² / (2σ²·‖x̂ − x‖²) for each rival
        z, rival = terms.least(Z, beta)  # (4.2)
        tests = [z]
        if self.eigenvalue:
            tests.append(_eigenvalue_condition(bandit, pulled.counts if self.data == "batch" else bandit.pulls))

        stop = all(test.holds for test in tests)
        if stop:
            say = "Even against {rival:arm}, the closest rival, Z clears β: {z}. So only {leader:arm} stays."
        elif z.holds:
            say = "Z clears β, {z}, but one direction is barely measured: λmin(H) = {last}. All arms stay."
        else:
            say = "Against {rival:arm} the evidence for {leader:arm} is too weak: Z = {z} = β. All arms stay."
        active = np.arange(bandit.n_arms) == leader if stop else np.ones(bandit.n_arms, bool)
        values = {"z": z, "last": tests[-1], "leader": leader, "rival": rival, "stop": stop}
        yield Step("test", say, *tests, terms, Active(active, "Z ≥ β"), **values)
        return active


class _CutShort(Exception):
    """With `log_horizon`: from here on, the run would no longer be the one that was planned for."""


def _give_up(bandit: Bandit, reason: str) -> Iterator[Step]:
    leader = pick_best(bandit, least_squares(bandit).means)
    say = "For the log T that was asked for, {reason}. Exploring stops here, so this is not the run at that T."
    yield Step("cut-short", say, reason=reason, cut_short=True)
    yield from elimination.commit(bandit, leader)


def _solve_for_weights(bandit: Bandit, gaps: Floats, leader: int, shrunk: bool, z: Gauge) -> Steps[Floats]:
    """Definition 4.1: the least Σ w·Δ̂ such that ‖x‖² ≤ Δ̂²/2σ² for each rival, under (Σ w·xx')⁻¹."""
    weights, cost, column = allocation_weights(bandit, gaps, leader)
    say = (
        "If {gaps} are right, the cheapest way to rule out every rival pulls {bought:arms} beside "
        "the leader, for a regret of {cost}·log T."
        if cost
        else "Pulls of {leader:arm} measure every other arm too, so no rival needs any weight."
    )
    if z.holds:
        say += " Z would clear β already, {z}, but E⁴ tests only after batch 2."
    yield Step(
        "weights",
        say,
        column,
        bought=(weights > 0) & (weights < np.inf),
        cost=cost,
        gaps="the gaps, each cut by its likely error," if shrunk else "these gaps",
        leader=leader,
        z=z.comparison if z.holds else "",
    )
    return weights


def _eigenvalue_condition(bandit: Bandit, counts: Ints) -> Gauge:
    """λmin(H) ≥ c, within the span of the arms."""
    singular_values = np.linalg.svd(np.sqrt(counts)[:, None] * bandit.arms, compute_uv=False)
    smallest = singular_values.item(elimination.span_dimension(bandit) - 1)
    floor = Scalar(EIGENVALUE_FLOOR, bandit.longest**2, {"longest": bandit.longest})
    return Gauge(EIGENVALUE, smallest**2, floor, inputs={"smallest": smallest})


PRESETS = {
    "listing": {
        "first_rate": "sqrt-log",
        "second_design": True,
        "cap": "log",
        "data": "batch",
        "threshold": "theory",
        "eigenvalue": True,
        "shrink": True,
    },
    "practical": {
        "first_rate": "sqrt-horizon",
        "second_design": False,
        "cap": "horizon",
        "data": "all",
        "threshold": "experiment",
        "eigenvalue": False,
        "shrink": False,
    },
}


# What the screen and the manual say about it.


E4.about = About(
    name="e4",
    title="E⁴",
    idea="E⁴ explores a little, buys the cheapest evidence for the best arm, tests it once, and commits.",
    listing={
        "design": "plan pulls by the D-optimal design π",
        "allocate": "batch 2: plan w·α·log T pulls, capped",
        "pull": "pull the batch",
        "estimate": "fit θ̂; find the leader and the gaps Δ̂",
        "weights": "batch 1: solve for the weights w",
        "test": "batch 2: if Z ≥ β, keep the leader",
        "eliminate": "batch 3 on: drop arms with Δ̂ > margin",
        "commit": "one arm left: play it to the end",
    },
    source=f"{quantities.E4_SLIDES}, Algorithm 1.",
    guarantee="For the listed algorithm: regret Õ(√(dT)) in O(log log T) batches with the `minimax` schedule, "
    "and Õ(d/Δmin) in O(log T) batches with `gap-dependent`. As T grows, regret / log T tends to at most c* "
    "and the expected number of batches to 3. None of this is proved for `practical`, whose first batch alone "
    "costs regret of order √T.",
    departures=(
        "The slides' listing and the code behind their experiments are different algorithms. `listing` is "
        "first_rate=sqrt-log, second_design=true, cap=log, data=batch, threshold=theory, eigenvalue=true, "
        "shrink=true. "
        "`practical` takes the other value of each.",
        "The slides leave α, β, c, γ, ε and the data behind θ̂ open. From the authors' code we take α = "
        "(1 + 1/log log T)(1 + d·log log T / log T) and the margin's ε = √(d·log(KT²) / rate). Some versions of "
        "that code use a larger α. γ = 0.5 is our choice. For `listing`, so are β, c and the use of one batch's "
        "data, and those are unconfirmed.",
        "`shrink` is ours; the slides have no such step. Without it, batch 2 is too short whenever batch 1 "
        "overestimated a gap, so at any T the stop fires in about half the runs at best. "
        "With it, our completion reaches the theorem, but only at an enormous T: see "
        "[the findings](../findings.md). At the slides' horizons it takes 7 "
        "batches either way.",
        "`log_horizon` puts its value for log T in every formula. It is meant for `listing`, whose batches 1 to 3 "
        "cost powers of log T; the first batch of `practical` costs √T, and soon does not fit. A right "
        "commit costs nothing. So this is the true run at T = e^log_horizon, if it commits by then. If it needs "
        "batch 4, or a batch does not fit into the horizon, it says so and plays its leader: it is *cut short*.",
        "`practical` follows the authors' code except in five ways. The allocation is solved exactly. There is no "
        "ridge. γ is 0.5 and not 10. A batch that passes the horizon is cut in proportion, and not in list order. "
        "The leader gets the cap, where their solver gives it a finite weight, worth 400 to 700 pulls.",
        "Estimated gaps are floored at 1e-6 of the noise and 1e-9 of the largest gap. "
        "The leader's exact copies get no pulls and no term in Z.",
        "d is the rank of the arms. The eigenvalue condition is stated in the features as given, so it alone "
        "depends on how they are chosen.",
    ),
    regret_bound="as listed: Õ(√(dT)); c*·log T in the limit",
    batch_bound="O(log log T); 3 in the limit",
    rates=("stop", "cut_short"),
    opening=(
        PerArm(quantities.DESIGN),
        PerArm(quantities.WEIGHT),
        *elimination.ESTIMATES_TO_COME,
        PerArm(quantities.Z_TERM),
        Gauge(Z, note="tested once, after batch 2"),
    ),
)
