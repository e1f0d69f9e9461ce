"""Results in their forms, and the file that keeps them."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from banditscope.engine import BanditscopeError, Experiment
from banditscope.engine.experiments.typed import as_understood, typed_results

ARMS = [{"name": "A", "size": 1}, {"name": "Big red", "size": 2}, {"name": "007", "size": 4}]
TRIALS = "arm,outcome\nA,1\nA,2\nA,3\nBig red,4.5\nBig red,5.5\n007,7\n"
STORED = Path(__file__).parents[2] / "released" / "experiments" / "format-1.toml"


@pytest.fixture
def experiment(folder):
    return Experiment.new("e.toml", ARMS, budget=100, batches=9)


def recorded(experiment, text, **options):
    Path("results.csv").write_text(text, "utf-8")
    return experiment.record("results.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        TRIALS,
        TRIALS.replace(",", ";").replace(".", ","),
        TRIALS.removeprefix("arm,outcome\n"),
        TRIALS.replace("Big red", "big RED ").replace("007", "7"),
        "Day 1\n\nTime (s),Design,Remarks\n1,A,\n2,A,hit the wall\n3,A,\n4.5,Big red,\n5.5,Big red,\n7,007,\n",
        "arm,trials,mean,sd\nA,3,2,1\nBig red,2,5,0.7071067811865\n007,1,7,\n",
    ],
)
def test_each_form_gives_the_same_estimates(experiment, text):
    status = recorded(experiment, text)
    assert [(arm["trials"], arm["estimate"]) for arm in status.arms] == [
        (3, pytest.approx(2)),
        (2, pytest.approx(5)),
        (1, pytest.approx(7)),
    ]
    assert (status.noise**2, status.used, status.binary) == (pytest.approx(2.5 / 3), 6, False)
    assert "differs from the plan" in experiment.report


@pytest.mark.parametrize(
    "text",
    [
        "arm,trials,successes\nA,4,1\nBig red,2,2\n007,0,\n",
        "arm,outcome\nA,0\nA,1\nA,0\nA,0\nBig red,1\nBig red,1\n",
        "arm,outcome\nA,no\nA,Yes\nA,no\nA,no\nBig red,yes\nBig red,yes\n",
    ],
)
def test_outcomes_of_0_and_1_are_recognised(experiment, text):
    status = recorded(experiment, text)
    assert (status.binary, [arm["estimate"] for arm in status.arms]) == (True, [pytest.approx(0.25), 1, None])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRIALS, "recorded already, as batch 1"),
        ("arm,trials,mean,sd\n007,1,7,\nA,3,2,1\nBig red,2,5,0.7071067811865\n", "recorded already"),
        (TRIALS + "A,9\n", "first 6 rows are recorded already"),
        ("arm,outcome\nA,1\nBig rde,2\n", "Big rde.*Big red"),
        ("arm,outcome\nA,1\nA,1.2.3\nA,2\nA,4\n", "1.2.3"),
        ("arm,outcome\nA,1\nA,\n007,3\n", "drop_missing"),
        ("arm,trials,successes\nA,4,5\n", "more than the trials"),
        ("arm,trials,successes\nA,4.5,2\n", "whole number"),
        ("arm,trials,mean,sd\nA,4,2,-1\n", "standard deviation"),
        ("arm,trials,mean\nA,4,2\n", "arm,trials,mean,sd"),
        ("arm,size,outcome\nA,1,1.5\nA,2,5.5\n", "A has '2' here, and '1' above"),
        ("batch,arm,outcome\n3,A,1\n3,A,5\n", "batch 2 comes next"),
    ],
)
def test_bad_results_are_refused_and_change_nothing(experiment, text, message):
    recorded(experiment, TRIALS)
    before = experiment.path.read_bytes()
    with pytest.raises(BanditscopeError, match=message):
        recorded(experiment, text)
    assert experiment.path.read_bytes() == before


def test_equal_results_count_again_when_asked_and_a_sheet_may_grow(experiment):
    recorded(experiment, "batch,arm,outcome\n1,A,1.5\n1,007,2.5\n")
    assert recorded(experiment, "batch,arm,outcome\n1,A,1.5\n1,007,2.5\n2,A,3\n").used == 3
    assert experiment.record({"A": [3]}, again=True).used == 4


def test_a_slipped_point_is_pointed_out_and_the_mended_sheet_is_no_new_batch(experiment):
    times = {"A": [2.1, 2.2, 1.9, 2.05], "Big red": [2.4, 23.1, 2.5, 2.35], "007": [1.8, 1.7, 1.85]}
    assert "Big red has an outcome of 23.1" in experiment.record(times).findings[0]
    times["Big red"][1] = 2.31
    with pytest.raises(BanditscopeError, match="nearly those of batch 1"):
        experiment.record(times)
    experiment.undo()
    assert "Check" not in " ".join(experiment.record(times).findings)


def test_a_filled_run_sheet_is_the_plan(experiment):
    plan, sheet = experiment.next(), experiment.run_sheet()
    assert sheet == experiment.run_sheet() and [row["arm"] for row in sheet] != sorted(row["arm"] for row in sheet)
    status = experiment.record([row | {"outcome": row["size"] + row["run"] / 100} for row in sheet])
    assert ({arm["name"]: arm["trials"] for arm in status.arms}, status.leader) == (plan, "007")


def test_undo_keeps_the_results_and_redo_puts_them_back(experiment):
    before, after = experiment.status(), recorded(experiment, TRIALS)
    assert experiment.undo() == before
    assert tomllib.loads(experiment.path.read_text("utf-8"))["undone"][0]["results"][0]["outcomes"] == [1, 2, 3]
    with pytest.raises(BanditscopeError, match="nothing to undo"):
        experiment.undo()
    assert experiment.redo() == after
    with pytest.raises(BanditscopeError, match="none can be put back"):
        experiment.redo()


def test_a_later_batch_comes_back_after_an_earlier_one_is_mended(experiment):
    first = {"A": [2.1, 2.2, 1.9], "Big red": [2.4, 2.3, 2.5], "007": [1.8, 1.7, 1.85]}
    second = {"A": [2.0, 2.15], "Big red": [2.45, 2.2, 2.6, 2.35]}
    experiment.record(first)
    right = experiment.record(second).arms
    for _ in range(2):
        experiment.undo()
    experiment.record(first | {"A": [21, 2.2, 1.9]})
    assert experiment.redo().arms != right
    for _ in range(2):
        experiment.undo()
    experiment.record(first)
    assert experiment.redo().arms == right


def test_an_existing_file_is_never_replaced(experiment):
    with pytest.raises(BanditscopeError, match="exists already"):
        Experiment.new("e.toml", ARMS, budget=5)
    experiment.write_run_sheet("sheet.csv")
    with pytest.raises(BanditscopeError, match="exists already"):
        experiment.write_run_sheet("sheet.csv")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format 2"),
        ("seed = 0", "sede = 0", "sede"),
        ('arm = "A"', 'arm = "Z"', "'Z'"),
        ("budget = 100", "budget = -1", "budget"),
    ],
)
def test_a_slip_in_an_edited_file_is_named(experiment, old, new, message):
    recorded(experiment, TRIALS)
    experiment.path.write_text(experiment.path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(BanditscopeError, match=message):
        experiment.status()


def test_a_stored_experiment_opens_whole_and_keeps_its_plan(folder):
    stored, experiment = tomllib.loads(STORED.read_text("utf-8")), Experiment(shutil.copy(STORED, folder))
    assert (experiment.next(), experiment.status().used) == (stored["next"]["trials"], 58)
    experiment.record({"B": [2.2, 2.4]})
    now = tomllib.loads(experiment.path.read_text("utf-8"))
    assert (now["batches"][:2], now["arms"]) == (stored["batches"], stored["arms"])


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("2.1 1.9; 2.6", "3 trials, mean 2.2"),
        ("2.1, 1.9, 2.6,", "3 trials, mean 2.2"),
        ("2.1,1.9,2.6", "3 trials, mean 2.2"),
        ("2,1 1,9 2,6", "3 trials, mean 2.2"),
        ("1,0,1,1", "4 trials, mean 0.75"),
        ("17 of 250", "250 trials, rate 6.8%"),
        ("120 of 1,200", "1,200 trials, rate 10%"),
        ("120 of 1.200", "1,200 trials, rate 10%"),
        ("17/250", "250 trials, rate 6.8%"),
    ],
)
def test_typed_results(experiment, text, understood):
    assert as_understood(typed_results("A", text, experiment.state().journal)) == understood


KILLED_AT_EACH_CALL = """
import os, shutil, sys
from banditscope.engine import Experiment

