"""From a table to arms: find its layout, give each column a role, build the model's columns, and merge repeats."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...common import limits
from ...common.arrays import Floats
from ...common.errors import BanditscopeError, shown
from ...optimize.conditioning import feature_scales
from ...problem.checks import checked_arms, checked_names
from .cells import Row, Sheet, cell_text
from .column import Column, folded, incomplete_rows
from .fit import Observations
from .layout import Layout, layout_of, read_layout, row_list
from .model import Term, model_terms
from .options import Doubt, TableOptions
from .report import describe
from .roles import Role, Roles, find_roles

MOST_PARTS_OF_A_NAME = 4
TOP_ROWS, LEFT_COLUMNS = 200, 8
TOTALS = re.compile(r"(?i)success(es)?|conversions|clicks|purchases|orders|sign-?ups|total.*|sum.*")
MEANS = re.compile(r"(?i)mean.*|average.*|.*rate")

Settings = dict[str, list[float | str]]  # for each column that is a feature, each arm's value as the user knows it


@dataclass(frozen=True)
class ArmTable:
    """What a table says: its arms, and any outcomes."""

    names: tuple[str, ...]
    features: Floats  # arms × the model's columns, of which there may be none
    feature_names: tuple[str, ...]
    settings: Settings
    observations: Observations | None
    report: str


def read_table(source: Path | Any, options: TableOptions, merges_nameless: bool = False) -> ArmTable:
    """Nameless rows that are alike count as one arm in data, and as two in a list of arms, unless `merges_nameless`."""
    layout = read_layout(
        source, options, check_early=lambda sheet: _check_size_by_its_edges(sheet, options, merges_nameless)
    )
    roles = find_roles(layout, options)
    if not roles.features and not roles.only(Role.NAME):
        raise BanditscopeError("It has no column to use as a feature. Is `delimiter` needed?")
    merges = _merges(roles, options, merges_nameless)
    if not merges:
        limits.check_shape(layout.rows, len(roles.features))

    numeric = roles.all(Role.NUMBER, Role.OUTCOME, Role.TRIALS)
    decimal = layout.decimal_of(numeric, options)
    layout, roles = _complete(layout, roles, options)
    numbers = {
        c: c.numbers(decimal, _advice(c, roles, layout)) for c in roles.all(Role.NUMBER, Role.OUTCOME, Role.TRIALS)
    }
    terms = model_terms({column: numbers.get(column) for column in roles.features}, layout, options)
    matrix = np.column_stack([np.empty((layout.rows, 0)), *(term.values for term in terms)])

    labels = _labels(roles, numbers, layout.rows)
    firsts = _first_row_of_each_arm(labels, matrix) if merges else list(range(layout.rows))
    limits.check_shape(len(firsts), len(terms))
    features = _checked(matrix[firsts], terms) if terms else matrix[firsts]
    names = options.names if isinstance(options.names, list) else [labels[row] for row in firsts]
    settings = {column.name: _settings(column, numbers.get(column), firsts) for column in roles.features}
    observations = _observations(matrix, numbers, roles, options)

    remarks = ["decimal commas"] if decimal == "," else []
    if observations and (unmeasured := layout.rows - len(observations.means)):
        remarks.append(f"{unmeasured:,} without an outcome, kept outside the fit")
    feature_names = tuple(term.name for term in terms)
    report = describe(source, replace(layout, remarks=layout.remarks + remarks), roles, len(firsts), feature_names)
    return ArmTable(checked_names(names, len(firsts)), features, feature_names, settings, observations, report)


def _merges(roles: Roles, options: TableOptions, merges_nameless: bool) -> bool:
    is_data = bool(roles.only(Role.OUTCOME) or roles.only(Role.NAME)) or merges_nameless
    return options.merge and is_data and not isinstance(options.names, list)


def _check_size_by_its_edges(sheet: Sheet, options: TableOptions, merges_nameless: bool) -> None:
    """Millions of cells take a second to sort out. The top rows show the features, and the left columns the rows."""
    if sum(len(row.cells) for row in sheet.rows) <= limits.ENTRIES.most:
        return
    top = sheet.rows[:TOP_ROWS]
    left = [Row(number, cells[:LEFT_COLUMNS]) for number, cells in sheet.rows if any(cells[:LEFT_COLUMNS])]
    try:
        roles = find_roles(layout_of(sheet._replace(rows=top), options), options)
        rows = layout_of(sheet._replace(rows=left), options).rows
    except BanditscopeError:  # the whole table will settle it
        return
    if not _merges(roles, options, merges_nameless):
        limits.check_shape(rows, len(roles.all(Role.NUMBER)))


def _complete(layout: Layout, roles: Roles, options: TableOptions) -> tuple[Layout, Roles]:
    """Without the rows that lack a feature."""
    dropped = incomplete_rows(roles.features, layout.rows, options.drop_missing)
    if not dropped.any():
        return layout, roles
    rest = {column: column.without(dropped) for column in layout.columns}
    numbers = [layout.columns[0].row_numbers[index] for index in np.flatnonzero(dropped).tolist()]
    remarks = [*layout.remarks, f"{row_list(numbers)} dropped for a missing value"]
    return (
        replace(layout, columns=list(rest.values()), remarks=remarks),
        Roles({rest[c]: role for c, role in roles.of.items()}, {rest[c]: why for c, why in roles.reasons.items()}),
    )


def _advice(column: Column, roles: Roles, layout: Layout) -> str:
    if roles.of[column] is not Role.NUMBER:
        return "Mend it. An outcome must be numbers, or yes and no." if roles.of[column] is Role.OUTCOME else "Mend it."
    name = column.reference
    cures = [f"`factors={name}`", f"`leave_out={name}`", *([] if roles.only(Role.NAME) else [f"`names={name}`"])]
    advice = f"Mend it, or say what the column is, with {' or '.join(cures)}."
    if column.written(column.cells[0]):
        return advice
    return f"{advice} To pass over rows at the top, use `skip_rows`{'' if layout.has_header else ' or `header=true`'}."


def _labels(roles: Roles, numbers: dict[Column, Floats], rows: int) -> list[str]:
    """Each row's name. Without a column of them, a few settings with a factor among them make one."""
    if names := roles.only(Role.NAME):
        return list(names.cells)
    if not roles.only(Role.FACTOR) or len(roles.features) > MOST_PARTS_OF_A_NAME:
        return [""] * rows
    settings = [_settings(column, numbers.get(column), list(range(rows))) for column in roles.features]
    return [" ".join(map(cell_text, values)) for values in zip(*settings, strict=True)]


