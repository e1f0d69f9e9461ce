"""The two programmes at their solutions, as small tables with bars."""

from collections.abc import Callable, Sequence

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ....engine.common.arrays import Floats
from ....engine.common.formatting import number
from ....engine.steps import quantities
from ....engine.teaching import reasons
from ....engine.teaching.reasons import WhyDesign, WhyWeights
from ..arm_table import LONGEST_NAME, bar
from ..gauges import points_at
from ..lines import paragraph
from ..view import View

LONGEST_BAR = 24
WIDEST_PRICE = 3  # the bars of prices end at so many times the least

Column = tuple[str, str, Floats, str]  # the key of its numbers, its header, its values and its colour


def draw_weights(why: WhyWeights, view: View, width: int, height: int) -> list[Text]:
    palette = view.look.palette
    rivals = np.flatnonzero(why.evidence > 0)
    if not why.cost:
        return paragraph("The leader's own pulls measure every other arm, so evidence is free.", width, palette.muted)
    loads, prices, binds = why.errors / why.needs, why.prices, why.binds
    by_load = np.flatnonzero(why.errors > 0)
    by_load = by_load[np.argsort(-loads[by_load].round(2), kind="stable")].tolist()
    shares_of_the_cost = (why.weights[rivals] * why.gaps[rivals] / why.cost).round(3)
    by_price = rivals[np.lexsort((prices[rivals], -shares_of_the_cost))].tolist()
    dearest = min(float(prices[rivals].max()), WIDEST_PRICE * why.cost)

    def load_bar(arm: int, room: int) -> Text:
        word = ("binds", f"bold {palette.accent}") if binds[arm] else ("slack", palette.muted)
        return _marked_bar(loads[arm], room, palette.of(reasons.EVIDENCE), view) + Text.assemble(" ", word)

    def price_bar(arm: int, room: int) -> Text:
        word = ("cheapest", f"bold {palette.accent}") if why.weights[arm] else ("dearer", palette.muted)
        if not room:
            return Text.assemble(word)
        return Text.assemble((bar(min(prices[arm] / dearest, 1), room), palette.of(reasons.PRICE)), " ", word)

    precision: list[Column] = [
        (reasons.NEEDS.key, "needs error ≤", why.needs, palette.text),
        (reasons.GETS.key, "gets", why.errors, palette.text),
    ]
    costs: list[Column] = [
        ("loses", "a pull loses" if width > 55 else "loses", why.gaps, palette.text),
        (reasons.EVIDENCE.key, "adds to Z", why.evidence, palette.of(reasons.EVIDENCE)),
        (reasons.PRICE.key, "price", prices, palette.of(reasons.PRICE)),
        (quantities.WEIGHT.key, "w", why.weights, palette.of(quantities.WEIGHT)),
    ]
    for_rivals = max(min(len(by_load) + 1, (height - 1) // 2), 2)
    first = _table(view, "rival", precision, by_load, load_bar, len(" binds") + 1, width, for_rivals)
    second = _table(view, "buy from", costs, by_price, price_bar, len(" cheapest"), width, height - len(first))
    return first + ([Text()] if len(first) + len(second) < height else []) + second


def draw_design(why: WhyDesign, view: View, width: int, height: int) -> list[Text]:
    palette, colour = view.look.palette, view.look.palette.of(quantities.DESIGN)
    active = np.flatnonzero(~np.isnan(why.shares))
    active = (active if len(active) < height else active[np.argsort(-why.shares[active], kind="stable")]).tolist()
    label = f"rank {why.rank}"

    def variance_bar(arm: int, room: int) -> Text:
        line = _marked_bar(why.variances[arm] / (why.rank or 1), room, colour, view)
        return line + Text(f" {label}" if arm == active[0] else "", palette.accent)

    columns: list[Column] = [
        (quantities.DESIGN.key, "share π", why.shares, colour),
        (reasons.VARIANCE.key, "variance", why.variances, palette.text),
    ]
    return _table(view, "arm", columns, active, variance_bar, len(label) + 2, width, height)


def _marked_bar(share: float, room: int, colour: str, view: View) -> Text:
    """A share of 1 just reaches the mark."""
    cells = bar(1.0 if share > 1 - reasons.CLOSE else share, room)
    return Text.assemble((cells, colour), ("┃" if room else "", f"bold {view.look.palette.accent}"))


def _table(
    view: View,
    heading: str,
    columns: Sequence[Column],
    arms: list[int],
    picture: Callable[[int, int], Text],
    beside_the_bar: int,
    width: int,
    height: int,
) -> list[Text]:
    """A row for as many arms as fit. `picture` draws an arm's bar in the room that is left."""
    spell, muted = view.look.spell, view.look.palette.muted
    shown = arms[: max(height - 1, 1)]
    name_width = min(max(len("buy from"), *(cell_len(view.names[arm]) for arm in shown)), LONGEST_NAME)
    lines = [
        Text(heading.ljust(name_width), muted),
        *(Text(set_cell_size(view.names[arm], name_width)) for arm in shown),
    ]
    for key, header, values, colour in columns:
        cells = [spell(number(values[arm])) for arm in shown]
        size = max(map(len, [spell(header), *cells])) + (2 if width > 55 else 1)
        lines[0].append(spell(header).rjust(size))
        for line, arm, cell in zip(lines[1:], shown, cells, strict=True):
            line.append(" " * (size - len(cell))).append(cell, points_at(f"{key}.{arm}", colour))

    room = min(width - lines[0].cell_len - 2 - beside_the_bar, LONGEST_BAR)
    if room >= -1:
        for line, arm in zip(lines[1:], shown, strict=True):
            line.append("  ").append_text(picture(arm, room if room >= 3 else 0))
    if len(shown) < len(arms):
        lines[0].append(f"  {len(shown)} of {len(arms):,}")
    return lines
