"""An experiment's status as plain values, for a program, a table or a notebook."""

import html
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..common.formatting import counted, printable, to_places
from ..studies.report.tables import TextTable
from . import wording
from .fit import Ratings
from .state import State
from .verdict import COVERAGE, Verdict


@dataclass(frozen=True, repr=False)
class Status:
    """Its fields are the keys of the JSON."""

    title: str
    budget: int
    most_batches: int
    minimise: bool
    batches: int
    used: int
    done: bool
    next: dict[str, int] | None
    why: str  # of that plan
    leader: str | None
    sure: bool
    sure_from: float | None
    chance_best: dict[str, float | None]
    fits_model: bool | None
    lack_of_fit_p: float | None
    binary: bool | None
    noise: float | None
    offsets: list[float]
    arms: list[dict[str, Any]]
    places: int  # the decimal places that are worth showing of an estimate
    findings: list[str]
    advice: str

    @property
    def heading(self) -> str:
        aim = "lowest" if self.minimise else "highest"
        return (
            f"{self.title}: {self.used:,} of {counted(self.budget, 'trial')} in {self.batches} of "
            f"{counted(self.most_batches, 'batch')}. The {aim} outcome is best."
        )

    def table(self, most_rows: int | None = None) -> TextTable:
        """The leader first, then the others by their own estimates."""

        def rank(arm: dict[str, Any]) -> tuple[bool, bool, float]:
            value = arm["estimate"] if arm["estimate"] is not None else arm["model_estimate"] or 0.0
            return arm["name"] != self.leader, arm["estimate"] is None, value if self.minimise else -value

        def cells(arm: dict[str, Any], prefix: str) -> list[str]:
            value, low, high = (arm[prefix + key] for key in ("estimate", "low", "high"))
            interval = "–" if low is None else f"{to_places(low, self.places)} to {to_places(high, self.places)}"
            return ["–" if value is None else to_places(value, self.places), interval]

        has_model = self.fits_model is not False and any(arm["model_estimate"] is not None for arm in self.arms)
        headers = ["arm", "trials", "own estimate", f"{COVERAGE:.0%} interval"]
        rows = [
            [arm["name"], f"{arm['trials']:,}", *cells(arm, ""), *(cells(arm, "model_") if has_model else [])]
            for arm in sorted(self.arms, key=rank)[:most_rows]
        ]
        return TextTable(headers + (["model's estimate", "model's interval"] if has_model else []), rows, names=1)

    def __repr__(self) -> str:
        table = [self.table(most_rows=20).as_text()] if self.batches else []
        return "\n".join([self.heading, *table, *self.findings, self.advice])

    def _repr_html_(self) -> str:
        words = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in (*self.findings, self.advice))
        return f'{self.table().as_html(self.heading)}<div class="tex2jax_ignore mathjax_ignore">{words}</div>'


def status_of(state: State) -> Status:
    journal, verdict, plan = state.journal, state.verdict, state.plan
    fit = verdict and verdict.fit
    trials = np.sum([np.zeros(len(journal.arms), np.int64), *(tally.trials for tally in state.tallies)], axis=0)
    columns = {
        "name": journal.names,
        "trials": trials.tolist(),
        **_estimates(verdict, fit and fit.own, "", len(trials)),
        **_estimates(verdict, fit and fit.model, "model_", len(trials)),
    }
    findings = [wording.about_a_stray_outcome(state), wording.about_the_leader(state)]
    if verdict:
        findings += [
            say(verdict) for say in (wording.about_the_model, wording.about_the_noise, wording.about_the_drift)
        ]
    return Status(
        title=printable(journal.title),
        budget=journal.budget,
        most_batches=journal.most_batches,
        minimise=journal.minimise,
        batches=len(journal.batches),
        used=state.used,
        done=state.done,
        next=plan and dict(plan.trials),
        why=printable(plan.why) if plan else "",
        leader=verdict and journal.names[verdict.leader],
        sure=bool(verdict and verdict.sure),
        sure_from=verdict and verdict.sure_from,
        chance_best={"model": verdict and verdict.model_chance, "own": verdict and verdict.own_chance},
        fits_model=verdict and verdict.fits_model,
        lack_of_fit_p=fit and fit.chance_of_misfit,
        binary=fit and fit.is_binary,
        noise=fit.noise if fit and fit.freedom else None,
        offsets=fit.own.offsets.tolist() if fit else [],
        arms=[dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        places=wording.places(verdict) if verdict else 0,
        findings=list(filter(None, findings)),
        advice=wording.what_to_do(state),
    )


def _estimates(
    verdict: Verdict | None, ratings: Ratings | None, prefix: str, arms: int
) -> dict[str, list[float | None]]:
    values = verdict.intervals(ratings) if verdict and ratings else np.full((3, arms), np.nan)
    return {
        prefix + key: [None if math.isnan(value) else value for value in row]
        for key, row in zip(("estimate", "low", "high"), values.tolist(), strict=True)
    }
