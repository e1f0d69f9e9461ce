"""A list of this frame's numbers, beside where the chosen one comes from."""

from typing import NamedTuple

from rich.cells import set_cell_size
from rich.style import Style
from rich.text import Text

from ....engine.common.formatting import number, printable
from ....engine.teaching.explain import DIGITS, Explanation
from ..lines import wrapped
from ..look import Look

LIST_WIDTH = 27


class Selection(NamedTuple):
    """The numbers that can be explained, and which one is."""

    explanations: list[Explanation]
    place: int
    look: Look


def draw(view: Selection, width: int, height: int) -> list[Text]:
    palette = view.look.palette
    top = max(min(view.place - height // 2, len(view.explanations) - height), 0)
    detail = _detail(view.explanations[view.place], view.look, max(width - LIST_WIDTH - 3, 10), height)
    lines = []
    for row, place in enumerate(range(top, top + height)):
        entry = Text(" " * LIST_WIDTH)
        if place < len(view.explanations):
            one, chosen = view.explanations[place], place == view.place
            value = view.look.spell(number(one.value))
            name = view.look.spell(printable(one.name))
            text = f"{'▶' if chosen else ' '}{set_cell_size(name, LIST_WIDTH - len(value) - 2)} {value}"
            style = Style.parse(f"bold {palette.background} on {palette.accent}" if chosen else "none")
            entry = Text(text, style + Style.from_meta({"place": place}))
        lines.append(Text.assemble(entry, (" │ ", palette.faint), detail[row] if row < len(detail) else ""))
    return lines


def paragraphs(one: Explanation, look: Look) -> list[list[Text]]:
    """Its name, meaning, arithmetic, terms and source, not yet wrapped."""
    palette, quantity = look.palette, one.quantity

    def text(words: str, style: str = "") -> Text:
        return Text(look.spell(printable(words)), style)

    steps = [*filter(None, (one.formula, one.arithmetic)), number(one.value, DIGITS)]
    sums = [text(f"{'=' if place else f'{quantity.symbol} ='} {step}", "bold") for place, step in enumerate(steps)]
    parts = [
        [text(f"{one.name}: {quantity.title}".rstrip(": "), f"bold {palette.accent}")],
        [text(quantity.meaning)] if quantity.meaning else [],
        sums,
        [text(one.reason)] if one.reason else [],
        [text(symbol, palette.accent) + text(f" {meaning}", palette.muted) for symbol, meaning in one.glossary],
        [text(f"Source: {quantity.source}", palette.muted)] if quantity.source else [],
    ]
    return list(filter(None, parts))


def _detail(one: Explanation, look: Look, width: int, height: int) -> list[Text]:
    blocks = [[line for item in part for line in wrapped(item, width)] for part in paragraphs(one, look)]
    spaced = sum(map(len, blocks)) + len(blocks) - 1 <= height
    space = [Text()] if spaced else []
    return [line for block in blocks for line in block + space]
