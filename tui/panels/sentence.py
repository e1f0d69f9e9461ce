"""This step's decision in one sentence, or what went wrong."""

from rich.text import Text
from textual.reactive import reactive

from ..view import View
from .panel import Panel

USUAL_ROWS, MOST_ROWS = 2, 5


class Sentence(Panel):
    problem: reactive[str] = reactive("", init=False)

    def watch_problem(self) -> None:
        self.redraw()
        self.watch_view()

    def on_resize(self) -> None:
        self.watch_view()

    def watch_view(self) -> None:
        if self.view and self.size.width:
            rows = min(max(len(self.draw(self.view, self.size.width, MOST_ROWS)), USUAL_ROWS), MOST_ROWS)
            if rows != self.size.height:
                self.styles.height = rows

    def draw(self, view: View, width: int, height: int) -> list[Text]:
        text, style = (f"✗ {self.problem}", view.look.palette.fails) if self.problem else (view.frame.say, "")
        return list(Text(view.look.spell(text), f"bold {style}").wrap(self.app.console, width))
