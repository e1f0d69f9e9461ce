"""The options that several commands share. This loads only click, so that --help is answered at once."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def format_option(*names: str) -> Decorator:
    return click.option("--format", "output", type=click.Choice(names), default=names[0], help="How to print.")


file_options = _together(
    click.option("--outcome", metavar="COLUMN", help="Table: the column of what was measured, by header or number."),
    click.option("--trials-column", metavar="COLUMN|none", help="Table: how many trials each outcome rests on."),
    click.option("--drop-missing", is_flag=True, default=None, help="Table: drop the rows that lack a value."),
    click.option("--sheet", metavar="NAME", help="Table: the sheet of a workbook."),
    click.option("--header/--no-header", default=None, help="Table: whether its first row is a header."),
    click.option("--skip-rows", type=int, metavar="N", help="Table: rows to pass over at the top."),
    click.option("--skip-footer", type=int, metavar="N", help="Table: rows to pass over at the bottom."),
    click.option("--decimal", metavar=".|,", help="Table: the decimal mark."),
    click.option("--delimiter", metavar="CHAR|tab|space", help="Table: what parts the columns."),
    click.option("--encoding", metavar="NAME", help="Table: the encoding of its text, such as cp1252."),
)
record_options = _together(
    click.option("--again", is_flag=True, help="They are new, though they look like results already recorded."),
    file_options,
)
table_options = _together(
    click.option("--names", metavar="COLUMN|none", help="Table: the column of names."),
    click.option("--features", metavar="A,B,...", help="Table: the only columns to use as features."),
    click.option("--leave-out", metavar="A,B,...", help="Table: columns not to use."),
    click.option("--factors", metavar="A,B,...", help="Table: columns whose values are levels, even if numbers."),
    click.option("--numbers", metavar="A,B,...", help="Table: columns that are numbers, whatever they look like."),
    click.option("--intercept", is_flag=True, default=None, help="Table: put a constant 1 before the features."),
    click.option("--squares", metavar="A,B,...|all", help="Table: add these columns' squares to the model."),
    click.option("--interactions", metavar="A,B,...|A:B|all", help="Table: add these columns' products in pairs."),
    click.option("--totals/--means", default=None, help="Table: whether an outcome is its trials' total or mean."),
    click.option("--no-merge", "merge", flag_value=False, default=None, help="Table: keep repeated rows as arms."),
    file_options,
)
instance_options = _together(
    click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change an instance field."),
    click.option("--theta", metavar="1,0", help="The true parameter."),
    table_options,
)
run_options = _together(
    click.option(
        "-a",
        "--algorithm",
        "algorithms",
        multiple=True,
        metavar="NAME[:key=value,...]",
        help="An algorithm or a .py file; repeat it for more. Replaces the scenario's list.",
    ),
    click.option("--seed", metavar="N", help="Default: the scenario's, else 0."),
    click.option("--horizon", metavar="T", help="The number of rounds, such as 1e6."),
    instance_options,
)
workers_option = click.option("--workers", type=int, metavar="N", help="Processes at most. Default: one a core.")
figure_option = click.option("--figure", metavar="FILE", help="Also write a .png, .svg or .pdf.")
study_options = _together(
    run_options,
    click.option("--runs", default="100", metavar="N", help="Run i has seed --seed + i. Default: 100."),
    workers_option,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://host:8786."),
    click.option("--statistic", type=click.Choice(["mean", "median"]), default="mean", help="What the plots show."),
    format_option("table", "json", "csv", "markdown", "latex"),
    figure_option,
    click.option("--curves", metavar="FILE", help="Also write the curves as CSV."),
)
look_options = _together(
    click.option("--theme", type=click.Choice(["dark", "light"]), default="dark", help="The app's colours."),
    click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only."),
)
