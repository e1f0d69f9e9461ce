"""One arm's results, as they are typed in the app: `2.1 1.9 2.4`, or `17 of 250`."""

import re

from ..common.errors import BanditscopeError
from ..common.formatting import counted, number, percent
from ..inputs.spreadsheet.options import FileOptions
from .journal import Journal
from .results import read_results

Typed = list[str] | dict[str, str]  # still text, so that the reader of tables decides what a number is
ADVICE = "Type outcomes with spaces between them, such as 2.1 1.9 2.4, or a count such as 17 of 250."


def typed_results(text: str) -> Typed:
    if count := re.fullmatch(r"\s*([\d.,]+)\s*(?:/|(?:out )?of)\s*([\d.,]+)\s*", text):
        return {"trials": count[2], "successes": count[1]}
    cells = re.findall(r"[^\s;]*[^\s;,]", text)
    is_a_list_with_commas = len(cells) == 1 and (text.count(".") > 1 or text.count(",") > 1)
    return cells[0].split(",") if is_a_list_with_commas else cells


def as_understood(name: str, text: str, journal: Journal) -> str:
    """So that a slip is seen before it is recorded."""
    typed = typed_results(text)
    try:
        tally = read_results({name: typed}, journal, FileOptions()).tally
    except BanditscopeError:
        raise BanditscopeError(f"The results of {name} cannot be read. {ADVICE}") from None
    trials, mean = counted(int(tally.trials.sum()), "trial"), float(tally.means.sum())
    return f"{trials}, rate {percent(mean)}" if isinstance(typed, dict) else f"{trials}, mean {number(mean, 5)}"
