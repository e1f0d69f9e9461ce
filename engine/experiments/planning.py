"""What to run next.

Batch 1 tries every arm, and repeats enough of them to measure the noise. Each later batch has three parts:

    advice:   what the algorithm asks for, unless this is the last batch, whose results it could not use
    checks:   trials of the rivals that are not yet ruled out
    control:  the leader, so that this batch's offset can be told from the arms' differences

The leader gets what is left over in the last batch. Once it is sure, it gets all that remains.
"""

import math

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.errors import BanditscopeError
from ..common.formatting import counted
from ..common.rounding import apportion
from ..optimize.design import optimal_design
from ..optimize.exact_design import whole_trials
from ..problem.streams import Purpose, random_stream
from .adviser import advice, checked_choice
from .checks import checks_of_rivals
from .fit import with_intercept
from .journal import Journal, Plan
from .tally import Tally
from .verdict import Verdict

FIRST_SHARE = 0.3  # of an average batch: 10% of the budget with three batches
USEFUL_REPEATS = 4  # of each arm in batch 1, as far as an average batch allows
SPARE_TRIALS = 10  # beyond one for each unknown, to measure the noise with


def first_plan(journal: Journal, features: Floats) -> Plan:
    arms, budget, batches = len(features), journal.budget, journal.most_batches
    most = budget if batches == 1 else math.ceil(2 * budget / 3)  # something should be left to learn with
    if budget >= arms:
        size = max(FIRST_SHARE * budget / batches, min(USEFUL_REPEATS * arms, budget / batches))
        size = max(arms * round(size / arms), arms + SPARE_TRIALS)
        size = budget if batches == 1 else max(min(size, most), min(arms + 1, budget))
        counts = apportion(size, np.ones(arms, np.int64), _lots(journal))
        repeats = "so that repeats measure the noise" if size > arms else "which is all that the budget allows"
        how_often = "once" if size == arms else "evenly"
        return _plan(journal, counts, f"Every arm is tried {how_often}, {repeats}.")

    coordinates = with_intercept(features) if features.size else np.empty((0, arms))
    unknowns = coordinates.shape[1]
    if budget <= unknowns:
        raise BanditscopeError(
            f"A budget of {budget:,} is too small: it takes {counted(min(unknowns + 1, arms), 'trial')} to rate "
            f"{counted(arms, 'arm')} even once. Raise it, or try fewer arms or features."
        )
    size = max(min(max(budget // batches, unknowns + SPARE_TRIALS), most), unknowns + 1)
    counts, _ = whole_trials(coordinates, optimal_design(coordinates).weights, size)
    return _plan(
        journal, counts, "The budget cannot try every arm, so these trials measure the model as well as can be."
    )


def later_plan(journal: Journal, features: Floats, tally: Tally, verdict: Verdict) -> Plan:
    remaining, batches_left = journal.budget - int(tally.trials.sum()), journal.most_batches - len(journal.batches)
    leader, name = verdict.leader, journal.names[verdict.leader]
    if verdict.sure:
        return Plan(why=f"{name} is sure to be best, so all that remains goes to it.", trials={name: remaining})

    even_share = math.ceil(remaining / batches_left)
    wanted, why = _advice(journal, features, tally, verdict, remaining) if batches_left > 1 else (None, "")
    checks = checks_of_rivals(verdict, even_share, is_last=batches_left == 1)
    counts = checks if wanted is None else np.maximum(wanted * min(remaining / wanted.sum(), 1.0), checks)

    # Against rivals with n₁, n₂, … trials, a control of √(n₁² + n₂² + …) makes the comparisons most precise.
    rivals = np.delete(counts, leader)
    counts[leader] = max(counts[leader], math.hypot(*rivals), 1.0)
    if batches_left == 1:
        counts[leader] = max(counts[leader], remaining - rivals.sum())
    size = min(round(counts.sum()), remaining)
    whole = apportion(size, counts, _lots(journal))
    if not whole[leader]:
        whole[whole.argmax()] -= 1
        whole[leader] = 1

    if whole[leader] == size:
        rest = f"All its trials go to the leader, {name}."
    elif wanted is None:
        rest = f"The leader, {name}, is tried against the rivals that are not yet ruled out."
    else:
        rest = f"Rivals that are not yet ruled out get some trials too, and the leader, {name}, is the control."
    return _plan(journal, whole, f"{why or 'This is the last batch.'} {rest}")


def _advice(
    journal: Journal, features: Floats, tally: Tally, verdict: Verdict, remaining: int
) -> tuple[Floats | None, str]:
    """Results are facts, and must be recorded even where no algorithm can plan from them."""
    if not verdict.fit.freedom:
        return None, "The noise is not yet known."
    try:
        choice = checked_choice(journal.algorithm, journal.most_batches)
        wanted = advice(choice, features, tally, verdict, remaining, journal.seed)
    except BanditscopeError as error:
        return None, f"The algorithm could not plan ({error})"
    if wanted is None:
        return None, f"The planner ({choice.name}) would stop exploring here, but the leader is not sure yet."
    by = "the model" if verdict.uses_model else "each arm's own results"
    return wanted, f"Going by {by}, {choice.name} asks for {counted(min(round(wanted.sum()), remaining), 'trial')}."


def _lots(journal: Journal) -> np.random.Generator:
    return random_stream(journal.seed, f"batch {len(journal.batches) + 1}", Purpose.ALGORITHM)


def _plan(journal: Journal, counts: Ints, why: str) -> Plan:
    return Plan(
        why=why, trials={name: count for name, count in zip(journal.names, counts.tolist(), strict=True) if count}
    )