def _first_row_of_each_arm(labels: list[str], matrix: Floats) -> list[int]:
    firsts: dict[tuple[str, bytes], int] = {}
    for row, (label, features) in enumerate(zip(labels, matrix + 0.0, strict=True)):  # + 0.0 turns −0 into 0
        firsts.setdefault((folded(label), features.tobytes()), row)
        if len(firsts) > limits.ARMS.most:
            limits.ARMS.check(len(firsts), f"counting up to row {row + 1:,} of the data")
    return list(firsts.values())


def _checked(features: Floats, terms: list[Term]) -> Floats:
    arms = checked_arms(features)
    for term, scale in zip(terms, feature_scales(arms), strict=True):
        if not scale and term.values.any():
            raise BanditscopeError(
                f"{shown(term.name)} is too small to tell from rounding. Give it other units, or use `leave_out`."
            )
    return arms


def _settings(column: Column, numbers: Floats | None, rows: list[int]) -> list[float | str]:
    """Plain numbers as numbers, and as text whatever says more than its number does."""
    if numbers is None or column.unit or "%" in column.text or (column.code and "+" not in column.code):
        return [column.levels[column.cells[row]] for row in rows]
    return numbers[rows].tolist()


def _observations(
    matrix: Floats, numbers: dict[Column, Floats], roles: Roles, options: TableOptions
) -> Observations | None:
    outcome, counts = roles.only(Role.OUTCOME), roles.only(Role.TRIALS)
    if outcome is None:
        if counts:
            raise BanditscopeError("A column of trials weighs an outcome. Name that with `outcome=COLUMN`.")
        return None
    values = numbers[outcome]
    trials = numbers[counts] if counts else np.ones(len(values))
    measured = ~np.isnan(values) & (trials != 0)
    if not measured.any():
        raise BanditscopeError(f"The outcome, {outcome.title}, has no value yet.")
    if counts and (is_bad := measured & ~(trials > 0)).any():
        raise BanditscopeError(f"{counts.where(int(is_bad.argmax()))}: the outcome needs a positive number of trials.")
    values, trials = values[measured], trials[measured]
    if counts and _holds_totals(outcome, values, options):
        values = values / trials
    return Observations(matrix[measured], values, trials)


def _holds_totals(outcome: Column, values: Floats, options: TableOptions) -> bool:
    if options.totals is not None:
        return options.totals
    if TOTALS.fullmatch(outcome.header):
        return True
    if MEANS.fullmatch(outcome.header) or "%" in outcome.text:
        return False
    if (values == np.rint(values)).all() or values.max() > 1:
        raise Doubt(
            f"The outcome, {outcome.title}, may be the total of a row's trials, or their mean. Say which, with "
            "`totals=true` or `totals=false`; or pass `trials_column=none`.",
            {"trials_column": "none"},
        )
    return False
