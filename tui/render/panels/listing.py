"""The algorithm's listing, with the current line marked."""

from rich.text import Text

from ..lines import Caption, wrapped
from ..view import View

HELP = "The algorithm in a few lines. ▶ marks the line just carried out, and ↓ goes on to the next step."


def caption(view: View) -> Caption:
    return Caption(view.look.spell(view.run.label))


def draw(view: View, width: int, height: int) -> list[Text]:
    palette, current = view.look.palette, view.frame.line
    listing = [view.look.spell(line) for line in view.run.about.listing.values()]
    if height == 1:
        if current is None:
            return [Text(view.look.spell("  " + ("↓ takes the first step" if not view.index else "")), palette.muted)]
        place = (f"  line {current + 1} of {len(listing)}", palette.muted)
        return [Text.assemble((f"▶ {listing[current].strip()}", f"bold {palette.accent}"), place)]

    lines, marked = [], 0
    for place, code in enumerate(listing):
        marked = len(lines) if place == current else marked
        indent = " " * (len(code) - len(code.lstrip()))
        for row, piece in enumerate(wrapped(Text(code.lstrip()), max(width - len(indent) - 2, 8))):
            mark = "▶ " if place == current and not row else "  "
            line = (mark + indent + piece.plain).ljust(width)
            lines.append(Text(line, f"bold {palette.accent} on {palette.surface}" if place == current else ""))
    top = max(min(marked - height // 2, len(lines) - height), 0)
    return lines[top:] or [Text("Its source is not loaded.", palette.muted)]


def rows(view: View, width: int) -> int:
    return len(draw(view, width, 1000))
