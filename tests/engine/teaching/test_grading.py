import csv
import io
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from helpers import CASES, COMMAND

from banditscope.engine.teaching.grading.assignment import assignment_names

MANUAL = (Path(__file__).parents[3] / "docs" / "homework.md").read_text("utf-8")
ANSWERS = {"explore": "etc.py", "features": "designed.py", "stop": "doubling.py"}
QUICK = """
title = "Quick"
task = "Anything."
scenario = "optimism-d2-eps0.2"
set = { shuffle = true }
runs = 3
rivals = ["e4"]
checks = ["regret < 100 * E⁴/regret"]
[limits]
seconds_a_run = 0.5
megabytes = 300
"""


def student(body):
    lines = [*body.splitlines(), "bandit.pull_arm(0, bandit.remaining)", "yield from ()"]
    return "import os, sys, time\nclass Mine:\n    def play(self, bandit):\n" + "".join(f"        {x}\n" for x in lines)


@pytest.fixture
def quick(folder):
    (folder / "quick.toml").write_text(QUICK, "utf-8")
    (folder / "class").mkdir()
    return folder / "class"


@pytest.mark.parametrize("name", assignment_names())
def test_the_manuals_answer_passes_and_guesses_and_mistakes_fail(cli, folder, name):
    cli("new", "untouched.py")
    (answer,) = re.findall(r"`(pulls_each: int = \d+)`", MANUAL)
    (folder / "etc.py").write_text(
        (folder / "untouched.py").read_text("utf-8").replace("pulls_each: int = 100", answer)
    )
    for file, text in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", MANUAL, re.S):
        (folder / file).write_text(text, "utf-8")
    # An endless loop uses up a run's time in any assignment, so it is tried in one.
    wrong = ["first_arm.py", "peeks.py", *(["max_for_min.py", "loops_sometimes.py"] if name == "stop" else [])]
    others = [file for file in ANSWERS.values() if name == "stop" and file != ANSWERS[name]]  # they never test
    for file in wrong:
        shutil.copy(CASES / "students" / file, folder)
    seed = 34  # the endless loop then comes in the second run, and not after seconds of slow ones
    printed = cli("grade", name, ANSWERS[name], "untouched.py", *wrong, *others, "--seed", seed, "--format", "json")
    results = printed.lines[0]["results"]
    assert (printed.status, [one["file"] for one in results if one["passed"]]) == (1, [ANSWERS[name]])
    assert all(one["error"] or not all(check["holds"] for check in one["checks"]) for one in results[1:])


def test_each_way_to_go_wrong_fails_that_file_alone_with_its_reason_and_leaves_no_process(cli, quick):
    spawns = """import subprocess
child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])
open(f'{child.pid}.pid', 'w')"""
    cases = {
        "a_prints": ("print('hello')\nos.write(1, b'junk')", None),
        "b_crashes": ("1 / 0", "line 4: ZeroDivisionError"),
        "c_loops": ("while True: pass", "endless loop"),
        "d_sleeps": ("time.sleep(99)", "waiting"),
        "e_exits": ("os._exit(0)", "ended before"),
        "g_asks": ("input()", "EOFError"),
        "h_stops": ("return", "stopped after 0"),
        "i_overdraws": ("bandit._source.pay_arm(7, 1)", "an arm from 0 to 2"),
        "j_spawns": (spawns, None),
        "k_typo": ("if", "SyntaxError"),
    }
    for name, (body, _) in cases.items():
        (quick / f"{name}.py").write_text(student(body))
    before = set(psutil.Process().children(recursive=True))
    results = cli("grade", "quick.toml", quick, "--format", "json").lines[0]["results"]
    for result, (_, words) in zip(results, cases.values(), strict=True):
        assert result["passed"] if words is None else words in result["error"], result
    assert set(psutil.Process().children(recursive=True)) <= before
    wait_for(lambda: all(is_gone(int(path.stem)) for path in quick.glob("*.pid")))


@pytest.mark.parametrize(
    ("limit", "body", "words"),
    [
        ("seconds_a_run = 60", "kept = b'x' * 400_000_000\ntime.sleep(99)", "more than 300 MB"),
        ("seconds_a_run = 60\nseconds = 0.5", "while True: pass", "all of its 0.5 s"),
    ],
)
def test_memory_and_the_time_of_all_runs_are_limited(cli, quick, folder, limit, body, words):
    (folder / "quick.toml").write_text(QUICK.replace("seconds_a_run = 0.5", limit), "utf-8")
    (quick / "greedy.py").write_text(student(body))
    assert words in cli("grade", "quick.toml", quick).out


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("scenario", ["optimism-d2-eps0.2", "random-contexts"])
def test_a_students_process_holds_no_truth_no_name_and_not_the_seed(cli, quick, folder, scenario):
    (folder / "quick.toml").write_text(
        QUICK.replace("optimism-d2-eps0.2", scenario).replace("e4", "rs-oful").replace("E⁴", "rs-OFUL"), "utf-8"
    )
    body = """import gc
kinds = {type(one).__name__ for one in gc.get_objects()}
assert not kinds & {'Instance', 'Means', 'Simulator', 'Ledger', 'Scenario', 'RandomUnitVectors'}, kinds
assert bandit.problem.names[0] == 'x0' and abs(bandit._seed - 123456) > 1000
bandit.pull_sequence([0] * bandit.remaining)
return"""
    (quick / "looks.py").write_text(student(body).replace("class Mine:\n", "class Mine:\n    takes_contexts = True\n"))
    (folder / "quick.toml").write_text((folder / "quick.toml").read_text("utf-8").replace("0.5", "5"), "utf-8")
    assert (
        cli("grade", "quick.toml", quick, "--seed", 123456, "--format", "json").lines[0]["results"][0]["error"] is None
    )


