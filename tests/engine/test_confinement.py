import os
import subprocess
import sys

from banditscope.engine.common.confinement import Rules

A_LATER_FEATURE = """
import os, pathlib, shutil, subprocess, sys
from banditscope.engine import BanditscopeError, Experiment, load_scenario, run

asked, stat = [], os.stat
os.stat = lambda path, **options: asked.append(str(path)) or stat(path, **options)
for way in (
    lambda: load_scenario("private.csv"),
    lambda: run("optimism-noisy", "private.py"),
    lambda: Experiment("private.toml").status(),
    lambda: open("private.csv"),
    lambda: open("offered.csv", "a"),
    lambda: pathlib.Path("new.txt").write_text(""),
    lambda: os.listdir(),
    lambda: os.remove("private.csv"),
    lambda: os.rename("private.csv", "scratch/taken"),
):
    try:
        way()
    except BanditscopeError:
        print("refused")
print([path for path in asked if "private" in os.path.basename(path)])
print(load_scenario("offered.csv").instance.n_arms, pathlib.Path("scratch/kept").write_text("yes"), flush=True)
child = "import banditscope.engine; open('private.csv')"
print(b"no access" in subprocess.run([sys.executable, "-P", "-c", child], capture_output=True).stderr)
"""


def test_a_confined_process_and_its_children_reach_only_what_is_listed(folder):
    for name in ("offered.csv", "private.csv", "private.py"):
        (folder / name).write_text("x,y\n1,0\n0,1\n")
    (folder / "scratch").mkdir()
    rules = Rules([str(folder / "offered.csv")], [], [str(folder / "scratch")])
    printed = subprocess.run(
        [sys.executable, "-P", "-c", A_LATER_FEATURE], env=os.environ | rules.as_environment(), capture_output=True
    )
    assert printed.stdout.decode().splitlines() == [*["refused"] * 9, "[]", "2 3", "True"], printed.stderr.decode()
    assert len(list(folder.iterdir())) == 4
