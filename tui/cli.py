"""The command line. It parses first and imports after, so that --help and mistakes are answered at once."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from .arguments.options import (
    Decorator,
    figure_option,
    format_option,
    instance_options,
    look_options,
    record_options,
    run_options,
    study_options,
    table_options,
    workers_option,
)
from .commands.process import run_as_program


def _run(command: str, options: dict[str, Any], function: str = "main") -> int:
    return getattr(import_module(f".commands.{command}", __package__), function)(**options) or 0


class _Commands(click.Group):
    """Whatever is not a command's name is a scenario to open."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "-h", "--help", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="banditscope")
def cli() -> None:
    """Step through batched linear bandit algorithms.

    \b
      banditscope                      open the app
      banditscope SCENARIO             a bundled name, a .toml file, an experiment or a table of arms
      banditscope SCENARIO --replay    print the same steps; --format jsonl for scripts

    Both take -a, --seed, --horizon, --set and --at: see banditscope open --help.
    """


@cli.command("open")
@click.argument("scenario", required=False)
@run_options
@click.option("--at", metavar="FRAME", help="Where the app opens: a frame's number, a step's key, or end.")
@click.option("--replay", is_flag=True, help="Print the steps; no terminal is needed.")
@format_option("text", "jsonl")
@click.option(
    "--figure", metavar="FILE", help="Write the frame at --at as a .png, .svg or .pdf, and do not open the app."
)
@click.option(
    "--panel", type=click.Choice(["geometry", "weights", "tests"]), help="What --figure shows. Default: geometry."
)
@look_options
def open_(**options: Any) -> int:
    """Step through a scenario. The word `open` may be left out."""
    return _run("open", options)


@cli.command("list")
@format_option("text", "json")
def list_(**options: Any) -> int:
    """List the scenarios, algorithms, lessons and assignments."""
    return _run("list", options)


@cli.command()
@click.argument("scenario")
@instance_options
@click.option("--solver", type=click.Choice(["fast", "cvxpy"]), default="fast", help="Both are certified.")
@click.option("--trials", metavar="N", help="Also find the best design of N whole trials.")
@click.option("--no-repeats", is_flag=True, help="With --trials: try no arm twice.")
@format_option("text", "json", "csv")
def design(**options: Any) -> int:
    """Solve for the D-optimal design, the allocation and c*."""
    return _run("design", options)


@cli.command()
@click.argument("origins", metavar="SCENARIO...", nargs=-1, required=True)
@study_options
def compare(**options: Any) -> int:
    """Compare algorithms over many seeds."""
    return _run("compare", options)


@cli.command()
@click.argument("scenario")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="KEY=V1,V2,...",
    help="horizon, an instance field or a parameter. Repeat it for a grid.",
)
@study_options
def sweep(**options: Any) -> int:
    """Compare algorithms over a grid of values."""
    return _run("sweep", options)


@cli.command()
@click.argument("paper", type=click.Choice(["e4", "ap-ucb"]), required=False)
@workers_option
@format_option("text", "json")
@figure_option
def reproduce(**options: Any) -> int:
    """Redo the papers' experiments, and judge each claim."""
    return _run("reproduce", options)


@cli.command()
@click.argument("name", required=False)
@click.option("--page", type=int, metavar="N", help="The page to open at.")
@click.option("--replay", is_flag=True, help="Print it, and check each claim. With no NAME, all lessons.")
@look_options
def lesson(**options: Any) -> int:
    """Take a lesson: a name, a number or a .toml file."""
    return _run("lesson", options)


@cli.command()
@click.argument("assignment")
@click.argument("files", metavar="[FILE_OR_FOLDER]...", nargs=-1)
@click.option("--seed", metavar="N", help="Default: a fresh one, which is printed.")
@workers_option
@format_option("table", "json", "csv")
def grade(**options: Any) -> int:
    """Grade .py files on an assignment. With none, print its task."""
    return _run("grade", options)


@cli.command()
@click.argument("file", metavar="FILE.toml|FILE.py")
@click.option("--lesson", "kind", flag_value="lesson", help="Write a lesson, and not a scenario.")
@click.option("--assignment", "kind", flag_value="assignment", help="Write an assignment, and not a scenario.")
def new(**options: Any) -> int:
    """Write a scenario, lesson, assignment or algorithm to start from."""
    return _run("new", options)


