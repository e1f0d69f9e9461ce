"""Where each panel goes. One with a natural size gets that, and the plots share what is left."""

from collections.abc import Iterable
from typing import NamedTuple

from ...engine.teaching.reasons import latest_reason
from .panels import decisions, why
from .panels.board import PANELS
from .view import View

WIDE = (110, 23)
ROWS_FOR_ALL = 17
PLOT_ROWS = 11  # a border, a legend and eight rows of plot
LEAST_ARM_ROWS, LEAST_WHY_ROWS = 6, 10
SMALL_PICTURE_ROWS, PICTURE_ROWS, PICTURE_COLUMNS = 9, 12, 36
LEAST_TABLE_COLUMNS = 30
NATURAL_WIDTHS = {"tests": 38, "listing": 44, "why": 62}
PHONE_PLOT_ROWS, MOST_PHONE_ROWS, MOST_PHONE_COLUMNS = 16, 20, 62
BORDER_ROWS, BORDER_COLUMNS = 2, 4


class Box(NamedTuple):
    """A panel's place, with its border."""

    x: int
    y: int
    width: int
    height: int

    def top(self, rows: int) -> tuple[Box, Box]:
        """So many rows, and the rest."""
        return self._replace(height=rows), self._replace(y=self.y + rows, height=self.height - rows)

    def left(self, columns: int) -> tuple[Box, Box]:
        """So many columns, and the rest."""
        return self._replace(width=columns), self._replace(x=self.x + columns, width=self.width - columns)


Places = dict[str, Box]


def places(view: View, width: int, height: int, plot: str = "", zoomed: str = "") -> Places:
    """`plot` is the picture that was asked to have the large place, and `zoomed` a panel that fills the board."""
    whole = Box(0, 0, width, height)
    if zoomed:
        return {zoomed: whole}
    if view.focus.only_panels and not plot:
        return _chosen(view, whole)
    if height < ROWS_FOR_ALL and not view.is_experiment:
        return {plot or view.focus.panel or "arms": whole}

    is_wide = width >= WIDE[0] and height >= WIDE[1]
    if view.is_experiment:
        return _experiment(view, whole, is_wide)
    if not view.index and not plot and not view.focus.panel:
        return _opening(view, whole, is_wide)
    plot = plot or (view.focus.panel if view.focus.panel in ("regret", "geometry", "features", "why") else "")
    return _wide(view, whole, plot) if is_wide else _small(view, whole, plot)


def one_below_another(names: Iterable[str], view: View, width: int) -> Places:
    """For a phone, which scrolls. A table that needs more columns gets some, and is shown smaller."""
    found, y = {}, 0
    for name in sorted(names, key=lambda name: (name != view.focus.panel, name in ("listing", "features"))):
        wanted = _natural_width(name, view) if name in ("arms", "why") else width
        box = Box(0, y, min(max(wanted, width), MOST_PHONE_COLUMNS), 0)
        rows = min(_needed(name, view, box), MOST_PHONE_ROWS) if PANELS[name].rows else PHONE_PLOT_ROWS
        found[name], y = box._replace(height=rows), y + rows
    return found


def _needed(name: str, view: View, box: Box) -> int:
    rows = PANELS[name].rows
    return rows(view, box.width - BORDER_COLUMNS) + BORDER_ROWS if rows else PLOT_ROWS


def _usual_plot(view: View) -> str:
    return "regret" if view.frame.t else "features"