def test_the_seed_is_fresh_and_printed_and_repeats_the_grades(cli, quick):
    (quick / "coin.py").write_text(student("bandit.pull(bandit.rng.integers(500, size=3))"))
    first, second = (cli("grade", "quick.toml", quick, "--format", "json").lines[0] for _ in range(2))
    assert first["seed"] != second["seed"]
    again = cli("grade", "quick.toml", quick, "--seed", first["seed"])
    assert first["results"][0]["checks"][0]["found"] in again.out
    assert (again.status, f"--seed {first['seed']}" in again.out, "no sandbox" in again.out) == (0, True, True)


def test_students_text_stays_text_in_the_gradebook(cli, quick, monkeypatch):
    (quick / "=HYPERLINK(1).py").write_text(student("raise ValueError('a,\"b\"\\n\\x1b[31m')"))
    monkeypatch.chdir(quick)
    (row,) = csv.DictReader(io.StringIO(cli("grade", "../quick.toml", ".", "--format", "csv").out))
    assert (row["file"], row["passed"], row["reason"][:2]) == ("'=HYPERLINK(1).py", "0", "'=")
    assert row["reason"].endswith('a,"b" �[31m')


@pytest.mark.parametrize("name", ["SIGTERM"] if os.name == "nt" else ["SIGINT", "SIGKILL"])  # Windows has only a kill
def test_however_the_grader_ends_no_student_spins_on(quick, folder, name):
    (folder / "quick.toml").write_text(QUICK.replace("0.5", "500"), "utf-8")
    (quick / "spins.py").write_text(student("open(f'{os.getpid()}.pid', 'w')\nwhile True: pass"))
    with subprocess.Popen([*COMMAND, "grade", "quick.toml", "class"]) as grader:
        wait_for(lambda: list(quick.glob("*.pid")))
        grader.send_signal(getattr(signal, name))
        wait_for(lambda: is_gone(int(next(quick.glob("*.pid")).stem)))
    assert grader.returncode == {"SIGINT": 130, "SIGKILL": -9, "SIGTERM": 1}[name]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("regret <", "regert <", ["'regret'"]),
        ("regret < 100 * E⁴/regret", "regret<100", ["two sides"]),
        ("E⁴/regret", "e5/regret", ["E⁴/regret"]),
        ('"e4"', '"mine.py"', ["never names code"]),
        ("megabytes", "megabites", ["'megabytes'"]),
        ("runs = 3", "format = 2", ["format 2"]),
        ("runs = 3", "runs = 1e6", ["limit"]),
    ],
)
def test_a_faulty_assignment_is_one_message(cli, quick, folder, old, new, words):
    (folder / "quick.toml").write_text(QUICK.replace(old, new), "utf-8")
    cli("grade", "quick.toml").refused("quick.toml", *words)


def test_new_writes_an_assignment_and_wrong_places_are_refused(cli, quick):
    assert "banditscope grade mine.toml" in cli("new", "mine.toml", "--assignment").out
    assert "regret < e4/regret" in cli("grade", "mine.toml").out
    cli("grade", "stop", quick).refused("no .py file")
    cli("grade", "stop", "nobody.py").refused("nobody.py", "No such file")
    cli("grade", "stpo", quick).refused("'stop'")
    assert [one["name"] for one in cli("list", "--format", "json").lines[0]["assignments"]] == list(ANSWERS)


def test_what_is_handed_in_and_not_graded_is_named(cli, quick):
    for folder in ("dan", "named", "__pycache__"):
        (quick / folder).mkdir()
    for name in ("dan/stop.py", "named/stop.py", "eve.py.txt", ".DS_Store", "ann.py"):
        (quick / name).write_text(student(""))
    printed = cli("grade", "quick.toml", "class", "class/named", "--format", "json")
    assert len(printed.lines[0]["results"]) == 2
    assert printed.err.startswith(f"Not graded: {Path('class/dan')}, {Path('class/eve.py.txt')}. ")
