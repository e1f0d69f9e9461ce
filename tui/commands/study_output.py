"""How compare and sweep hand over their results."""

import contextlib
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from importlib import import_module
from pathlib import Path

from ...engine.common.csv_text import as_csv
from ...engine.common.files import check_outputs, write_whole
from ...engine.inputs.scenario import Scenario
from ...engine.studies.report.figure import check_figure, write_figure
from ...engine.studies.report.results import Results
from ...engine.studies.workers import Workers
from .console import console, print_json, print_table, printed_look, progress, say_what_was_read


def check_files(figure: str | None, curves: str | None = None, inputs: Iterable[Path] = ()) -> None:
    """Before the work starts."""
    if figure is not None:
        check_figure(Path(figure))
    check_outputs([Path(name) for name in (figure, curves) if name is not None], inputs)


@contextlib.contextmanager
def study_progress(label: str, workers: Workers, prints_plots: bool) -> Generator[Callable[[float], None]]:
    """While workers play, this process only waits. So it loads the plots meanwhile, if they will be printed."""
    with progress(label) as show:

        def advance(share: float) -> None:
            if prints_plots and workers.started:
                import_module("..render.plot_text", __package__)
            show(share)

        yield advance


def report(
    scenarios: Sequence[Scenario],
    results: Results,
    output: str,
    figure: str | None,
    curves: str | None,
    advice: str = "",
) -> None:
    for scenario in scenarios:
        say_what_was_read(scenario.made.report)
    # Files first, so that a closed pipe cannot cost them.
    if figure:
        write_figure(results.figure(), Path(figure))
    if curves:
        write_whole(Path(curves), as_csv(results.curves).encode("utf-8-sig"))
    if output == "json":
        print_json({"results": results.records})
    elif output == "table":
        _print_pictures_and_table(results, advice)
    else:
        write = {"csv": results.to_csv, "markdown": results.to_markdown, "latex": results.to_latex}[output]
        sys.stdout.buffer.write(write().encode())


def _print_pictures_and_table(results: Results, advice: str) -> None:
    from ..render.plot_text import print_pictures

    out = console()
    for title, pictures in results.pictures:
        out.print(f"{title}\n", style="bold")
        print_pictures(out, pictures, printed_look())
        out.print()
    out.print("Regret at the horizon:")
    print_table(out, results.table())
    if advice:
        out.print(f"\n{advice}", style="dim", soft_wrap=True)
