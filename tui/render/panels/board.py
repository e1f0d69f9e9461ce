"""The panels in the middle of the main screen, by the names that lessons use. A new one gets a line here."""

from collections.abc import Callable
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from ..lines import Caption
from ..view import View
from . import arms, decisions, estimates, features, geometry, intro, listing, regret, why

BLANKS_AND_BARS = " ▏▎▍▌▋▊▉█"


class Panel(NamedTuple):
    """The functions and words that make one panel."""

    draw: Callable[[View, int, int], list[Text]]
    caption: Callable[[View], Caption]
    help: str  # how to read it
    rows: Callable[[View, int], int] | None = None  # how many it needs at a width. A plot takes any number.


PANELS = {
    "intro": Panel(intro.draw, intro.caption, intro.HELP, intro.rows),
    "listing": Panel(listing.draw, listing.caption, listing.HELP, listing.rows),
    "arms": Panel(arms.draw, arms.caption, arms.HELP, arms.rows),
    "tests": Panel(decisions.draw, decisions.caption, decisions.HELP, decisions.rows),
    "why": Panel(why.draw, why.caption, why.HELP, why.rows),
    "regret": Panel(regret.draw, regret.caption, regret.HELP),
    "geometry": Panel(geometry.draw, geometry.caption, geometry.HELP),
    "features": Panel(features.draw, features.caption, features.HELP),
    "estimates": Panel(estimates.draw, estimates.caption, estimates.HELP),
}
OF_A_SIMULATION = ("arms", "tests", "regret", "geometry", "listing", "why", "features")
OF_AN_EXPERIMENT = ("arms", "estimates", "tests", "listing")


def panels_of(view: View) -> tuple[str, ...]:
    """In the order in which they are zoomed to."""
    return OF_AN_EXPERIMENT if view.is_experiment else OF_A_SIMULATION


def content_of(name: str, view: View, width: int, height: int, scrolled: int = 0) -> tuple[list[Text], Caption]:
    """What stands inside a panel's border, and on it. Only the table of arms scrolls."""
    if name == "arms":
        lines, caption = arms.draw(view, width, height, scrolled), arms.caption(view, height)
    else:
        lines, caption = PANELS[name].draw(view, width, height), PANELS[name].caption(view)
    return _with_number_lit(lines[:height], view), caption


def _with_number_lit(lines: list[Text], view: View) -> list[Text]:
    """Marks the number that a lesson points at, wherever it stands."""
    lit = f"bold {view.look.palette.background} on {view.look.palette.accent}"
    for line in lines if view.focus.number else ():
        for start, end, style in list(line.spans):
            if isinstance(style, Style) and style.meta.get("number") == view.focus.number:
                words = line.plain[start:end]
                line.stylize(lit, end - len(words.lstrip(BLANKS_AND_BARS)), end)
    return lines
