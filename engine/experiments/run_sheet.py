"""A plan as a sheet to fill in: a row for each trial, in random order, so that no drift favours an arm."""

from typing import Any

import numpy as np

from ..common.csv_text import rows_of
from ..common.formatting import percent, printable
from ..inputs.spreadsheet.column import folded
from ..problem.streams import Purpose, random_stream
from ..studies.report.tables import TextTable
from .journal import Journal, Plan
from .result_columns import HEADERS

MOST_ROWS = 100_000  # past that, nobody fills in a row a trial


def settings_of(journal: Journal) -> dict[str, list[float | str]]:
    """By the user's own headers. A whole number loses its .0."""
    tables = [arm.settings or arm.features for arm in journal.arms]
    values = {header: [table.get(header, "") for table in tables] for header in tables[0]}
    return {
        header: [
            int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
            for value in column
        ]
        for header, column in values.items()
    }


def plan_table(journal: Journal, plan: Plan) -> TextTable:
    """A row for each arm that is to be tried."""
    settings, size = settings_of(journal), sum(plan.trials.values())
    rows = [
        [
            name,
            *(printable(str(values[arm])) for values in settings.values()),
            f"{plan.trials[name]:,}",
            percent(plan.trials[name] / size),
        ]
        for arm, name in enumerate(journal.names)
        if plan.trials.get(name)
    ]
    return TextTable(["arm", *map(printable, settings), "trials", "share"], rows, names=1)


def run_sheet(journal: Journal, plan: Plan) -> list[dict[str, Any]]:
    batch = len(journal.batches) + 1
    counts = np.array([plan.trials.get(name, 0) for name in journal.names])
    if counts.sum() <= MOST_ROWS:
        rng = random_stream(journal.seed, f"batch {batch}", Purpose.SHUFFLE)
        arms = rng.permutation(np.repeat(np.arange(len(counts)), counts)).tolist()
        before, after = {"run": range(1, len(arms) + 1)}, {"outcome": [None] * len(arms)}
    else:
        arms = np.flatnonzero(counts).tolist()
        before, after = {}, {"trials": counts[arms], "mean": [None] * len(arms), "sd": [None] * len(arms)}
    names = journal.names
    settings = {
        f"{header} (setting)" if folded(header) in HEADERS else header: [values[arm] for arm in arms]
        for header, values in settings_of(journal).items()
    }
    return rows_of({"batch": [batch] * len(arms), **before, "arm": [names[arm] for arm in arms]}, settings, after)
