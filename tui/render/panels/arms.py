"""The scrolling table of arms."""

from rich.text import Text

from ....engine.common.formatting import listed
from ..arm_table import arm_table, visible_arms
from ..captions import tie
from ..lines import Caption
from ..view import View

HELP = (
    "★ is the leader, the arm with the best estimate, and ☆ its closest rival; both stay in view while j and k "
    "scroll the rest. ● is active, ✗ just dropped, ○ dropped earlier, ▶ chosen. An underlined column has just "
    "changed. Click a number to have it explained."
)


def caption(view: View, height: int = 0) -> Caption:
    frame = view.frame
    count = len(view.names)
    palette = view.look.palette
    title = "Arms"
    problem = view.run.problem
    if problem.changing:
        shown = frame.chosen.round if frame.chosen else min(frame.t + 1, view.run.horizon)
        title += f" in round {shown:,}"
        if problem.has_known_sets:
            title += f", set {problem.contexts.set_numbers(shown - 1, shown).item() + 1}"
        if view.run.about.reads_ahead and shown > frame.t and view.index:
            title += ", read ahead"
    if 0 < height - 1 < count:
        title += f": {height - 1} of {count:,}{', j k scroll' if view.has_letter_keys else ''}"
    if frame.dropped:
        names = listed([view.names[arm] for arm in frame.dropped])
        reason = f": {frame.why_dropped}" if frame.why_dropped else ""
        return Caption(title, Text(view.look.spell(f"✗ {names} out{reason}"), palette.fails))

    marks = []
    if frame.chosen:
        marks.append("▶ chosen")
    elif frame.active is not None:
        marks.append("● active")
    if frame.leader is not None:
        marks += ["★ leader", "☆ closest rival"]
    if view.truth:
        marks.append(f"◆ {tie(problem, view.truth.gaps) or 'simulator only'}")
    return Caption(title, Text("  ".join(marks), palette.muted))


def arms_in_view(view: View, height: int, scrolled: int) -> list[int]:
    return visible_arms(view.frame, max(height - 1, 1), scrolled)


def draw(view: View, width: int, height: int, scrolled: int = 0) -> list[Text]:
    arms = arms_in_view(view, height, scrolled)
    return arm_table(view.frame, view.names, arms, width, view.look, view.show_truth, view.focus.only_columns)


def rows(view: View, width: int) -> int:
    return len(view.names) + 1