def _left_and_right(whole: Box) -> tuple[Box, Box]:
    return whole.left(max(whole.width * 2 // 5 - 4, 44))


def _opening(view: View, whole: Box, is_wide: bool) -> Places:
    if not is_wide:
        arms, rest = whole.top(min(_needed("arms", view, whole), whole.height - PLOT_ROWS - 1))
        intro, features = rest.left(max(whole.width * 2 // 5, 42))
        return {"arms": arms, "intro": intro, "features": features}
    left, right = _left_and_right(whole)
    intro, features = left.top(min(_needed("intro", view, left), left.height - PLOT_ROWS))
    arms, geometry = right.top(min(_needed("arms", view, right), right.height - PLOT_ROWS))
    return {"intro": intro, "features": features, "arms": arms, "geometry": geometry}


def _small(view: View, whole: Box, plot: str) -> Places:
    listing, rest = whole.top(1)
    arms, rest = rest.top(min(_needed("arms", view, rest), rest.height - PLOT_ROWS))
    plot = plot or ("why" if why.is_new(view) else _usual_plot(view))
    if plot == "why" and not decisions.has_numbers(view):
        table, below = rest.top(min(_needed("why", view, rest), rest.height))
        spare = {_usual_plot(view): below} if below.height >= PLOT_ROWS - 3 else {}
        return {"listing": listing, "arms": arms, "why": table if spare else rest, **spare}
    tests, picture = rest.left(max(whole.width * 2 // 5, 34))
    return {"listing": listing, "arms": arms, "tests": tests, plot: picture}


def _wide(view: View, whole: Box, plot: str) -> Places:
    left, right = _left_and_right(whole)
    plot = plot or _usual_plot(view)
    found: Places = {}
    found["listing"], found["tests"] = left.top(min(_needed("listing", view, left), left.height * 3 // 5))
    tests, below = found["tests"].top(_needed("tests", view, left))
    if below.height >= PLOT_ROWS - 1:
        found["tests"], found[_usual_plot(view) if plot == "geometry" else "geometry"] = tests, below

    has_reason = plot != "why" and latest_reason(view.past) is not None
    most_for_arms = right.height - PLOT_ROWS - (min(_needed("why", view, right), LEAST_WHY_ROWS) if has_reason else 4)
    found["arms"], rest = right.top(
        min(_needed("arms", view, right), max(most_for_arms, LEAST_ARM_ROWS), right.height // 2)
    )
    if has_reason:
        found["why"], rest = rest.top(min(_needed("why", view, rest), rest.height - PLOT_ROWS))
    return found | {plot: rest}


def _experiment(view: View, whole: Box, is_wide: bool) -> Places:
    """A small screen shows the arms while a batch is planned and run, and then what it found."""
    has_estimates = view.frame.standing is not None
    if not is_wide:
        listing, rest = whole.top(1)
        main = "estimates" if has_estimates and view.frame.key not in ("plan", "results") else "arms"
        beside, right = rest.left(max(whole.width // 3 + 2, 28))
        return {"listing": listing, "tests" if has_estimates else "intro": beside, main: right}
    left, right = _left_and_right(whole)
    listing, below = left.top(_needed("listing", view, left))
    if not has_estimates:
        return {"listing": listing, "intro": below, "arms": right}
    arms, estimates = right.top(min(_needed("arms", view, right), right.height // 2))
    return {"listing": listing, "tests": below, "arms": arms, "estimates": estimates}


def _chosen(view: View, whole: Box) -> Places:
    """A lesson's own choice of panels: tables above pictures, or beside one, or else just what fits."""
    lit = view.focus.panel
    names = list(dict.fromkeys((*view.focus.only_panels, lit)))
    tables = [name for name in names if PANELS[name].rows and not (name == "why" and why.is_picture(view))]
    pictures = sorted((name for name in names if name not in tables), key=lambda name: name != lit)
    widths = [_natural_width(name, view) for name in tables]
    if pictures and sum(widths) <= whole.width:
        band = _in_a_row(tables, widths, whole)
        top, below = whole.top(max((_needed(name, view, box) for name, box in band.items()), default=0))
        if below.height >= PICTURE_ROWS or not tables:
            shown = pictures[: max(whole.width // PICTURE_COLUMNS, 1)]
            return _in_a_row(tables, widths, top) | _in_a_row(shown, [0] * len(shown), below)
    if pictures and max(widths) + PICTURE_COLUMNS <= whole.width:
        left, right = whole.left(max(widths))
        return _in_a_column(tables, view, left) | {pictures[0]: right}
    return _in_a_column(tables + pictures[:1], view, whole)


def _natural_width(name: str, view: View) -> int:
    if name == "arms":
        return max(LEAST_TABLE_COLUMNS, *(line.cell_len + BORDER_COLUMNS for line in PANELS[name].draw(view, 70, 4)))
    return NATURAL_WIDTHS[name]


def _in_a_row(names: list[str], widths: list[int], box: Box) -> Places:
    """Each has its width, and an even share of what is left."""
    found = {}
    for place, name in enumerate(names):
        spare = (box.width - sum(widths[place:])) // (len(names) - place)
        found[name], box = box.left(widths[place] + spare)
    return found


def _in_a_column(names: list[str], view: View, box: Box) -> Places:
    """The lit panel for certain, and the others as far as they fit. The last takes what is left."""
    rows = {}
    for name in sorted(names, key=lambda name: name != view.focus.panel):
        needed = (
            _needed(name, view, box)
            if PANELS[name].rows
            else PICTURE_ROWS
            if name == view.focus.panel
            else SMALL_PICTURE_ROWS
        )
        if not rows or sum(rows.values()) + needed <= box.height:
            rows[name] = needed
    *upper, last = (name for name in names if name in rows)
    found = {}
    for name in upper:
        found[name], box = box.top(rows[name])
    return found | {last: box}
