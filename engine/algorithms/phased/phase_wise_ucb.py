"""Phase-wise UCB: AP-UCB without the determinant test. B is λI + Σ xx' over the last phase alone.

Choose the largest ⟨x, θ̂⟩ + α·‖x‖ by that phase's fit, until the new phase's own matrix B′ breaks

    (C1)  tr(B⁻¹·B′) ≤ A·d.

Pull those rounds, fit on them alone, and forget the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from ...common import limits
from ...common.schema import Factor, NonNegative, Penalty, parameter
from ...estimation.prior import PENALTY_MEANING, prior_for
from ...problem.bandit import Bandit
from ...problem.round_feed import RoundFeed
from ...steps import quantities
from ...steps.readings import Gauge, Phase
from ...steps.step import Step
from ..about import About
from ..shared import phase_steps
from ..shared.phase_quantities import TRACE
from .short_phases import ShortPhases

PHASES_PLAYED_SINGLY = 200  # a run keeps the frames of fewer
FEW_PHASES = 4000  # on fixed arms, these are played before the compiler would have loaded


@dataclass(frozen=True)
class PhaseWiseUcb:
    """Here to show why AP-UCB needs (C2)."""

    about: ClassVar[About]

    alpha: NonNegative | None = parameter(None, "The radius, at unit noise. Unset: by Theorem 4.1.")
    A: Factor = parameter(1.5, "A phase ends when the trace passes A·d.")
    lambda_: Penalty | None = parameter(None, PENALTY_MEANING)

    def play(self, bandit: Bandit) -> Iterator[Step]:
        prior = prior_for(bandit, self.lambda_)
        radius = phase_steps.tight_radius(bandit, prior, self.alpha)
        last_phase = no_data = prior.no_data
        unseen = None
        while bandit.remaining:
            plan = yield from phase_steps.plan_by_trace(
                bandit, last_phase, radius, prior, self.A, bandit.remaining, Phase("independent")
            )
            plan.pull()
            last_phase = plan.added_to(no_data)
            say = "Batch {batch} plays {rounds:round}. The next plan will use these rewards and forget the rest."
            yield Step("pull", say, batch=bandit.batches, rounds=plan.length)

            if bandit.batches == PHASES_PLAYED_SINGLY and _is_worth_compiling(bandit):
                unseen = ShortPhases(bandit, prior, radius.value, self.A)
            if unseen and bandit.remaining:
                last_phase = unseen.after(last_phase)


def _is_worth_compiling(bandit: Bandit) -> bool:
    phases_left = bandit.remaining * bandit.batches / bandit.t  # at the pace so far
    return phases_left > (0 if bandit.changing else FEW_PHASES) and RoundFeed.suits(bandit)


# What the screen and the manual say about it.


PhaseWiseUcb.about = About(
    name="phase-wise-ucb",
    title="Phase-wise UCB",
    idea="Phase-wise UCB chooses each phase from the phase before alone, so it can forget all it knew.",
    listing={"plan": "plan with radius α until trace > A·d", "pull": "pull it; refit on this phase alone"},
    source=f"{quantities.AP_UCB_PAPER} (anonymous), Algorithm 1.",
    guarantee="Regret Õ(√(M·dT)) for M phases, but nothing bounds M. That is why AP-UCB adds (C2). On End of "
    "Optimism, M is of the order of T.",
    weakness="Nearly everywhere. Phases stay a few rounds long and each forgets the rest, so it loses as much as an "
    "even split, or more, at any T. That is its rule, and the reason for AP-UCB.",
    departures=(
        "The paper leaves the switching rule of Algorithm 1 open. We switch on (C1) alone, as its section 3.2 does.",
        "α and λ default as in `ap-ucb`.",
    ),
    regret_bound="Õ(√(M·dT)) for M phases",
    batch_bound="up to T",
    needs_horizon=False,
    takes_contexts=True,
    horizon_limit=limits.SHORT_PHASES,
    opening=(Gauge(TRACE, note="climbs as a plan grows"),),
)
