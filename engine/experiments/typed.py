"""One arm's results, as they are typed in the app: `2.1 1.9 2.4`, or `17 of 250`."""

import re

import numpy as np

from ..common.errors import BanditscopeError
from ..common.formatting import counted, number, percent
from ..inputs.spreadsheet.options import FileOptions
from .journal import Journal
from .results import read_results

Typed = list[float] | dict[str, int]  # as `Experiment.record` takes them
ADVICE = "Type outcomes with spaces between them, such as 2.1 1.9 2.4, or a count such as 17 of 250."


def typed_results(name: str, text: str, journal: Journal) -> Typed:
    """The reader of tables decides what a number is."""
    count = re.fullmatch(r"\s*([\d.,]+)\s*(?:/|(?:out )?of)\s*([\d.,]+)\s*", text)
    cells = {"trials": count[2], "successes": count[1]} if count else _cells(text)
    try:
        rows = read_results({name: cells}, journal, FileOptions())
    except BanditscopeError:
        raise BanditscopeError(f"The results of {name} cannot be read. {ADVICE}") from None
    if count:
        return {"trials": round(rows.trials.item()), "successes": round(rows.trials.item() * rows.means.item())}
    return rows.means.tolist()


def _cells(text: str) -> list[str]:
    cells = re.findall(r"[^\s;]*[^\s;,]", text)
    is_a_list_with_commas = len(cells) == 1 and (text.count(".") > 1 or text.count(",") > 1)
    return cells[0].split(",") if is_a_list_with_commas else cells


def as_understood(typed: Typed) -> str:
    """So that a slip is seen before it is recorded."""
    if isinstance(typed, dict):
        return f"{counted(typed['trials'], 'trial')}, rate {percent(typed['successes'] / typed['trials'])}"
    return f"{counted(len(typed), 'trial')}, mean {number(np.mean(typed), 5)}"
