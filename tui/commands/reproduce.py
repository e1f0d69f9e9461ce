"""banditscope reproduce: both papers' experiments, each claim with a verdict."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.common.formatting import number, with_error
from ...engine.studies.report.figure import figure_of, write_figure
from ...engine.studies.report.pictures import curve_pictures
from ...engine.studies.report.records import record
from ...engine.studies.reproduce import ap_ucb, e4
from ...engine.studies.reproduce.findings import Finding, Report
from ...engine.studies.workers import Workers
from .console import console, print_json, printed_look
from .study_output import check_files, study_progress

if TYPE_CHECKING:
    from rich.table import Table

PAPERS = {"e4": e4.reproduce, "ap-ucb": ap_ucb.reproduce}
VERDICTS = {True: ("✓ reproduces", "green"), False: ("✗ does not", "red"), None: ("not judged", "dim")}


def main(paper: str | None, workers: int | None, output: str, figure: str | None) -> int:
    reports, crew = [], Workers(workers)
    check_files(figure)
    for name in [paper] if paper else PAPERS:
        with study_progress(f"Reproducing {name}", crew, prints_plots=output == "text") as advance:
            reports.append(PAPERS[name](crew, advance))
    if figure:
        rows = [(where, curve_pictures(ours, None, r.statistic)) for r in reports for where, ours in r.curves.items()]
        write_figure(figure_of(rows), Path(figure))
    surprises = sum(finding.surprising for report in reports for finding in report.findings)
    if output == "json":
        papers = [
            {
                "paper": report.paper,
                "title": report.title,
                "notes": report.notes,
                "findings": [asdict(f) | {"reason": _reason(f)} for f in report.findings],
                "results": {where: list(map(record, ours)) for where, ours in report.curves.items()},
            }
            for report in reports
        ]
        print_json({"as_expected": not surprises, "papers": papers})
    else:
        for report in reports:
            _print_report(report)
        console().print(
            f"Verdicts that we did not expect: {surprises}."
            if surprises
            else "Each verdict, ✓ or ✗, is the one that our findings state."
        )
    return int(surprises > 0)


def _reason(finding: Finding) -> str:
    return (finding.reason or f"It fails the rule: {finding.rule}.") if finding.reproduces is False else ""


def _print_report(report: Report) -> None:
    from rich.padding import Padding
    from rich.text import Text

    from ..render.plot_text import print_pictures

    out = console()
    out.rule(Text(report.title, "bold"), align="left", style="dim")
    out.print("\n".join(report.notes) + "\n")
    for where, ours in report.curves.items():
        out.print(where, style="bold")
        print_pictures(out, curve_pictures(ours, None, report.statistic), printed_look())
        out.print()
    order = list(dict.fromkeys(finding.claim for finding in report.findings))
    judged = {finding.claim for finding in report.findings if finding.reproduces is not None}
    findings = sorted(report.findings, key=lambda finding: (finding.claim in judged, order.index(finding.claim)))
    for (claim, rule), group in groupby(findings, lambda finding: (finding.claim, finding.rule)):
        rows = list(group)
        out.print(Text.assemble((claim, "bold"), (f"   ({rule})", "dim")), _table(rows), sep="")
        for reason in dict.fromkeys(filter(None, map(_reason, rows))):
            out.print(Padding(Text(f"Why not: {reason}"), (0, 2)))
        out.print()


def _table(findings: list[Finding]) -> Table:
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    table.add_column("", width=20)
    for header in ("paper", "ours ± s.e."):
        table.add_column(header, justify="right", width=14)
    for finding in findings:
        counts = finding.key == "batches"
        theirs = "no number" if finding.published is None else number(finding.published)
        ours = "–" if finding.ours is None else with_error(finding.ours, finding.error)
        if counts:
            theirs, ours = (
                f"{finding.published:.1f} ± {finding.published_error}",
                f"{finding.ours:.1f} ± {finding.error:.1f}",
            )
        verdict = Text(*VERDICTS[finding.reproduces])
        if finding.surprising:
            verdict.append(", unexpectedly", "bold red")
        table.add_row(finding.where, theirs, ours, verdict)
    return table
