"""Be the algorithm: share out batches by hand, commit, and see your regret beside E⁴'s."""

import secrets
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ....engine.common.formatting import counted, number
from ....engine.teaching.game import Game
from ...render.panels.game import GameView, choices_caption, draw_choices, draw_score, score_caption
from ...render.panels.hints import HintList
from ..state.knobs import rung
from ..state.session import ScenarioView
from ..widgets.bars import Hints
from ..widgets.lines import Lines
from .page import Page

FIRST_BATCH_PER_ARM = 20
PLAYING = (
    ("↑↓", "arm"),
    ("←→ 0-9", "pulls"),
    ("enter", "pull"),
    ("c", "commit"),
    ("d", "design π"),
    ("e", "evenly"),
    ("n", "new game"),
    ("esc", "back"),
)


class PlayYourself(Page):
    """The screen behind `m`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "leave"),
        Binding("down,j", "select(1)"),
        Binding("up,k", "select(-1)"),
        Binding("right,plus,equals_sign", "nudge(1)"),
        Binding("left,minus", "nudge(-1)"),
        Binding("backspace", "erase"),
        Binding("e", "share_out(False)"),
        Binding("d", "share_out(True)"),
        Binding("enter", "pull"),
        Binding("c", "commit"),
        Binding("n", "new_game"),
        *(Binding(str(digit), f"digit({digit})") for digit in range(10)),
    ]

    def __init__(self, view: ScenarioView) -> None:
        super().__init__()
        self._scenario, self._look = view.scenario, view.look
        self._title = Static(classes="line")
        self._advice = Static(classes="line")
        self._hints = Hints()
        self._choices = Lines(draw_choices, choices_caption, classes="framed")
        self._score = Lines(draw_score, score_caption, id="score", classes="framed")
        self._deal()
        self._choices.styles.height = min(len(self._plan), 9) + 3

    def _deal(self) -> None:
        self.game = Game(self._scenario, secrets.randbelow(10**9))
        self._plan = [0] * self.game.bandit.n_arms
        self._selected = 0
        self._typing = False

    def compose(self) -> ComposeResult:
        yield from (self._title, self._choices, self._score, self._advice, self._hints, self.too_small)

    def on_mount(self) -> None:
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.game.over or action in ("leave", "new_game", "select")

    def _show(self, typing: bool = False) -> None:
        game, bandit, look = self.game, self.game.bandit, self._look
        self._typing, opponent = typing, game.opponent() if game.over else None
        self._choices.view = self._score.view = GameView(game, list(self._plan), self._selected, opponent, look)
        self._hints.view = HintList(PLAYING[-2:] if game.over else PLAYING, look, always=1)
        clock = (
            f"  {number(bandit.t)} of {counted(bandit.horizon, 'round')} used, in {counted(bandit.batches, 'batch')}"
        )
        self._title.update(Text.assemble(("Play it yourself", "bold"), (clock, look.palette.muted)), layout=False)

        if opponent:
            best = game.instance.names[game.instance.gaps.argmin()]
            ahead = opponent.regret - game.ledger.regret
            advice = f"The best arm was {best}. " + (
                "You beat E⁴, this time." if ahead > 0 else "E⁴ lost less." if ahead else "A tie."
            )
        elif any(self._plan):
            size = number(min(sum(self._plan), bandit.remaining))
            advice = f"Enter pulls this batch of {size}. Its rewards come only afterwards."
        else:
            advice = (
                f"Type pulls for an arm, or press d or e. c plays {game.instance.names[self._selected]} to the end."
            )
        self._advice.update(Text(look.spell(advice), "bold"), layout=False)

    def _set(self, pulls: int, typing: bool = False) -> None:
        self._plan[self._selected] = max(min(pulls, self.game.bandit.remaining), 0)
        self._show(typing)

    def action_select(self, change: int) -> None:
        self._selected = (self._selected + change) % len(self._plan)
        self._show()

    def action_nudge(self, way: int) -> None:
        self._set(int(rung(self._plan[self._selected], way)) if self._plan[self._selected] or way < 0 else 10)

    def action_digit(self, digit: int) -> None:
        typed_so_far = self._plan[self._selected] if self._typing else 0
        self._set(10 * typed_so_far + digit, typing=True)

    def action_erase(self) -> None:
        self._set(self._plan[self._selected] // 10, typing=True)

    def action_share_out(self, by_design: bool) -> None:
        size = sum(self._plan) or max(FIRST_BATCH_PER_ARM * len(self._plan), 2 * self.game.bandit.t)
        self._plan = self.game.shared_out(size, by_design).tolist()
        self._show()

    def action_pull(self) -> None:
        if not any(self._plan):
            self._advice.update(
                Text("The batch is empty. Type pulls first, or press d.", f"bold {self._look.palette.fails}")
            )
            return
        self.game.bandit.pull(self._plan)
        self._plan = [0] * len(self._plan)
        self._show()

    def action_commit(self) -> None:
        self.game.bandit.pull_arm(self._selected, self.game.bandit.remaining)
        self._show()

    def action_new_game(self) -> None:
        self._deal()
        self._show()
