"""The command line, from process start to exit."""

import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
from report import Row

COMMAND = str(Path(sys.executable).with_name("banditscope"))


def timed(arguments: str, repeats: int = 1, status: int = 0) -> tuple[float, float]:
    """Median seconds, and the peak memory in MB of its largest process."""
    times, peak = [], 0.0
    for _ in range(repeats):
        started = time.perf_counter()
        # Through a shell, since a child that is forked from this large process would start with its peak.
        script = f"{COMMAND} {arguments} >/dev/null 2>&1"
        probe = "import os,resource,sys; s=os.system(sys.argv[1]); print(s>>8, resource.getrusage(-1).ru_maxrss)"
        code, memory = subprocess.check_output([sys.executable, "-S", "-c", probe, script], text=True).split()
        times.append(time.perf_counter() - started)
        if int(code) != status:
            raise RuntimeError(f"{script} exited with {code}")
        peak = max(peak, int(memory) / (1e6 if sys.platform == "darwin" else 1e3))
    return statistics.median(times), peak


def commands() -> Iterator[Row]:
    for warm_up in (
        "chu --replay",
        "compare optimism-d2-eps0.2 -a endoa -a ids -a oful -a lints -a oam -a solid --runs 1",
    ):
        timed(warm_up)
    five = "optimism-d5-eps0.01"
    for arguments, target, repeats in (
        ("--help", 0.15, 5),
        ("optimism-d2-eps0.2 -a e4 --replay", 0.7, 5),
        ("optimism-d2-eps0.2 --replay", 0.7, 5),
        ("chu --replay", None, 3),
        ("list", None, 3),
        ("design penguins --trials 20", None, 3),
        ("design random-k50-d20 --solver cvxpy", None, 1),
        (f"compare {five}", None, 1),
        (f"compare {five} -a e4 --runs 1000", 4, 1),
        (f"compare {five} -a e4 --runs 1000 --horizon 1e15", 4, 1),
        (f"compare {five} -a e4 --runs 10000", None, 1),
        (f"compare {five} -a pay-as-you-go --runs 1000 --horizon 1e15", None, 1),
        ("compare solid-toy --runs 20", None, 1),
        ("compare penguins", None, 1),
        ("compare random-k50-d20", None, 1),
        ("compare random-contexts", None, 1),
        ("sweep optimism-d2-eps0.2 --vary horizon=1e4,1e7,1e10,1e15", None, 1),
        ("compare clicks -a e4 --runs 1000 --horizon 1e4", None, 1),
        ("compare clicks -a e4 --runs 1000 --horizon 1e15", None, 1),
        ("compare random-k9-d5 --set redraw=true --set shuffle=true", None, 1),
        ("reproduce e4", 20, 1),
        ("reproduce ap-ucb", 10, 3),
        ("lesson --replay", None, 1),
        (f"{five} -a phase-wise-ucb --replay", None, 1),
        ("compare penguins -a phase-wise-ucb", None, 1),
        ("compare penguins -a ids --runs 20", None, 1),
    ):
        seconds, memory = timed(arguments, repeats)
        yield Row(f"`{arguments}`", seconds, "s", target, note=f"{memory:.0f} MB")

    job = f"compare random-k9-d5 --set draw={secrets.randbelow(10**6)} -a e4 -a rs-oful --runs 3200 --format json"
    one, two = (timed(f"{job} --workers {workers}")[0] for workers in (1, 2))
    yield Row("`compare` on two workers against one", one / two, "x", 1.7, True, f"{one:.1f} s and {two:.1f} s")

    with tempfile.TemporaryDirectory() as folder:
        path, rng = os.path.join(folder, "arms.csv"), np.random.default_rng()
        for count, d in ((1000, 10), (10_000, 100)):
            np.savetxt(path, rng.normal(size=(count, d + 1)), "%.6f", ",")
            seconds, memory = timed(f"design {path} --outcome 1 --format json")
            yield Row(f"`design` on a fresh CSV, K = {count:,}, d = {d}", seconds, "s", note=f"{memory:.0f} MB")
        for what in ("optimism-noisy", "chu", "--lesson e4", "--course"):
            yield Row(f"`export {what}`", timed(f"export {what} -o {folder}/page.html")[0], "s")
        for count, d in ((8, 3), (5000, 20)):
            yield from _an_experiment(Path(folder, f"experiment-{count}"), count, d)
        for student in range(40):
            subprocess.run([COMMAND, "new", os.path.join(folder, f"{student}.py")], check=True, capture_output=True)
        seconds, _ = timed(f"grade explore {folder}", status=1)  # untouched files play all their runs, and fail
        yield Row("`grade explore` on forty files", seconds, "s", 60)
        np.savetxt(path, rng.normal(size=(10_001, 200)), "%.11g", ",")
        seconds, memory = timed(f"design {path}", status=2)
        yield Row("refusing a 28 MB CSV just past the limit on entries", seconds, "s", 2, note=f"{memory:.0f} MB")


def _an_experiment(stem: Path, count: int, d: int) -> Iterator[Row]:
    rng = np.random.default_rng()
    file, arms, sheet = f"{stem}.toml", f"{stem}.csv", Path(f"{stem}-sheet.csv")
    np.savetxt(arms, rng.normal(size=(count, d)), "%.3f", ",")
    seconds = {"new": timed(f"experiment new {file} {arms} --budget {12 * count}")[0]}
    seconds["next"] = timed(f"experiment next {file} -o {sheet}")[0]
    header, *rows = sheet.read_text("utf-8").splitlines()
    sheet.write_text("\n".join([header, *(f"{row}{rng.normal():.3f}" for row in rows)]), "utf-8")
    seconds |= {
        "record": timed(f"experiment record {file} {sheet}")[0],
        "status": timed(f"experiment status {file}")[0],
    }
    note = ", ".join(f"`{name}` {one:.2f} s" for name, one in seconds.items())
    yield Row(f"`experiment` with {count:,} fresh arms, the slowest command", max(seconds.values()), "s", note=note)


def first_times() -> Iterator[Row]:
    """With nothing compiled yet, and then again. Commands that compile nothing take the same time either way."""
    with tempfile.TemporaryDirectory() as folder:
        for place, arguments in enumerate(
            (
                "chu --replay",
                "optimism-noisy -a linucb --replay",
                "optimism-noisy -a solid --replay",
                "compare random-contexts",
                "reproduce e4",
                "reproduce ap-ucb",
                "lesson --replay",
                f"export --course -o {folder}/page.html",
            )
        ):
            with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=f"{folder}/{place}"):
                first, again = timed(arguments)[0], timed(arguments)[0]
            yield Row(f"`{arguments.partition(' -o ')[0]}`", first, "s", note=f"{again:.2f} s after that")
