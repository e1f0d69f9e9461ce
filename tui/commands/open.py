"""banditscope [SCENARIO]: the app, or the same frames printed."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

from ...engine.common.errors import BanditscopeError
from ...engine.common.formatting import printable
from ...engine.inputs.scenario import E4_DEMO, Scenario, is_experiment
from ..arguments.to_scenario import scenario_from
from ..render.captions import Heading
from ..render.look import DARK, LIGHT, Look
from .console import printed_look


def main(
    scenario: str | None,
    at: str | None,
    replay: bool,
    output: str,
    figure: str | None,
    panel: str | None,
    theme: str,
    ascii_only: bool,
    **options: Any,
) -> None:
    _check_that_they_go_together(at, replay, output, figure, panel)
    if scenario and is_experiment(scenario):
        if figure or any(value not in (None, ()) for value in options.values()):
            raise BanditscopeError(
                f"{scenario} is a real experiment, so only --replay, --format, --at, --theme and --ascii apply."
            )
        if replay:
            _replay_experiment(scenario, output, ascii_only)
        else:
            start_app(theme, ascii_only, scenario=Path(scenario), at=at)
        return
    # In the app a user's file is first run in a child process, where it cannot hang the screen.
    chosen = scenario_from(scenario or E4_DEMO, **options).check(run_files=replay or figure is not None)
    if figure is not None:
        _write_figure(chosen, at or "end", panel or "geometry", figure)
        return
    if replay:
        from .replay import replay_scenario

        replay_scenario(chosen, output, ascii_only)
        return
    from ..background.jobs import is_light

    # Where the run takes only a moment, a wrong place is refused here. Otherwise the app says so.
    if at is not None and is_light(chosen, 0) and not (play := chosen.play(0)).about.cost_follows_rounds:
        play.run(play.frames()).find(at)
    start_app(theme, ascii_only, scenario=chosen, at=at)


def _check_that_they_go_together(
    at: str | None, replay: bool, output: str, figure: str | None, panel: str | None
) -> None:
    if figure is not None and replay:
        raise BanditscopeError("--figure draws one frame, and --replay prints them all. Give one of the two.")
    if panel and figure is None:
        raise BanditscopeError("--panel says what --figure shows. Add --figure FILE.")
    if replay and at is not None:
        raise BanditscopeError("--at says where the app opens; --replay prints every frame.")
    if output != "text" and not replay:
        raise BanditscopeError(f"--format {output} goes with --replay.")


def _replay_experiment(file: str, output: str, ascii_only: bool) -> None:
    from ...engine.experiments.experiment import Experiment
    from ..render.view import View
    from .replay import print_replay

    view = View.of_experiment(Experiment(file).state())
    print_replay(view.heading, [view.run], None, output, ascii_only)


def _write_figure(scenario: Scenario, at: str, panel: str, figure: str) -> None:
    from ...engine.teaching.reasons import why_c_star
    from ..render.frame_file import save_frame
    from ..render.view import View
    from .replay import recorded
    from .study_output import check_files

    check_files(figure, inputs=scenario.files)
    run = recorded(scenario, 0)
    why = why_c_star(scenario.instance) if panel == "weights" else None
    save_frame(View(Heading.of(scenario), 0, run, run.find(at), why_c_star=why), panel, Path(figure))
    print(f"Wrote {printable(figure)}.")


def start_app(theme: str, ascii_only: bool, **opening: Any) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise BanditscopeError("The app needs a terminal. Add --replay to print the steps instead.")
    # Textual's defaults wait twice as long for what may follow Escape, and up to 17 ms to paint.
    os.environ.setdefault("ESCDELAY", "15")
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from ..app.app import BanditscopeApp

    plain = ascii_only or printed_look().ascii
    app = BanditscopeApp(look=Look(LIGHT if theme == "light" else DARK, plain), warms_up=True, **opening)
    # The app must end by itself, to leave the alternate screen and stop its children.
    received = []

    def end(number: int, _: object) -> None:
        received.append(128 + number)
        app.end_soon(received[0])

    for name in ("SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, end)
    try:
        app.run()
    finally:
        if received:  # if the terminal has gone, Textual's input thread may never end, and would spin for ever
            os._exit(received[0])
    if app.return_code:
        sys.exit(app.return_code)
