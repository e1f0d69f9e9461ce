"""The gauges that decide what the algorithm does next, and the numbers behind them."""

from rich.text import Text

from ....engine.common.formatting import printable
from ....engine.steps.readings import Gauge, Scalar
from ..gauges import climb, headline, meter, scalar_line
from ..lines import Caption, paragraph
from ..view import View

ROWS_FOR_ONE, ROWS_FOR_EACH, MOST_ROWS = 7, 2, 100

HELP = (
    "Each test is a value against a threshold. ✓ means that the paper's inequality is true. A bar shows "
    "the value with ┃ at the threshold; a rising shape shows it round by round through the phase."
)


def caption(view: View) -> Caption:
    return Caption("Tests" if view.frame.gauges or not view.frame.scalars else "Numbers")


def rows(view: View, width: int) -> int:
    """Several tests take all that they can get. One takes what it needs."""
    gauges = view.frame.gauges
    climbs = any(gauge.history is not None for gauge in gauges)
    if len(gauges) > 1:
        return ROWS_FOR_EACH * len(gauges) + len(_numbers(view)) if view.focus.only_panels else MOST_ROWS
    return max(len(draw(view, width, ROWS_FOR_ONE + (2 if climbs else 0) + len(_numbers(view)))), 1)


def has_numbers(view: View) -> bool:
    return bool(_numbers(view)) or not all(gauge.pending for gauge in view.frame.gauges)


def _numbers(view: View) -> list[Scalar]:
    return [scalar for scalar in view.frame.scalars if not scalar.quantity.bounds_regret]


def draw(view: View, width: int, height: int) -> list[Text]:
    frame, look = view.frame, view.look
    gauges = frame.gauges
    scalars = [scalar_line(scalar, look, scalar.key in frame.fresh) for scalar in _numbers(view)]
    if not gauges and not scalars:
        note = "Nothing is measured yet." if not view.index else "This algorithm shows no test at this step."
        return paragraph(note, width, look.palette.muted)

    share = (height - len(scalars)) // max(len(gauges), 1)
    lines = [line for gauge in gauges for line in _gauge(view, gauge, width, share)] + scalars
    # Room to spare goes to what the latest number means.
    readings = [*gauges, *_numbers(view)]
    before = view.past[-2].readings if view.index else {}
    changed = (r for r in readings if r.key in frame.fresh and r.value != getattr(before.get(r.key), "value", None))
    about = next(changed, readings[0]).quantity
    meaning = paragraph(look.spell(printable(about.meaning)), width, look.palette.muted)
    while not lines[-1].plain:
        lines.pop()
    spare = height - len(lines) - len(meaning)
    return lines + [Text()] * min(spare, 1) + meaning if spare >= 0 else lines


def _gauge(view: View, gauge: Gauge, width: int, rows: int) -> list[Text]:
    """In up to `rows` rows: the comparison, then a picture, a title and space, as far as they fit."""
    look, fresh = view.look, gauge.key in view.frame.fresh
    title = look.spell(printable(gauge.quantity.title))
    lines = [headline(gauge, look, fresh, width)]
    titled = bool(title) and rows >= 3
    picture_rows = rows - (2 if titled else 1)
    spaced = rows >= 4
    if gauge.pending:
        lines += paragraph(look.spell(printable(gauge.note)), width, look.palette.muted)[:picture_rows]
    elif rows >= 2 and gauge.history is not None and len(gauge.history) > 1:
        spaced = rows >= 6
        lines += climb(gauge, look, width, min(picture_rows - 1 if spaced else picture_rows, 5))
    elif rows >= 2:
        lines.append(meter(gauge, look, width))
    if titled:
        lines.insert(
            0,
            Text(title[:1].upper() + title[1:], f"bold {look.palette.accent}" if fresh and not gauge.pending else ""),
        )
    # Several gauges each keep their share of rows, so that none moves when another is filled in.
    padding = min(rows, 8) - len(lines) if len(view.frame.gauges) > 1 else int(spaced)
    return lines + [Text()] * padding
