"""The reason for the latest plan: for its weights w, for its design π, or for its two tests."""

import numpy as np
from rich.text import Text

from ....engine.common.formatting import number
from ....engine.steps.readings import Directions
from ....engine.teaching.reasons import KEYS, Reason, WhyDesign, WhyWeights, latest_reason
from ..lines import Caption, paragraph
from ..view import View
from . import why_directions, why_programmes

HELP = (
    "For the weights w: the error that each rival allows and gets, and each arm's price for a unit of evidence. For "
    "the design π: each arm's variance against the rank. For (C1) and (C2): how much the plan would measure in each "
    "direction, against the last phase. With no such plan, it shows the programme behind c*."
)
MOST_ROWS = 14


def reason_in(view: View) -> Reason | None:
    return latest_reason(view.past) or (view.why_c_star if view.truth else None)


def is_new(view: View) -> bool:
    """Whether this very step made or judged the plan."""
    judged = any(gauge.key == "det" and not gauge.pending for gauge in view.frame.gauges)
    fresh = view.frame.fresh
    return latest_reason(view.past) is not None and (not fresh.isdisjoint(KEYS) or (judged and "det" in fresh))


def caption(view: View) -> Caption:
    reason, spell, muted = reason_in(view), view.look.spell, view.look.palette.muted
    match reason:
        case WhyWeights() if reason is view.why_c_star:
            note = f"c* = Σ w·gap = {number(reason.cost)}"
            return Caption("◆ Why c*: the cheapest evidence", Text(spell(note), muted))
        case WhyWeights():
            note = f"cost Σ w·gap = {number(reason.cost)}, by the estimates"
            return Caption("Why this w: the cheapest evidence", Text(spell(note), muted))
        case WhyDesign():
            note = "no design's worst is below the rank"
            return Caption(spell("Why this π: no arm is left badly known"), Text(note, muted))
        case Directions():
            note = "1 = as much as the last kept phase"
            return Caption("Why: the plan's data in each direction", Text(note, muted))
    return Caption("Why")


def is_picture(view: View) -> bool:
    """Whether it can use any number of rows."""
    return isinstance(reason_in(view), Directions)


def rows(view: View, width: int) -> int:
    match reason := reason_in(view):
        case WhyWeights() if reason.cost:  # two tables, and a line between them
            return min(int((reason.errors > 0).sum() + (reason.evidence > 0).sum()) + 3, MOST_ROWS)
        case WhyDesign():
            return min(int(np.isfinite(reason.shares).sum()) + 1, MOST_ROWS)
        case Directions():
            return why_directions.ROWS
    return 2


def draw(view: View, width: int, height: int) -> list[Text]:
    """Room to spare goes to words about the arm that gets the most, unless a lesson is doing the talking."""
    lines, reason = _picture(view, width, height), reason_in(view)
    if isinstance(reason, WhyWeights | WhyDesign) and not view.focus.only_panels:
        amounts = reason.shares if isinstance(reason, WhyDesign) else reason.weights
        arm = int(np.nan_to_num(amounts, posinf=0).argmax())
        words = paragraph(view.look.spell(reason.in_words(arm, view.names)), width, view.look.palette.muted)
        if len(lines) + len(words) < height:
            return [*lines, Text(), *words]
    return lines


def _picture(view: View, width: int, height: int) -> list[Text]:
    match reason := reason_in(view):
        case WhyWeights():
            return why_programmes.draw_weights(reason, view, width, height)
        case WhyDesign():
            return why_programmes.draw_design(reason, view, width, height)
        case Directions():
            return why_directions.draw(reason, view, width, height)
    return paragraph("This step has no plan whose reason can be drawn.", width, view.look.palette.muted)
