"""The keys, how to read each panel, and where the algorithm on screen departs from its source."""

from collections.abc import Iterable

from rich.text import Text

from ..lines import paragraph
from ..view import View
from . import timeline
from .board import PANELS, panels_of


def draw(keys: Iterable[tuple[str, str]], view: View, width: int) -> list[Text]:
    """`keys` has each key with its meaning. All lines are returned, for the caller to scroll."""
    about, look = view.run.about, view.look
    spell, accent = look.spell, f"bold {look.palette.accent}"
    lines = [Text.assemble((f"{spell(key):>6}  ", accent), spell(meaning)) for key, meaning in keys]
    sections = {
        "Timeline": [timeline.HELP],
        **{name.title(): [panel.help] for name, panel in PANELS.items() if name in panels_of(view)},
        f"{about.title}: source": [about.source],
        f"{about.title}: unconfirmed, so no test of its paper": [about.unconfirmed],
        f"{about.title}: guarantee": [about.guarantee],
        f"{about.title}: where it does badly": [about.weakness],
        f"{about.title}: departures": [f"• {departure}" for departure in about.departures],
    }
    for title, texts in sections.items():
        if any(texts):
            lines += [Text(), Text(spell(title), accent)]
            lines += [line for text in texts for line in paragraph(spell(text.replace("`", "")), width)]
    return lines