RESULTS = {"A": [1, 2], "007": [3, 5]}
Experiment(shutil.copy("e.toml", "warm.toml")).record(RESULTS)
for last_call in range(1, 10_000):
    path = shutil.copy("e.toml", f"killed-{last_call}.toml")
    if not (child := os.fork()):
        calls = iter(range(1, last_call))

        def die(frame, event, function):
            if event == "c_return" and frame.f_code.co_name in ("write_whole", "open", "touch", "replace", "chmod"):
                next(calls, None) or os.kill(os.getpid(), 9)

        sys.setprofile(die)
        Experiment(path).record(RESULTS)
        os._exit(0)
    if not os.waitpid(child, 0)[1]:
        break
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_killed_after_any_file_operation_it_holds_the_old_state_or_the_new(experiment, folder):
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_CALL], check=True)
    killed = list(map(Experiment, folder.glob("killed-*.toml")))
    assert len(killed) > 8 and {one.status().used for one in killed} == {0, 4}
    assert all(one.record({"A": [9]}).used in (1, 5) for one in killed)  # no lock is left held


def test_records_at_once_lose_nothing(experiment):
    program = (
        "import sys; from banditscope.engine import Experiment as E; print(flush=True); input()\n"
        "for n in range(3): E('e.toml').record({'A': [float(sys.argv[1]) + n], '007': [0.5]})"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", program, start], **pipes) for start in ("10", "20", "30")]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    kept = sorted(batch.results[0].outcomes[0] for batch in experiment.state().journal.batches)
    assert kept == [10, 11, 12, 20, 21, 22, 30, 31, 32]


def test_a_setting_may_be_called_what_a_column_of_results_is(folder):
    experiment = Experiment.new("sd.toml", [{"name": "a", "sd": 1}, {"name": "b", "sd": 3}], budget=30)
    sheet = [row | {"outcome": row["run"] / 7} for row in experiment.run_sheet()]
    assert experiment.record(sheet).used == len(sheet)


EXPORT = 'Variant,Sessions,Users,Clicks,Bought,Rate\nA,"1,500","1,200",400,48,4.00%\n007,"1,900","1,100",300,55,5.00%\n'


@pytest.mark.parametrize("outcome", ["Bought", "Rate"])
def test_an_analytics_export_is_asked_about_and_then_read_as_counts(folder, outcome):
    experiment = Experiment.new("shop.toml", ARMS, budget=30_000)
    for text, options, message in (
        (EXPORT, {}, "trials_column"),
        (EXPORT.replace("Bought", "Orders"), {"trials_column": "Users"}, "'Clicks'.*'Orders'"),
        (EXPORT.replace("Sessions,Users", "Hits,People"), {"outcome": outcome}, "one row an arm"),
    ):
        with pytest.raises(BanditscopeError, match=message):
            recorded(experiment, text, **options)
    status = recorded(experiment, EXPORT, outcome=outcome, trials_column="Users")
    assert (status.used, [arm["estimate"] for arm in status.arms[::2]]) == (2300, pytest.approx([0.04, 0.05]))
