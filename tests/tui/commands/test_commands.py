import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import COMMAND, DEMO, OPTIMISM

from banditscope.engine import run

OWN = """
title = "Three arms"
horizon = 10_000
seed = 1
[instance]
arms = [[1, 0], [0.8, 0.4], [0, 1]]
theta = [1, 0]
noise = 2
names = ["e1", "near", "e2"]
[[algorithms]]
name = "e4"
preset = "practical"
label = "mine"
"""


def test_jsonl_holds_the_same_frames_as_the_engine(cli):
    *frames, summary = cli(DEMO, "--replay", "--format", "jsonl", "-a", "e4", "--seed", 5).lines
    result = run(DEMO, "e4", seed=5)
    assert [(f["t"], f["batch"], f["say"], f["pulls"]) for f in frames] == [
        (f.t, f.batch, f.say, f.pulls.tolist()) for f in result
    ]
    z = frames[-1]["gauges"][0]
    assert (z["name"], z["holds"], frames[-1]["active"]) == ("Z", z["value"] >= z["threshold"], [0])
    assert summary["summary"]["regret"] == pytest.approx(np.dot(summary["summary"]["pulls"], [0, 1, 0.2]))
    assert (summary["summary"]["t"], summary["summary"]["batches"]) == (10_000, 3)


def test_ap_ucb_reports_its_gauges_and_phases(cli):
    *frames, summary = cli("chu", "--replay", "--format", "jsonl", "-a", "ap-ucb").lines
    assert {gauge["name"] for frame in frames for gauge in frame["gauges"]} == {"trace", "det", "det-growth"}
    assert frames[1]["active"] is None
    assert frames[1]["scalars"]["radius"] == 0.5  # -a starts from the scenario's parameters
    assert sum(summary["summary"]["phases"].values()) == summary["summary"]["batches"]


def test_text_replay_tells_every_step(cli):
    text = " ".join(cli(DEMO, "--replay").out.split())
    assert all(frame.say in text for name in ("e4", "rs-oful") for frame in run(DEMO, name))


def test_a_users_scenario_runs_and_its_design_scales_with_the_noise(cli, folder):
    (folder / "own.toml").write_text(OWN)
    assert cli("own.toml", "--replay", "--format", "jsonl").lines[-1]["summary"]["label"] == "mine"
    for solver in ("fast", "cvxpy"):
        found = cli("design", "own.toml", "--format", "json", "--solver", solver).json
        assert (found["rank"], found["allocation"][:2]) == (2, [None, 0])
        assert found["weights"] == pytest.approx([0.5, 0, 0.5], abs=1e-4)
        assert (found["c_star"], found["max_variance"]) == pytest.approx((32, 2), rel=1e-4)
    assert "c* = 32" in cli("design", "own.toml").out


def test_list_names_everything_bundled(cli):
    names = {entry["name"] for entry in cli("list", "--format", "json").json["scenarios"]}
    assert names >= {*OPTIMISM, "chu", "random-k3-d2", "random-k5-d3", "random-k9-d5", "random-k50-d20"}
    assert "phased-elimination" in cli("list").out


