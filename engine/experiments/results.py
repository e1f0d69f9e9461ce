"""Reads the results of a batch from a table: one row a trial, or one row an arm."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..common import limits
from ..common.arrays import Floats, Ints, Mask, plain
from ..common.errors import BanditscopeError, shown, unknown
from ..inputs.spreadsheet.column import Column, incomplete_rows
from ..inputs.spreadsheet.layout import read_layout, row_list
from ..inputs.spreadsheet.numbers import OTHER_MARK
from ..inputs.spreadsheet.options import FileOptions
from .journal import Journal, Result
from .result_columns import ArmFinder, find_columns, loosely
from .tally import Tally, pooled

MOST_OUTCOMES_KEPT = 5000  # in one batch. Past that, the file holds each arm's mean and sd.
NO_NUMBER = "Mend it. If that trial failed, delete its row."


@dataclass(frozen=True)
class Rows:
    """Each row's arm, and its trials with their mean and squares."""

    names: Sequence[str]
    arms: Ints
    trials: Floats
    means: Floats
    squares: Floats
    batches: Floats | None  # if the table says which batch each row is of
    remarks: list[str]

    def only(self, which: Mask) -> Rows:
        parts = (self.arms[which], self.trials[which], self.means[which], self.squares[which])
        return Rows(self.names, *parts, None if self.batches is None else self.batches[which], self.remarks)

    @property
    def tally(self) -> Tally:
        return pooled(self.arms, self.trials, self.means, self.squares, len(self.names))

    def results(self) -> list[Result]:
        tally = self.tally
        is_binary = tally.is_binary
        keeps_outcomes = len(self.arms) <= MOST_OUTCOMES_KEPT and bool((self.trials == 1).all())
        results = []
        for arm in np.flatnonzero(tally.trials).tolist():
            name, trials, mean = self.names[arm], tally.trials.item(arm), tally.means.item(arm)
            if is_binary:
                results.append(Result(arm=name, trials=trials, successes=round(trials * mean)))
            elif keeps_outcomes:
                results.append(Result(arm=name, outcomes=self.means[self.arms == arm].tolist()))
            else:
                sd = (tally.squares.item(arm) / max(trials - 1, 1)) ** 0.5
                # 15 figures give back what was typed, without the rounding of the sums.
                results.append(Result(arm=name, trials=trials, mean=float(f"{mean:.15g}"), sd=float(f"{sd:.15g}")))
        return results


def read_results(source: Path | Any, journal: Journal, options: FileOptions) -> Rows:
    finder = ArmFinder(journal.names)
    if isinstance(source, Mapping):
        source = _records(source)
    layout = read_layout(source, options, lambda row: any(finder.knows(cell) for cell in row.cells))
    columns = find_columns(layout, journal, finder, options)
    decimal = _decimal_of_counts(columns.values, options) or layout.decimal_of(list(columns.values.values()), options)
    values = {key: column.numbers(decimal, NO_NUMBER) for key, column in columns.values.items()}
    trials = values.get("trials", np.ones(layout.rows))

    found = {cell: finder.find(cell) for cell in set(columns.arm.cells)}
    for index, cell in enumerate(columns.arm.cells):
        if found[cell] is None:
            problem = unknown("arm", cell, journal.names) if cell else "The arm's name is blank."
            raise BanditscopeError(f"{columns.arm.where(index)}: {problem}")
    arms = [found[cell] for cell in columns.arm.cells]
    _check_settings(columns.settings, arms, journal.names)
    if "rate" in values:
        values["successes"] = np.rint(values["rate"] * trials)
    # No trials need no outcome, and one has no sd.
    needed = [
        column.without(trials < (2 if key == "sd" else 1)) if key != "trials" else column
        for key, column in columns.values.items()
    ]
    lacking = _rows_that_lack_a_value(needed, options)
    kept = ~np.isin(columns.arm.row_numbers, lacking) & (trials != 0)
    _check_values(values, columns.values, kept)
    if not kept.any():
        raise BanditscopeError("It holds no trial.")
    limits.TRIALS.check(int(trials[kept].sum()))

    means = (
        values["successes"] / np.maximum(trials, 1)
        if "successes" in values
        else values.get("mean", values.get("outcome"))
    )
    assert means is not None
    squares = (
        trials * means * (1 - means)
        if "successes" in values
        else (trials - 1) * np.nan_to_num(values.get("sd", 0.0)) ** 2
    )
    used = [f"{key} from {column.title}" for key, column in {"arm": columns.arm, **columns.values}.items()]
    dropped = [f"{row_list(lacking)} dropped for a missing value"] if lacking else []
    batches = columns.batch.numbers(".") if columns.batch else None
    remarks = [*used, *layout.remarks, *dropped]
    return Rows(journal.names, np.array(arms), trials, means, squares, batches, remarks).only(kept)


def _decimal_of_counts(columns: dict[str, Column], options: FileOptions) -> str | None:
    """1,200 trials cannot be 1.2."""
    cells = columns["trials"].uses if "trials" in columns and not options.decimal else ()
    marks = (re.fullmatch(r"[1-9]\d{0,2}([.,])(?!000)\d{3}", cell) for cell in cells)
    return next((OTHER_MARK[found[1]] for found in marks if found), None)


def _check_settings(settings: list[Column], arms: list[int | None], names: Sequence[str]) -> None:
    """Someone who tried other settings may have changed those on the sheet, and left the name."""
    for column in settings:
        loose, first = {cell: loosely(cell) for cell in set(column.cells)}, {}
        for index, (arm, cell) in enumerate(zip(arms, column.cells, strict=True)):
            if cell and arm is not None and loose[first.setdefault(arm, cell)] != loose[cell]:
                raise BanditscopeError(
                    f"{column.where(index)}: {names[arm]} has {shown(cell)} here, and {shown(first[arm])} above. "
                    "Arms go by name, so give each row the name of what was really tried."
                )


def _records(results: Mapping[Any, Any]) -> list[dict[str, Any]]:
    """From Python: for each arm its outcomes, or a dict such as {"trials": 250, "successes": 17}."""
    records = []
    for name, given in results.items():
        if isinstance(given, Mapping):
            records.append({"arm": name, **given})
        else:
            records += [{"arm": name, "outcome": outcome} for outcome in plain(np.atleast_1d(given))]
    return records


def _rows_that_lack_a_value(columns: list[Column], options: FileOptions) -> list[int]:
    lacking: set[int] = set()
    for column in columns:
        incomplete = incomplete_rows([column], len(column.cells), options.drop_missing)
        lacking |= {column.row_numbers[index] for index in np.flatnonzero(incomplete).tolist()}
    return sorted(lacking)


def _check_values(values: dict[str, Floats], columns: dict[str, Column], kept: Mask) -> None:
    def refuse(key: str, is_bad: Mask, rule: str) -> None:
        if (kept & is_bad).any():
            index = int((kept & is_bad).argmax())
            raise BanditscopeError(f"{columns[key].where(index)}: {shown(columns[key].cells[index])} {rule}.")

    for key in ("trials", "successes"):
        if key in columns:
            refuse(key, (values[key] < 0) | (values[key] != np.rint(values[key])), "is not a whole number from 0")
    if "rate" in columns:
        refuse("rate", (values["rate"] < 0) | (values["rate"] > 1), "is no rate from 0 to 100%")
    if "successes" in columns:
        refuse("successes", values["successes"] > values["trials"], "is more than the trials")
    if "sd" in values:
        refuse("sd", values["sd"] < 0, "cannot be a standard deviation")
