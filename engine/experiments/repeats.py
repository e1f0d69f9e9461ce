"""Results that are already recorded must not count twice, however they come back."""

import numpy as np

from ..common.errors import BanditscopeError
from ..common.formatting import counted
from .journal import Result
from .results import Rows
from .state import State

NEARLY_ALL, FEW_VALUES = 0.8, 6
TO_CORRECT = "To correct a batch, undo it and record all its results from one file."
IF_NEW = "If they really are new, pass `again`."


def new_rows(rows: Rows, state: State, again: bool) -> Rows:
    """A sheet that has grown batch by batch is fine, if it says which batch each row is of."""
    if rows.batches is not None:
        rows = _of_the_next_batch(rows, state)
    if not again:
        _check_that_they_are_new(rows, state)
    return rows


def _of_the_next_batch(rows: Rows, state: State) -> Rows:
    assert rows.batches is not None
    coming = len(state.tallies) + 1
    if np.isnan(rows.batches).all() or (np.nan_to_num(rows.batches, nan=coming) == coming).all():
        return rows
    if np.isnan(rows.batches).any():
        blank = np.isnan(rows.batches)
        raise BanditscopeError(
            f"The batch is blank in {counted(int(blank.sum()), 'row')}, the first of which is a result of "
            f"{rows.names[rows.arms[blank][0]]}. Fill in that column."
        )
    for number in np.unique(rows.batches).tolist():
        if number not in range(1, coming + 1):
            raise BanditscopeError(f"It holds results of batch {number:g}, but batch {coming} comes next.")
        if number < coming and not rows.only(rows.batches == number).tally.equals(state.tallies[int(number) - 1]):
            raise BanditscopeError(f"Batch {number:g} is recorded already, with other results than these. {TO_CORRECT}")
    if not (rows.batches == coming).any():
        raise BanditscopeError(f"These results are recorded already, as batch {rows.batches.max():g}.")
    rows.remarks.append(f"{counted(int((rows.batches < coming).sum()), 'row')} of earlier batches passed over")
    return rows.only(rows.batches == coming)


def _check_that_they_are_new(rows: Rows, state: State) -> None:
    tally, running = rows.tally, rows.trials.cumsum()
    for number, earlier in enumerate(state.tallies, start=1):
        if tally.equals(earlier):
            raise BanditscopeError(f"These results are recorded already, as batch {number}. {IF_NEW}")
        size = int(earlier.trials.sum())
        for end, part in (("first", running <= size), ("last", running > running[-1] - size)):
            if part.any() and rows.only(part).tally.equals(earlier):
                raise BanditscopeError(
                    f"Its {end} {counted(int(part.sum()), 'row')} are recorded already, as batch {number}. "
                    f"Take them out, or add a column headed batch. {IF_NEW}"
                )
    results = rows.results()
    for batch in state.journal.batches:
        if _are_nearly_the_same(results, batch.results):
            raise BanditscopeError(f"These results are nearly those of batch {batch.number}. {TO_CORRECT} {IF_NEW}")
    if state.tallies and state.plan:
        so_far = np.sum([earlier.trials for earlier in state.tallies], axis=0)
        planned = np.array([state.plan.trials.get(name, 0) for name in rows.names])
        is_near_the_totals = np.abs(tally.trials - so_far - planned).sum() < np.abs(tally.trials - planned).sum() / 4
        if (tally.trials >= so_far).all() and is_near_the_totals and rows.batches is None:
            raise BanditscopeError(
                f"These look like the totals since the start. Give this batch's trials alone. {IF_NEW}"
            )


def _are_nearly_the_same(new: list[Result], old: list[Result]) -> bool:
    """As a sheet is after a few cells were mended. Where there are few different values, that can be chance."""

    def entries(results: list[Result]) -> set[tuple[str, int, object]]:
        return {
            (result.arm, place, value)
            for result in results
            for place, value in enumerate(result.outcomes or [(result.trials, result.successes, result.mean)])
        }

    new_entries, old_entries = entries(new), entries(old)
    shared = new_entries & old_entries
    is_most = len(shared) >= NEARLY_ALL * max(len(new_entries), len(old_entries))
    return is_most and len({value for _, _, value in shared}) >= FEW_VALUES
