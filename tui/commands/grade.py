"""banditscope grade: students' files against an assignment."""

import sys
from collections.abc import Sequence

from ...engine.common import limits
from ...engine.common.csv_text import as_csv
from ...engine.common.formatting import counted, number, printable
from ...engine.common.schema import whole_number
from ...engine.common.value_syntax import typed_value
from ...engine.studies.report.tables import TextTable
from ...engine.studies.workers import Workers
from ...engine.teaching.grading.assignment import Assignment, load_assignment
from ...engine.teaching.grading.grader import Grade, files_in, fresh_seed, grade_all, passed_over
from ..arguments.to_command import scenario_words
from .console import console, print_csv, print_json, print_table, progress

NO_SANDBOX = "This is no sandbox: each file runs with your rights, and can read and write your disk."


def main(assignment: str, files: Sequence[str], seed: str | None, workers: int | None, output: str) -> int:
    loaded = load_assignment(assignment)
    if not files:
        _print_task(loaded)
        return 0
    paths = files_in(files)
    if others := passed_over(files, paths):
        names = printable(", ".join(map(str, others)))
        print(f"Not graded: {names}. Only .py files are, and a folder only if you name it.", file=sys.stderr)
    first = fresh_seed() if seed is None else whole_number("seed", typed_value(seed), limits.SEED, least=0)
    with progress(f"Grading {counted(len(paths), 'file')}") as advance:
        grades = grade_all(loaded, paths, first, Workers(workers), advance)
    if output == "json":
        print_json({"results": list(map(_record, grades)), "seed": first})
    elif output == "csv":
        print_csv(as_csv(_row(grade, loaded, first) for grade in grades))
    else:
        _print_grades(loaded, grades, first)
    return int(not all(grade.passed for grade in grades))


def _print_task(assignment: Assignment) -> None:
    out, allowance = console(), assignment.allowance
    out.print(assignment.title, style="bold")
    for paragraph in assignment.task:
        out.print(f"\n{paragraph}", width=min(out.width, 100))
    for case in assignment.cases:
        out.print(
            f"\n{case.titled(counted(assignment.runs, 'run'))} with {'  '.join(case.family.facts[:-1])}", style="bold"
        )
        for check in case.checks:
            out.print(f"  {printable(check)}")
        out.print(
            f"  To step through one:  {' '.join(scenario_words(case.family))} -a FILE.py", soft_wrap=True, style="dim"
        )
    seconds = f"{number(allowance.seconds_a_run)} s a run, {number(allowance.seconds)} s in all"
    out.print(f"\nA file may use {seconds}, and {allowance.megabytes:,} MB.")


def _record(grade: Grade) -> dict[str, object]:
    checks = [check._asdict() for check in grade.checks]
    return {"file": grade.file, "passed": grade.passed, "error": grade.error, "checks": checks}


def _row(grade: Grade, assignment: Assignment, seed: int) -> dict[str, object]:
    held = {check.claim for check in grade.checks if check.holds}
    claims = [case.titled(check) for case in assignment.cases for check in case.checks]
    checks = {claim: int(claim in held) for claim in claims}
    return {"file": grade.file, "passed": int(grade.passed), "reason": grade.reason, **checks, "seed": seed}


def _print_grades(assignment: Assignment, grades: list[Grade], seed: int) -> None:
    out = console()
    out.print(f"{assignment.title}   seed {seed}\n", style="bold")
    rows = [[grade.file, "✓ pass" if grade.passed else "✗ fail", grade.reason] for grade in grades]
    if len(grades) == 1:  # a student at home wants to see how close each check was
        rows += [["", "  ✓" if one.holds else "  ✗", f"{one.claim}: {one.found}"] for one in grades[0].checks]
    print_table(out, TextTable(["file", "result", "reason"], rows, names=3))
    out.print(f"\n{sum(grade.passed for grade in grades)} of {len(grades)} passed. To repeat this, add --seed {seed}.")
    out.print(NO_SANDBOX, style="dim")
