"""--replay: the app's frames as text or as JSON lines."""

import contextlib
import sys
from collections.abc import Callable, Generator
from typing import Any

from ...engine.common.formatting import counted, listed, number
from ...engine.inputs.scenario import Scenario
from ...engine.problem.ledger import Curve
from ...engine.runs.frames import Frame
from ...engine.runs.play import Simulation
from ...engine.runs.run import Run
from ..render.captions import Heading, tie
from ..render.look import Look
from .console import console, print_json, printed_look, progress, say_what_was_read


def replay_scenario(scenario: Scenario, output: str, ascii_only: bool) -> None:
    say_what_was_read(scenario.made.report)
    runs = [recorded(scenario, slot) for slot in range(len(scenario.algorithms))]
    c_star = scenario.instance.c_star if output == "text" else None
    print_replay(Heading.of(scenario), runs, c_star, output, ascii_only)


def print_replay(heading: Heading, runs: list[Run], c_star: float | None, output: str, ascii_only: bool) -> None:
    if output == "jsonl":
        print_json_lines(runs)
        return
    if ascii_only:
        sys.stdout.reconfigure(encoding="ascii", errors=sys.stdout.errors)  # pyright: ignore[reportAttributeAccessIssue]
    print_text(heading, runs, c_star, printed_look())


def recorded(scenario: Scenario, slot: int) -> Run:
    with _playing(scenario, slot) as (play, report):
        frames = []
        for frame in play.frames():
            frames.append(frame)
            report()
    return play.run(frames, scenario.labels[slot])


def regret_curve(scenario: Scenario, slot: int) -> Curve:
    with _playing(scenario, slot) as (play, report):
        for _ in play.ticks():
            report()
    return play.ledger.curve


@contextlib.contextmanager
def _playing(scenario: Scenario, slot: int) -> Generator[tuple[Simulation, Callable[[], None]]]:
    """Also yields a function that brings the progress bar up to date."""
    # What a user's algorithm prints must not land among the results.
    with progress(scenario.labels[slot]) as report, contextlib.redirect_stdout(sys.stderr):
        play = scenario.play(slot)
        yield play, lambda: report(play.bandit.t / scenario.horizon)


def print_json_lines(runs: list[Run]) -> None:
    for run in runs:
        for frame in run:
            print_json(_frame_record(run, frame))
        print_json({"summary": _summary_record(run)})


def _frame_record(run: Run, frame: Frame) -> dict[str, Any]:
    return {
        "algorithm": run.about.name,
        "label": run.label,
        "frame": frame.index,
        "step": frame.key,
        "phase": frame.phase.label,
        "t": frame.t,
        "batch": frame.batch,
        "say": frame.say,
        "regret": frame.truth and frame.truth.regret,
        "pulls": frame.pulls,
        "active": None if frame.active is None else frame.active.nonzero()[0],
        "gauges": [
            {"name": gauge.key, "value": gauge.value, "threshold": gauge.level, "holds": gauge.holds}
            for gauge in frame.gauges
            if not gauge.pending
        ],
        "scalars": {scalar.key: scalar.value for scalar in frame.scalars},
        "per_arm": {key: column.values for key, column in frame.columns.items() if column.values is not None},
    }


def _summary_record(run: Run) -> dict[str, Any]:
    last = run.frames[-1]
    totals = {"t": last.t, "regret": last.truth and last.truth.regret, "batches": last.batch, "pulls": last.pulls}
    phases = {"phases": run.phases} if run.about.phase_counts else {}
    return {"algorithm": run.about.name, "label": run.label, **totals, **phases}


def print_text(heading: Heading, runs: list[Run], c_star: float | None, look: Look) -> None:
    from rich.text import Text

    from ..render.story import story

    out = console()
    out.print(Text.assemble((heading.title, "bold"), "   ", "  ".join(heading.facts)))
    if truth := runs[0].frames[0].truth:
        bound = "" if c_star is None else f"◆ c* = {number(c_star)}"
        notes = ["◆ marks what only the simulator knows", bound, tie(runs[0].problem, truth.gaps)]
        out.print("; ".join(filter(None, notes)) + ".", style="dim")
    for run in runs:
        out.print()
        out.rule(Text(run.label, "bold"), align="left", style="dim")
        out.print(Text("\n").join(story(run, out.width, look)), soft_wrap=True)
    out.print()
    out.rule(Text("Summary", "bold"), align="left", style="dim")
    for run in runs:
        truth = run.frames[-1].truth
        cost = f"regret {number(truth.regret)}" if truth else counted(run.frames[-1].t, "trial")
        kinds = f" ({listed([f'{count} {kind}' for kind, count in run.phases.items()])})" if run.phases else ""
        out.print(Text.assemble((run.label, "bold"), f": {cost} in {counted(run.batches, 'batch')}{kinds}"))
