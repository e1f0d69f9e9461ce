"""An experiment as steps, so that it has frames like any run. They tell what was planned then, and what came of it."""

from collections.abc import Iterator

import numpy as np

from ..algorithms.about import About
from ..common.arrays import frozen
from ..common.formatting import counted, listed
from ..problem.arm_set import ArmSet
from ..problem.bandit import Bandit, Batch
from ..problem.problem import Problem
from ..runs.recorder import Recorder
from ..runs.run import Run
from ..steps.readings import Gauge, PerArm, Phase, Scalar, Standing, Withdrawn
from ..steps.step import Reading, Step
from . import quantities, wording
from .adviser import RecordedRewards
from .journal import Plan
from .state import State
from .verdict import MISFIT_LEVEL

LISTING = {
    "plan": "plan a batch that has the leader",
    "results": "run it, and record what happened",
    "estimate": "rate each arm, allowing for drift",
    "fit": "test the model; if it fails, drop it",
    "verdict": "sure? ask the arms' own results",
}


def run_of(state: State) -> Run:
    journal = state.journal
    about = About(
        name=journal.algorithm.partition(":")[0],
        title="Experiment",
        idea="",
        listing=LISTING,
        source=f"Real results. The batches after the first are planned with {journal.algorithm}.",
    )
    problem = Problem(ArmSet(frozen(state.features)), journal.names, max(journal.budget, state.used), np.nan, np.nan)
    source = RecordedRewards((Batch(tally.trials, tally.trials * tally.means) for tally in state.tallies), np.nan)
    bandit = Bandit(problem, source, journal.seed, about.name)
    recorder, lines = Recorder(bandit, None), {key: line for line, key in enumerate(LISTING)}
    frames = (recorder.record(step, lines.get(step.key)) for step in _steps(state, bandit))
    return Run(about, about.title, problem, journal.seed, tuple(filter(None, frames)))


def _steps(state: State, bandit: Bandit) -> Iterator[Step]:
    journal = state.journal
    yield _said(
        "start",
        f"{counted(len(journal.arms), 'arm')}, and {counted(journal.budget, 'trial')} in at most "
        f"{counted(journal.most_batches, 'batch')}. The {'lowest' if journal.minimise else 'highest'} outcome is best.",
        Phase("start", is_batch=False),
        *map(PerArm, (quantities.PLAN, quantities.OWN, quantities.MARGIN)),
        Gauge(quantities.CHANCE, note="weighed after each batch"),
        *([Gauge(quantities.FIT, note="tested after each batch")] if state.features.size else []),
    )
    for number, (batch, tally) in enumerate(zip(journal.batches, state.tallies, strict=True), start=1):
        planned = _planned(state, batch.plan)
        yield _said("plan", batch.plan.why, Phase("recorded"), planned)
        bandit.pull(tally.trials)
        tried = listed([journal.names[arm] for arm in np.flatnonzero(tally.trials).tolist()])
        how = "as planned" if (tally.trials == planned.values).all() else "which differs from the plan"
        yield _said("results", f"Batch {number} ran {counted(int(tally.trials.sum()), 'trial')} of {tried}, {how}.")
        yield from _findings(state if number == len(journal.batches) else state.after(number))
    if state.plan:
        yield _said(
            "plan", f"{wording.what_to_do(state)} {state.plan.why}", Phase("to run"), _planned(state, state.plan)
        )
    else:
        yield _said(
            "end", f"{wording.what_to_do(state)} {wording.about_the_leader(state)}", Withdrawn(quantities.PLAN.key)
        )


def _said(key: str, sentence: str, *readings: Reading) -> Step:
    """Names may hold braces, so the sentence is passed as a value and not as a template."""
    return Step(key, "{sentence}", *readings, sentence=sentence)


def _planned(state: State, plan: Plan) -> PerArm:
    return PerArm(quantities.PLAN, np.array([plan.trials.get(name, 0) for name in state.journal.names], float))


def _findings(state: State) -> Iterator[Step]:
    verdict = state.verdict
    assert verdict
    fit, places = verdict.fit, wording.places(verdict)
    own = verdict.intervals(fit.own)
    by_model = verdict.intervals(fit.model) if fit.model else None
    standing = Standing(
        verdict.leader, verdict.rival, own, by_model if verdict.uses_model else None, verdict.minimise, places
    )
    sentences = wording.about_a_stray_outcome(state), wording.about_the_noise(verdict), wording.about_the_drift(verdict)
    margins = verdict.margins(fit.own)
    errors = np.where(np.isnan(margins), np.nan, fit.own.errors)
    yield _said(
        "estimate",
        " ".join(filter(None, sentences)),
        standing,
        PerArm(quantities.OWN, own[0]),
        PerArm(quantities.MARGIN, margins, {"factor": margins / errors, "error": errors}),
        *([] if by_model is None else [PerArm(quantities.MODEL, by_model[0])]),
        *([Scalar(quantities.NOISE, fit.noise)] if fit.freedom else []),
    )
    if fit.model:
        chance = fit.chance_of_misfit
        test = (
            Gauge(quantities.FIT, note="cannot be tested yet")
            if chance is None
            else Gauge(quantities.FIT, chance, MISFIT_LEVEL)
        )
        yield _said(
            "fit",
            wording.about_the_model(verdict),
            test,
            *([] if verdict.uses_model else [Withdrawn(quantities.MODEL.key)]),
        )

    level = Scalar(quantities.SURE_FROM, verdict.sure_from, {"B": verdict.most_batches})
    chance = verdict.own_chance
    test = (
        Gauge(quantities.CHANCE, note="some arm cannot be compared yet")
        if chance is None
        else Gauge(quantities.CHANCE, chance, level)
    )
    model_chance = verdict.model_chance if verdict.uses_model else None
    beside = (
        Withdrawn(quantities.MODEL_CHANCE.key)
        if model_chance is None
        else Scalar(quantities.MODEL_CHANCE, model_chance)
    )
    yield _said("verdict", wording.about_the_leader(state), test, beside)
