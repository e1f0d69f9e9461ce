"""Which column of a table of results holds what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..common.errors import BanditscopeError, shown
from ..common.formatting import listed, printable
from ..inputs.spreadsheet.column import Column, folded
from ..inputs.spreadsheet.layout import Layout
from ..inputs.spreadsheet.options import FileOptions
from ..inputs.spreadsheet.roles import is_bookkeeping
from .journal import Journal

HEADERS = {
    "arm": "arms?|names?|variants?|treatments?|label",
    "batch": "batch",
    "outcome": "outcomes?|results?|reward|response",
    "trials": "trials|n|count|visitors|visits|impressions|sessions|(total )?users",
    "successes": "success(es)?|conversions|clicks|orders|purchases|sign.?ups|key events",
    "mean": "mean|average|avg",
    "sd": r"sd|s\.d\.|std|std?\.? ?dev|standard deviation",
}
FORMS = ({"outcome"}, {"trials", "successes"}, {"trials", "rate"}, {"trials", "mean", "sd"})
OPTIONS = {"trials": "trials_column", "successes": "outcome", "outcome": "outcome"}  # that name such a column
MANY_TRIALS = 20  # planned for each row. A row is then hardly one trial.


class ArmFinder:
    """Knows an arm by its name, also after a spreadsheet has changed its case, or made 7 of 007."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._exact = {name: arm for arm, name in enumerate(names)}
        self._loose: dict[str, int | None] = {}
        for arm, name in enumerate(names):
            self._loose[loosely(name)] = None if loosely(name) in self._loose else arm

    def find(self, cell: str) -> int | None:
        return self._exact[cell] if cell in self._exact else self._loose.get(loosely(cell))

    def knows(self, cell: str) -> bool:
        return bool(cell) and self.find(cell) is not None


def loosely(name: str) -> str:
    name = folded(printable(name)).removeprefix("'")  # a run sheet puts that before what looks like a formula
    return repr(float(name.replace(",", "."))) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", name) else name


class Columns(NamedTuple):
    """Those that are used."""

    arm: Column
    batch: Column | None
    values: dict[str, Column]  # one of the FORMS
    settings: list[Column]


def find_columns(layout: Layout, journal: Journal, finder: ArmFinder, options: FileOptions) -> Columns:
    has_no_trials = options.trials_column == "none"
    given = {"outcome": options.outcome, "trials": None if has_no_trials else options.trials_column}
    named = {key: layout.column(name) for key, name in given.items() if name is not None}
    settled = {"trials"} if options.trials_column is not None else set()
    settled |= {"outcome", "successes", "mean"} if "outcome" in named else set()

    of_an_arm = {folded(header) for header in journal.arms[0].settings or journal.arms[0].features}
    by_key, others, settings = dict(named), [], []
    for column in (column for column in layout.columns if column not in named.values()):
        header = folded(column.header)
        key = next((key for key, pattern in HEADERS.items() if re.fullmatch(pattern, header)), None)
        if header.endswith("(setting)") or (header in of_an_arm and header not in HEADERS):
            settings.append(column)
        elif key is None or key in settled or (key == "arm" and key in by_key):
            others.append(column)
        elif by_key.setdefault(key, column) is not column:
            cure = f"Name one with `{OPTIONS[key]}=COLUMN`." if key in OPTIONS else "Rename one."
            raise BanditscopeError(f"Both {by_key[key].title} and {column.title} may hold the {key}. {cure}")

    arm = by_key.pop("arm", None) or _column_of_arms(others, finder)
    batch = by_key.pop("batch", None)
    others = [column for column in others if column is not arm and not is_bookkeeping(column, layout)]
    values = _form_of(by_key, others, layout)
    planned = sum(journal.next.trials.values()) if journal.next else 0
    if "outcome" in values and others and len(arm.uses) == layout.rows <= planned / MANY_TRIALS and not has_no_trials:
        raise BanditscopeError(
            f"It has one row an arm, but {planned:,} trials were planned. Say which column counts them, with "
            "`trials_column=COLUMN`. If a row really is one trial, pass `trials_column=none`."
        )
    return Columns(arm, batch, values, settings)


def _form_of(by_key: dict[str, Column], others: list[Column], layout: Layout) -> dict[str, Column]:
    """`others` are measurements with headers that say nothing. One that is used is taken out of it."""
    values = dict(by_key)
    if len(others) == 1 and (not values or (values.keys() == {"trials"} and "%" in others[0].text)):
        values["outcome"] = others.pop()
    elif values.keys() == {"successes"} and set(values["successes"].uses) <= {
        "0",
        "1",
        *(values["successes"].code or ()),
    }:
        values = {"outcome": values["successes"]}
    if {"trials", "outcome"} <= values.keys():
        outcome = values.pop("outcome")
        values["mean" if "sd" in values else "rate" if "%" in outcome.text else "successes"] = outcome

    if "outcome" in values and not values["outcome"].uses and len(others) == 1:
        raise BanditscopeError(
            f"The outcome is blank. If {others[0].title} holds it, pass `outcome={others[0].reference}`."
        )
    if set(values) not in FORMS:
        raise BanditscopeError(
            "Results have the columns arm,outcome; or arm,trials,successes; or arm,trials,mean,sd. This has "
            f"{listed([column.name for column in layout.columns], most=8)}. Name what was measured with "
            "`outcome=COLUMN`, and any count of trials with `trials_column=COLUMN`."
        )
    return values


def _column_of_arms(columns: list[Column], finder: ArmFinder) -> Column:
    """Where no header says. If the names are numbers, a count of the rows may look like them."""
    shares = {c: sum(map(finder.knows, c.cells[:200])) / len(c.cells[:200]) for c in columns}
    best = [column for column, share in shares.items() if share == max(shares.values()) > 0]
    if len(best) != 1:
        found = f"Both {best[0].title} and {best[1].title} may hold" if best else "No column holds"
        raise BanditscopeError(f"{found} the arms' names, such as {shown(finder.names[0])}. Head the right one arm.")
    return best[0]
