"""AP-UCB: adaptively phased upper confidence bounds. B is λI + Σ xx' over the last independent phase alone.

    plan         Choose the largest ⟨x, θ̂⟩ + α·‖x‖ by that phase's fit, round after round, with no new rewards.
                 Stop when the plan's own matrix B′ breaks
                     (C1)  tr(B⁻¹·B′) ≤ A·d.
    independent  If  (C2)  det B′ ≥ det(C·B),  pull the plan, and fit on its rewards alone.
    adaptive     Otherwise drop the plan. Choose by the fit to all data, with the wide radius β,
                 until the determinant of all data has grown E-fold. Pull that.

This is Algorithm 2 of "Adaptively Phased Algorithm for Linear Contextual Bandits".
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from ...common.rounding import MOST_PULLS
from ...common.schema import Factor, NonNegative, Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, Prior, prior_for
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.readings import Gauge, Phase, Scalar
from ...steps.step import Step
from ..about import About
from ..shared import phase_quantities, phase_steps
from ..shared.radii import given_radius, radius_inputs


@dataclass(frozen=True)
class ApUcb:
    """An optimist that uses the tight radius of independent data whenever it can afford to."""

    about: ClassVar[About]

    alpha: NonNegative | None = parameter(None, "The tight radius, at unit noise. Unset: by Theorem 4.1.")
    beta: NonNegative | None = parameter(None, "The wide radius, at unit noise. Unset: by Theorem 4.1.")
    A: Factor = parameter(1.5, "A plan ends when the trace passes A·d.")
    C: Factor = parameter(1.2, "A plan is kept if its determinant is C^d times the last kept one's.")
    E: Factor = parameter(5.0, "An adaptive phase ends when the determinant has grown E-fold.")
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior = prior_for(bandit, self.lambda_)
        alpha = phase_steps.tight_radius(bandit, prior, self.alpha)
        beta = self._wide_radius(bandit, prior)
        independent, adaptive = self._phase_counts(bandit, prior)
        d = prior.dimension
        floor = Scalar(phase_quantities.DETERMINANT_FLOOR, d * math.log(self.C), {"d": d, "C": self.C})
        # A plan may look past T, so that the horizon cannot tip (C2).
        reach = 10 * bandit.horizon + 10_000 if bandit.changing else int(MOST_PULLS)
        last_independent = all_data = no_data = prior.no_data

        while bandit.remaining:
            on_screen = (Phase("plan"), *UNTESTED, independent, adaptive)
            plan = yield from phase_steps.plan_by_trace(
                bandit, last_independent, alpha, prior, self.A, reach, *on_screen
            )
            test = _c2(plan.log_growth_with(no_data), last_independent.log_growth, floor)
            if test.holds:
                say = "The plan would teach enough: its log-determinant ratio is {test}. (C2) holds, so it is kept."
                yield Step("keep", say, test, Phase("independent", opens=False), test=test)
                plan.pull()
                last_independent = plan.added_to(no_data)
                independent = Scalar(independent.about, independent.value + 1, limit=independent.limit)
                key, data = "independent", "The next plan will use these rewards alone."
            else:
                say = "The plan would teach too little: its log-determinant ratio is {test}. It is dropped unplayed."
                yield Step("discard", say, test, Phase("discarded", opens=False, is_batch=False), test=test)
                plan = yield from phase_steps.plan_by_growth(bandit, all_data, beta, self.E, "adaptive")
                plan.pull()
                adaptive = Scalar(adaptive.about, adaptive.value + 1, limit=adaptive.limit)
                key, data = "adaptive", "Its rewards join the estimate from all data."
            all_data = plan.added_to(all_data)
            say = f"Batch {{batch}}, an {key} phase, plays {{rounds:round}}. {data}"
            bound = [self._regret_bound(bandit, prior, independent.value, adaptive.value)] if bandit.watched else []
            yield Step(key, say, independent, adaptive, *bound, batch=bandit.batches, rounds=plan.length)

    def _wide_radius(self, bandit: Bandit, prior: Prior) -> Scalar:
        """β as given, or by Theorem 4.1: σ·√(3d·log(T/δ)) + √λ·S, with δ = 1/T."""
        if self.beta is not None:
            return given_radius(phase_quantities.GIVEN_WIDE_RADIUS, bandit, self.beta)
        spread = math.sqrt(3 * prior.dimension * math.log(bandit.horizon**2))
        return Scalar(phase_quantities.WIDE_RADIUS, bandit.noise * spread + prior.bias, radius_inputs(bandit, prior))

    def _regret_bound(self, bandit: Bandit, prior: Prior, m1: float, m2: float) -> Scalar:
        """Theorem 4.1 for the rounds so far, with δ = 1/T, and λ·S² for its λ."""
        t, horizon = bandit.t, bandit.horizon
        independent = 2 * m1 * self.A * math.log(2 * bandit.n_arms * horizon**2)
        adaptive = 3 * m2 * self.E * math.log(self.E) * math.log(horizon**2)
        bound = math.sqrt(
            16 * prior.dimension * t * bandit.noise**2 * (independent + adaptive) + 16 * t * prior.bias**2
        )
        proved = self.alpha is None and self.beta is None
        inputs = {**radius_inputs(bandit, prior), "t": t, "M1": m1, "M2": m2, "A": self.A, "E": self.E}
        return Scalar(
            phase_quantities.REGRET_BOUND if proved else phase_quantities.UNPROVED_REGRET_BOUND, bound, inputs
        )

    def _phase_counts(self, bandit: Bandit, prior: Prior) -> tuple[Scalar, Scalar]:
        """M₁ and M₂ at 0, each with its limit from Lemma 4.2."""
        d = prior.dimension
        room = math.log1p(bandit.horizon * prior.longest**2 / (d * prior.penalty))
        inputs = {**radius_inputs(bandit, prior), "longest": prior.longest, "C": self.C, "E": self.E}
        most_independent = Scalar(phase_quantities.MOST_INDEPENDENT, room / math.log(self.C), inputs)
        most_adaptive = Scalar(phase_quantities.MOST_ADAPTIVE, d * room / math.log(self.E), inputs)
        return (
            Scalar(phase_quantities.INDEPENDENT_PHASES, 0, limit=most_independent),
            Scalar(phase_quantities.ADAPTIVE_PHASES, 0, limit=most_adaptive),
        )


def _c2(log_new: float, log_old: float, floor: Scalar) -> Gauge:
    """(C2) in logs: log det B′ − log det B ≥ d·log C."""
    inputs = {"log_new": log_new, "log_old": log_old}
    return Gauge(phase_quantities.DETERMINANT, log_new - log_old, floor, inputs=inputs)


# What the screen and the manual say about it.

UNTESTED = (
    Gauge(phase_quantities.DETERMINANT, note="tested once a plan is made"),
    Gauge(phase_quantities.GROWTH, note="adaptive phases only"),
)

ApUcb.about = About(
    name="ap-ucb",
    title="AP-UCB",
    idea="AP-UCB plans each phase with a tight radius, keeps the plan if it would teach enough, "
    "and otherwise falls back on a wide one.",
    listing={
        "plan": "plan with radius α until trace > A·d",
        "keep": "if det grew C^d-fold (C2), keep it",
        "independent": "  pull it; refit on this phase alone",
        "discard": "otherwise throw the plan away",
        "adapt": "  plan with β until det grew E-fold",
        "adaptive": "  pull that; refit on all data",
    },
    source=f"{quantities.AP_UCB_PAPER} (anonymous), Algorithm 2.",
    guarantee="With probability 1 − 2δ, regret is O(√(dT(log K + log T)(M₁ + M₂))) for M₁ independent and M₂ "
    "adaptive phases (Theorem 4.1). M₁ ≤ log_C(1 + T/dλ) and M₂ ≤ d·log_E(1 + T/dλ) (Lemma 4.2).",
    departures=(
        "The paper's text has lost some inverse signs. Lines 16 and 28 are read as the ridge estimate from all "
        "data, and line 23 as using the inverse of B′.",
        "The paper gives neither λ nor its tuned α and β. The `chu` scenario takes 1, 0.5 and 1.1. Elsewhere "
        "the radii are those of Theorem 4.1 with δ = 1/T, which do need T, and with √λ·S for √λ.",
        "A plan is made before any of its rounds is played, so AP-UCB needs the contexts of the coming rounds. "
        "LinUCB never sees those. That is the paper's rule, and the simulator provides them.",
        "The round that breaks a bound belongs to its phase. Determinants are compared as logarithms.",
        "A trial plan may look past the horizon (with contexts, by up to 10·T + 10,000 rounds), and only its "
        "pulls are cut there. So, with α and β given, the run to T is the start of any longer run.",
        "Lemma 4.2 is shown with T·max ‖x‖² for T, since the arms may be longer than 1.",
    ),
    regret_bound="Õ(√(dT)) to Õ(d√T)",
    batch_bound="O(d·log T)",
    needs_horizon=False,
    takes_contexts=True,
    reads_ahead=True,
    opening=(Gauge(phase_quantities.TRACE, note="climbs as a plan grows"), *UNTESTED),
    phase_counts=(phase_quantities.INDEPENDENT_PHASES.key, phase_quantities.ADAPTIVE_PHASES.key),
)
