"""What an experiment says about itself. The status, the app and the replay share these sentences."""

import math

import numpy as np

from ..common.formatting import counted, listed, number
from .state import State
from .verdict import Verdict

LEAST_TO_STRAY_FROM = 10


def chance_text(chance: float) -> str:
    """Rounded down, so that 99.7% never looks like the 99.75% that it falls short of."""
    if chance >= 0.9999:
        return "over 99.99%"
    places = 2 if chance >= 0.99 else 0
    return f"{math.floor(100 * chance * 10**places + 1e-9) / 10**places:g}%"


def places(verdict: Verdict) -> int:
    """The decimal places that show the estimates' errors, however large their common part is."""
    own = verdict.fit.own
    size, error = float(np.nanmax(np.abs(own.means))) or 1.0, float(own.errors.min())
    if not (verdict.fit.freedom and 1e-10 * size < error < math.inf):
        error = size / 200
    return -math.floor(math.log10(error / 2))


def about_the_noise(verdict: Verdict) -> str:
    fit = verdict.fit
    if fit.is_binary:
        return "The outcomes are 0 or 1, so each estimate is a rate."
    if not fit.freedom:
        return "No arm has been repeated, so the noise is not known and there are no intervals."
    by = "repeats of the same arm" if fit.noise_is_own else "the model alone, since no arm has been repeated"
    return f"One trial varies by about {number(fit.noise, 2)}, going by {by}."


def about_the_drift(verdict: Verdict) -> str:
    offsets = verdict.fit.own.offsets
    if len(offsets) < 2:
        return ""
    if np.isinf(verdict.fit.own.errors[~np.isnan(verdict.fit.own.means)]).any():
        return "Some batch shares no arm with the others, so its results cannot be told from a change of conditions."
    change = float(offsets[-1] - offsets[0])
    way = f"{number(abs(change), 2)} {'higher' if change > 0 else 'lower'}" if change else "no higher"
    return f"For the same arms, batch {len(offsets)} ran {way} than batch 1. The estimates allow for that."


def about_the_model(verdict: Verdict) -> str:
    chance = verdict.fit.chance_of_misfit
    if verdict.fit.model is None:
        return "The arms have no features, so each is rated by its own results."
    if chance is None:
        return "The model cannot be tested, as the results have nothing to spare for that."
    if verdict.fits_model:
        return f"The results do not contradict the model (p = {number(chance, 2)})."
    p = f"p = {number(chance, 2)}" if chance >= 0.001 else "p < 0.001"
    return f"The model does not fit ({p}), so it is dropped. You need do nothing: each arm is rated by its own results."


def about_a_stray_outcome(state: State) -> str:
    """A slipped decimal point can decide an experiment. But such an outcome may be real, so it is only pointed out."""
    rows = [
        (outcome, result.arm, batch.number)
        for batch in state.journal.batches
        for result in batch.results
        for outcome in result.outcomes or ()
    ]
    if len(rows) < LEAST_TO_STRAY_FROM:
        return ""
    rows.sort()
    for (outcome, arm, batch), others in ((rows[-1], rows[:-1]), (rows[0], rows[1:])):
        low, high = others[0][0], others[-1][0]
        if max(outcome - high, low - outcome) > high - low > 0:
            return (
                f"Check batch {batch}: {arm} has an outcome of {number(outcome, 8)}, and all others lie from "
                f"{number(low, 8)} to {number(high, 8)}. If that is a slip, undo, mend it and record again."
            )
    return ""


def about_the_leader(state: State) -> str:
    verdict, names = state.verdict, state.journal.names
    if verdict is None:
        return "Nothing is recorded yet."
    leader, own, model = names[verdict.leader], verdict.own_chance, verdict.model_chance
    by_model = (
        f" By the model, the leader's chance is {chance_text(model)}."
        if model is not None and verdict.uses_model
        else ""
    )
    if own is None:
        untried = [names[arm] for arm in np.flatnonzero(np.isnan(verdict.fit.own.means)).tolist()]
        why = f"{listed(untried)} {'has' if len(untried) == 1 else 'have'} not been tried" if untried else ""
        return f"{leader} leads, but is not sure: {why or 'the results cannot yet compare all arms'}.{by_model}"
    chance = f"By the arms' own results, the chance that {leader} is best is {chance_text(own)}"
    if verdict.sure:
        return f"{leader} is best, and that is sure. {chance}.{by_model}"
    if (best := verdict.best_of(verdict.fit.own)) == verdict.leader:
        rival = f"its closest rival is {names[verdict.rival]}"
    else:
        rival = f"{names[best]} has the best results of its own"
    needed = f"{chance_text(verdict.sure_from)} would be sure"
    return f"{leader} leads, but is not sure: {rival}. {chance}, and {needed}.{by_model}"


def what_to_do(state: State) -> str:
    verdict, plan = state.verdict, state.plan
    leader = state.journal.names[verdict.leader] if verdict else ""
    if plan is None:
        more = "" if verdict and verdict.sure else " To find out more, raise budget and most_batches in the file."
        return f"The experiment is over. Choose {leader}.{more}"
    size = sum(plan.trials.values())
    if verdict and verdict.sure:
        return f"You can stop here, and choose {leader}. Or give it the {counted(size, 'trial')} that remain."
    return f"Run batch {len(state.tallies) + 1}: {counted(size, 'trial')} of {counted(len(plan.trials), 'arm')}."