@pytest.mark.parametrize("horizon", ["1e6", "1_000_000", "1000000"])
def test_ways_to_write_a_horizon(cli, horizon):
    lines = cli(DEMO, "--replay", "--format", "jsonl", "-a", "e4", "--horizon", horizon, "--theta", "-1,0").lines
    assert lines[-1]["summary"]["t"] == 10**6


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("optimsm-d2-eps0.2", [DEMO]),
        ("missing.toml", ["missing.toml", "No such file"]),
        (f"{DEMO} -a ap-ubc", ["ap-ucb"]),
        (f"{DEMO} -a e4:presett=listing", ["presett", "'preset'"]),
        (f"{DEMO} -a e4:preset=listng", ["listng", "'listing'"]),
        (f"{DEMO} -a e4:preset", ["KEY=VALUE"]),
        (f"{DEMO} -a e4:gamma=nan", ["gamma"]),
        (f"{DEMO} -a rs-oful:growth=1", ["growth"]),
        (f"{DEMO} -a rs-oful:lambda=0", ["lambda"]),
        (f"{DEMO} -a rs-oful:lambda=1e-20", ["lambda"]),
        (f"{DEMO} -a ap-ucb:A=1", [" A "]),
        (f"{DEMO} --horizon 0", ["horizon"]),
        (f"{DEMO} --horizon 2.5", ["horizon"]),
        (f"{DEMO} --seed -1", ["seed"]),
        (f"{DEMO} --set epsilom=0.1", ["epsilon"]),
        (f"{DEMO} --set noise=-1", ["noise"]),
        (f"{DEMO} --theta 1,0,0", ["theta", "3 numbers", "2 features"]),
        (f"{DEMO} --format yaml", ["yaml"]),
        (f"{DEMO} --sed 1", ["--seed"]),
        ("chu -a e4", ["e4", "fixed set of arms"]),
        ("chu --set d=4", ["odd"]),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(cli, arguments, words):
    cli(*arguments.split(), "--replay").refused(*words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("horizon", "horizn", ["horizn", "'horizon'"]),
        ("horizon = 10_000", "", ["horizon", "missing"]),
        ("theta = [1, 0]", "theta = [1, nan]", ["theta", "column 2"]),
        ("[0.8, 0.4]", "[0.8]", ["arms", "row 2"]),
        ("[0.8, 0.4]", "[0.8, inf]", ["arms", "row 2", "column 2"]),
        ("[0.8, 0.4]", "[0.8, , 0.4]", ["line 6"]),
        ('"near", ', "", ["names", "2 names for 3 arms"]),
        ('name = "e4"', 'name = "mine.py"', ["never names code"]),
        ("seed = 1", "format = 3", ["format 3"]),
        ("noise = 2", 'kind = "fixd"', ["'fixed'"]),
    ],
)
def test_a_bad_scenario_is_refused_by_file_and_key(cli, folder, old, new, words):
    (folder / "bad.toml").write_text(OWN.replace(old, new))
    cli("bad.toml", "--replay").refused("bad.toml", *words)


def test_design_refuses_contexts_and_the_app_refuses_a_pipe(cli):
    cli("design", "chu").refused("fixed set of arms")
    cli(DEMO).refused("--replay")
    cli(DEMO, "--at", "99").refused("no frame 99")
    cli(DEMO, "--at", "tset").refused("'test'")


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [([DEMO, "--replay"], "textual plotext numba cvxpy scipy joblib"), (["--help"], "numpy rich textual")],
)
def test_heavy_libraries_load_only_when_needed(arguments, absent):
    code = f"import sys; from banditscope.tui.cli import main; main({arguments}); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stderr.split()
    assert "click" in loaded
    assert not set(absent.split()) & set(loaded)


def test_the_engine_loads_nothing_of_the_screen():
    code = "import sys, banditscope.engine as e; e.run('random-k3-d2'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert not {"textual", "rich", "plotext", "numba", "banditscope.tui"} & set(loaded)


def test_replay_into_a_legacy_encoding_and_into_a_closed_pipe():
    environment = {**os.environ, "NO_COLOR": "1", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, DEMO, "--replay"], capture_output=True, env=environment, check=True)
    text = done.stdout.decode("cp1252")
    assert "Z clears beta" in text
    assert not set("?\x1b") & set(text)

    for output in ("text", "jsonl"):
        command = [*COMMAND, "optimism-d5-eps0.2", "--replay", "--format", output]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stdout.readline()
            process.stdout.close()
            assert process.stderr.read() == b""


def test_text_in_a_pipe_is_utf_8_and_its_reader_may_leave():
    with subprocess.Popen([*COMMAND, "chu", "--replay"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "◆" in (process.stdout.readline() + process.stdout.readline()).decode("utf-8")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_large_intercept_does_not_hide_the_differences_between_estimates(cli, folder):
    (folder / "arms.csv").write_text("name,one,x\nlow,1,0\nmid,1,0.25\nhigh,1,0.5\n")
    printed = cli("arms.csv", "--set", "theta=[5000,1]", "--set", "noise=0", "-a", "e4", "--replay")
    assert "5,000.25" in printed.out
