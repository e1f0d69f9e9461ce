"""The panels of play-it-yourself."""

from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from ....engine.common.formatting import counted, number
from ....engine.problem.ledger import Ledger
from ....engine.studies.report.pictures import Line, Picture
from ....engine.teaching.game import Game
from ..lines import Caption, paragraph, right_aligned
from ..look import Look
from ..overlay import cell_of
from ..plot_text import picture_lines

RULES = (
    "Each arm pays its features times a hidden θ, plus noise. Lose as little as you can against always pulling "
    "the best arm, in as few batches as you can. Share out a batch and pull it. When you are sure enough, commit."
)


@dataclass(frozen=True, eq=False)
class GameView:
    """What play-it-yourself is drawn from."""

    game: Game
    plan: list[int]
    selected: int
    opponent: Ledger | None
    look: Look


def choices_caption(view: GameView) -> Caption:
    return Caption("Arms", Text(view.look.spell("├─●─┤ estimate ± 2 standard errors"), view.look.palette.muted))


def draw_choices(view: GameView, width: int, height: int) -> list[Text]:
    game, palette, fit = view.game, view.look.palette, view.game.estimate
    errors, count = 2 * fit.noise * np.sqrt(fit.variances), game.bandit.n_arms
    known = np.isfinite(errors) & bool(game.bandit.t)
    columns = {"arm": list(game.instance.names)}
    if game.bandit.dimension <= 5:
        columns["features"] = [f"({', '.join(number(x, 2) for x in arm)})" for arm in game.bandit.arms]
    if not game.over:
        columns["next batch"] = list(map(number, view.plan))
    columns["pulls"] = list(map(number, game.bandit.pulls))
    columns["estimate"] = [number(fit.means[arm]) if known[arm] else "?" for arm in range(count)]
    if view.opponent:
        columns[view.look.spell("E⁴'s pulls")] = list(map(number, view.opponent.pulls))
        columns["◆true gap"] = list(map(number, game.instance.gaps))
    headers, *rows = right_aligned(columns)
    room = width - sum(map(cell_len, headers)) - 3
    ends = np.concatenate(((fit.means - errors)[known], (fit.means + errors)[known]))

    lines = [Text(" " + "".join(headers), palette.muted)]
    for arm in range(max(view.selected - (height - 2), 0), count):
        chosen = arm == view.selected and not game.over
        line = Text("▶" if chosen else " ", f"bold on {palette.surface}" if chosen else "")
        for header, cell in zip(columns, rows[arm], strict=True):
            line.append(cell, {"next batch": palette.accent, "◆true gap": palette.truth}.get(header))
        if known[arm] and room >= 8:
            places = (fit.means[arm] + errors[arm] * np.array([-1, 0, 1]) - ends.min()) / (np.ptp(ends) or 1.0)
            low, middle, high = cell_of(places, room)
            cells = ["─" if low <= cell <= high else " " for cell in range(room)]
            cells[low], cells[high], cells[middle] = "├", "┤", "●"
            line.append("  " + "".join(cells), palette.curve(0))
        lines.append(line)
    return lines


def score_caption(view: GameView) -> Caption:
    return Caption("Regret" if view.opponent else "So far")


def draw_score(view: GameView, width: int, height: int) -> list[Text]:
    palette, spell, own = view.look.palette, view.look.spell, view.game.ledger
    if view.opponent is None:
        past = [f"Batch {batch} ended at t = {number(t)}." for t, _, batch in own.knots[1:]]
        rules = paragraph(spell(RULES + " Your regret stays hidden until the end."), width, palette.muted)
        return [*rules, Text(), *map(Text, past[-max(height - len(rules) - 1, 1) :])]
    players = {"You": own, spell("E⁴"): view.opponent}
    key = Text()
    lines = []
    for slot, (name, ledger) in enumerate(players.items()):
        key.append(
            f"{slot + 1} {name}: {number(ledger.regret)} in {counted(ledger.batches, 'batch')}    ",
            f"bold {palette.curve(slot)}",
        )
        curve = ledger.curve
        lines.append(Line(name, curve.t, curve.regret, None, slot))
    return [key, *picture_lines(Picture("", "", lines), width, height - 1, view.look, on_top=0)]