@cli.command()
@click.argument("scenario", required=False)
@click.option("--lesson", metavar="NAME", help="A lesson: a name, a number or a .toml file.")
@click.option("--course", is_flag=True, help="All the bundled lessons.")
@click.option("-o", "--output", "file", required=True, metavar="FILE.html", help="The file to write.")
@run_options
def export(**options: Any) -> int:
    """Write a run, a lesson or the course as one web page."""
    return _run("export", options)


def _cap(name: str, default: int, meaning: str) -> Decorator:
    kind = click.FloatRange(0, min_open=True)
    return click.option(name, type=kind, default=default, metavar="N", help=f"{meaning} Default: {default}.")


@cli.command()
@click.argument("scenarios", metavar="[SCENARIO]...", nargs=-1)
@click.option("--lesson", "lessons", multiple=True, metavar="FILE", help="A lesson to offer; repeat it for more.")
@click.option("--host", default="127.0.0.1", help="Where to listen. Default: this machine only.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000. 0 picks one.")
@click.option("--visitors", type=click.IntRange(1), default=50, metavar="N", help="The most at once. Default: 50.")
@_cap("--idle-minutes", 30, "A visit ends after so long without a key.")
@_cap("--megabytes", 800, "The memory for each visitor.")
@_cap("--cpu-seconds", 600, "The computing for each visit.")
def serve(**options: Any) -> int:
    """Give the app to a classroom, through their browsers.

    Visitors can open the bundled scenarios and lessons, and those named here. They start on the first of those.
    """
    return _run("serve", options)


@cli.group(invoke_without_command=True)
@click.pass_context
def experiment(context: click.Context) -> None:
    """Run a real experiment, batch by batch.

    Start with new. Then, for each batch: next, run the trials, and record.
    `banditscope FILE.toml` shows the experiment in the app.
    """
    if not context.invoked_subcommand:
        print(context.get_help())


experiment_file = click.argument("file", metavar="FILE.toml")


@experiment.command("new")
@experiment_file
@click.argument("arms", metavar="ARMS.csv")
@click.option("--budget", required=True, metavar="N", help="The trials in all.")
@click.option("--batches", default="3", metavar="B", help="The most batches. Default: 3.")
@click.option("--minimise", "--minimize", is_flag=True, help="The lowest outcome is best.")
@click.option("-a", "--algorithm", metavar="NAME", help="What plans the later batches. Default: pay-as-you-go.")
@click.option("--seed", default="0", metavar="N", help="Of the run sheets' random order. Default: 0.")
@table_options
def experiment_new(**options: Any) -> int:
    """Start one, from a table with a row for each arm."""
    return _run("experiment", options, "new")


@experiment.command("next")
@experiment_file
@format_option("table", "json", "csv")
@click.option("-o", "--run-sheet", metavar="FILE.csv", help="Also write the run sheet. It never overwrites.")
def experiment_next(**options: Any) -> int:
    """Say what to run. As CSV it is a run sheet, in random order."""
    return _run("experiment", options, "next_batch")


@experiment.command("record")
@experiment_file
@click.argument("results", metavar="RESULTS.csv")
@record_options
def experiment_record(**options: Any) -> int:
    """Take in a batch's results.

    Their columns are arm,outcome; or arm,trials,successes; or arm,trials,mean,sd.
    """
    return _run("experiment", options, "record")


@experiment.command("status")
@experiment_file
@format_option("table", "json")
def experiment_status(**options: Any) -> int:
    """Give the leader, each arm's estimate, and what to do next."""
    return _run("experiment", options, "status")


@experiment.command("undo")
@experiment_file
def experiment_undo(**options: Any) -> int:
    """Take back the last record. Its results stay in the file."""
    return _run("experiment", options, "undo")


@experiment.command("redo")
@experiment_file
def experiment_redo(**options: Any) -> int:
    """Put back the record that was last undone."""
    return _run("experiment", options, "redo")


def main(arguments: Sequence[str] | None = None) -> int:
    def command() -> int:
        # Not `cli.main`, which would turn a closed pipe into exit code 1.
        with cli.make_context("banditscope", list(sys.argv[1:] if arguments is None else arguments)) as context:
            return cli.invoke(context) or 0

    return run_as_program(command)
