"""`make bench`: every feature through every interface, beside its target.

Name sections to run only those. With --write, the figures go into the manual.
"""

import os
import platform

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import app_times
import classroom_times
import command_times
import python_times
from manual import ARGUMENTS
from report import print_section


def main(chosen: list[str]) -> None:
    baseline = python_times.baseline_round()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores. One baseline round: {baseline * 1e6:.1f} µs.")
    sections = {
        "runs": ("One run, against the E⁴ authors' code", lambda: python_times.against_the_authors(baseline)),
        "peers": ("LinUCB on an array of contexts", python_times.linucb_and_peers),
        "solvers": ("The solvers, on fresh unit vectors", python_times.solvers),
        "fresh": ("One run on a fresh instance, K = 9, d = 5, T = 20,000", python_times.fresh_instances),
        "pairs": ("One run of each algorithm on its dearest bundled scenario", python_times.every_pair),
        "commands": ("Commands", command_times.commands),
        "cold": ("Commands, the first time ever", command_times.first_times),
        "start": ("Starting the app", app_times.starts),
        "keys": ("Key to paint, 95th percentile", app_times.keys),
        "lessons": ("Lessons", app_times.lessons),
        "classroom": ("A served classroom", classroom_times.classroom),
    }
    rows = [row for name in chosen or sections for row in print_section(name, sections[name][0], sections[name][1]())]
    targets = [row for row in rows if row.target is not None]
    print(f"\n{sum(not row.missed for row in targets)} of {len(targets)} targets met.")


if __name__ == "__main__":
    main(ARGUMENTS)
