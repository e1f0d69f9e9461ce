"""How compare and sweep hand over their results."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.common.files import check_outputs, write_whole
from ...engine.inputs.scenario import Scenario
from ..render.captions import study_title
from ..render.plot_data import Picture
from ..render.plot_file import check_figure, save_figure
from ..render.study_tables import Row, as_csv, curve_records, summary_table
from .console import console, print_json, printed_look, say_what_was_read


class Results(NamedTuple):
    """A study's results, in each form that can be asked for."""

    rows: Sequence[Row]
    records: list[dict[str, Any]]
    pictures: Sequence[Picture]
    extra_columns: Mapping[str, Sequence[str]]
    advice: str = ""


def check_files(figure: str | None, curves: str | None = None, inputs: Iterable[Path] = ()) -> None:
    """Before the work starts."""
    if figure is not None:
        check_figure(Path(figure))
    check_outputs([Path(name) for name in (figure, curves) if name is not None], inputs)


def report(scenario: Scenario, results: Results, output: str, figure: str | None, curves: str | None) -> None:
    say_what_was_read(scenario.made.report)
    varied, first = results.rows[0]
    title = study_title(scenario, first.runs, varied)
    # Files first, so that a closed pipe cannot cost them.
    if figure:
        save_figure([(title, results.pictures)], Path(figure))
    if curves:
        write_whole(Path(curves), as_csv(curve_records(results.rows)).encode("utf-8-sig"))
    if output == "json":
        print_json({"results": results.records})
    elif output == "csv":
        sys.stdout.buffer.write(as_csv(results.records).encode())
    else:
        _print_table(title, results)


def _print_table(title: str, results: Results) -> None:
    from ..render.plot_text import print_pictures

    out = console()
    out.print(f"{title}\n", style="bold")
    print_pictures(out, results.pictures, printed_look())
    out.print("\nRegret at the horizon:", summary_table(results.rows, results.extra_columns), sep="")
    if results.advice:
        out.print(f"\n{results.advice}", style="dim")
