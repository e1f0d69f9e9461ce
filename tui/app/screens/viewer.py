"""What a simulation's screen and a real experiment's share: the panels, the cursor's keys, and dialogs."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.widget import Widget

from ....engine.common.errors import BanditscopeError
from ....engine.common.files import about_file
from ....engine.common.formatting import printable
from ....engine.teaching.explain import explanations
from ...arguments.to_flags import with_flags
from ...render.look import DARK, LIGHT
from ...render.panels.sentence import Notice
from ...render.view import View
from ..dialogs.dialog import Dialog
from ..dialogs.explain import Explain
from ..dialogs.help import Help
from ..dialogs.save import unused_name
from ..keys import Key
from ..state import moves
from ..state.cursor import Cursor
from ..state.player import Player
from ..widgets.bars import Header, Hints, Sentence, Timeline
from ..widgets.board import Board
from ..widgets.lines import Lines
from .page import Page

BACKWARDS = ("previous_batch", "previous_step", "start")
SMALLEST_FOR_ONE_PANEL = (40, 12)


class Viewer[Source: Cursor[View]](Page):
    """The view goes down to the panels, and their messages come up."""

    KEYS: ClassVar[Sequence[Key]]

    def __init__(self, session: Source) -> None:
        super().__init__()
        self.header = Header()
        self.timeline = Timeline()
        self.board = Board()
        self.sentence = Sentence()
        self.hints = Hints()
        self.session = session
        self.player = Player(self, session, lambda note: setattr(self.timeline, "note", note))

    @property
    def view(self) -> View:
        return self.session.view

    def on_screen_resume(self) -> None:
        self.app.theme = self.view.look.palette.name

    def show_view(self) -> None:
        self.header.view = self.timeline.view = self.sentence.view = self.view
        self.board.show(self.view)

    def tell(self, text: str, is_problem: bool = False) -> None:
        """In place of the step's sentence, until the next key."""
        self.sentence.notice = Notice(printable(text), is_problem) if text else None
        self.sentence.display = self.sentence.display or bool(text)

    def report(self, problem: str) -> None:
        self.player.pause()
        self.tell(with_flags(problem), is_problem=True)
        if self.dialog:
            self.dialog.report(problem)

    def attempt(self, action: Callable[[], object]) -> None:
        self.player.pause()
        self.tell("")
        try:
            action()
        except BanditscopeError as error:
            self.report(str(error))

    @property
    def dialog(self) -> Dialog | None:
        return next((child for child in self.children if isinstance(child, Dialog) and child.display), None)

    async def ask(self, dialog: Dialog) -> None:
        self.player.pause()
        self.tell("")
        if self.dialog:
            self.dialog.action_leave()
        await self.mount(dialog)
        self.set_focus(next(iter(dialog.query("Input, HelpText")), dialog), scroll_visible=False)

    def on_dialog_left(self) -> None:
        if not self.dialog:
            self.set_focus(self.usual_focus, scroll_visible=False)

    @property
    def usual_focus(self) -> Widget | None:
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.dialog is None

    # Moving

    def action_move(self, name: str) -> None:
        self.attempt(lambda: self.session.move(getattr(moves, name), at_once=name in BACKWARDS))

    def action_play(self) -> None:
        self.tell("")
        self.player.toggle()

    def action_speed(self, by: int) -> None:
        self.player.change_speed(by)

    # Looking

    async def action_explain(self, key: str = "") -> None:
        view = self.view
        found = explanations(view.frame, view.names, self.board.arms_in_view(view))
        if found:
            await self.ask(Explain(view.look, found, key))
        else:
            self.tell("There is no number to explain yet. Take a step first.")

    async def on_lines_clicked(self, message: Lines.Clicked) -> None:
        if "number" in message.meta:
            await self.action_explain(message.meta["number"])
        elif "stage" in message.meta:
            self.attempt(lambda: self.session.move(moves.to_stage(message.meta["stage"]), at_once=True))

    def action_scroll_arms(self, direction: int) -> None:
        self.board.scroll_arms(direction * max(self.board.rows_for_arms // 2 - 1, 1))

    def action_zoom(self, onward: bool) -> None:
        self.board.zoom(onward)
        self.follow_the_zoom()

    def follow_the_zoom(self) -> None:
        self.smallest = SMALLEST_FOR_ONE_PANEL if self.board.zoomed else Page.smallest
        self.check_size()

    def action_restyle(self, what: str) -> None:
        look = self.view.look
        other = {"palette": LIGHT if look.palette is DARK else DARK, "ascii": not look.ascii}
        self.session.update(look=replace(look, **{what: other[what]}))
        self.app.theme = self.view.look.palette.name

    async def action_help(self) -> None:
        await self.ask(Help(self.view, self.KEYS))

    def action_picture(self) -> None:
        def save() -> None:
            with about_file(path := unused_name("banditscope", ".svg")):
                path.write_text(self.app.export_screenshot(simplify=True), encoding="utf-8")
            self.tell(f"Saved the screen as {path}.")

        if self.app.is_web:
            self.download("banditscope.svg", self.app.export_screenshot(simplify=True))
        else:
            self.attempt(save)

    def download(self, name: str, text: str) -> None:
        data = io.BytesIO(text.encode())
        self.app.deliver_binary(data, save_directory=".", save_filename=name, mime_type="application/octet-stream")
        self.tell(f"Your browser downloads {name}. If it does not, allow this page's pop-ups.")

    def action_quit(self) -> None:
        self.app.exit()
