import csv
import io
import os
import shlex
import threading
import weakref

import numpy as np
import pytest
from helpers import ARMS, DEMO, play

from banditscope.engine import Instance, load_scenario, run
from banditscope.engine.studies import parcel, study
from banditscope.engine.studies.study import Study
from banditscope.engine.studies.workers import Workers


def without_times(printed):
    return [{k: v for k, v in result.items() if k != "cpu_seconds_per_run"} for result in printed.json["results"]]


@pytest.mark.parametrize(("name", "algorithm"), [(DEMO, "e4"), (DEMO, "rs-oful"), ("chu", "ap-ucb"), ("chu", "linucb")])
def test_run_i_is_the_run_that_its_seed_replays(cli, name, algorithm):
    result = cli("compare", name, "-a", algorithm, "--runs", 9, "--seed", 40, "--format", "json").json["results"][0]
    runs = [run(name, algorithm, seed=seed) for seed in range(40, 49)]
    regrets = np.array([one.regret[-1] for one in runs])
    q1, median, q3 = np.sort(regrets)[[2, 4, 6]]
    expected = {"mean": regrets.mean(), "se": regrets.std(ddof=1) / 3, "median": median, "q1": q1, "q3": q3}
    assert {key: result["regret"][key] for key in expected} == pytest.approx(expected)
    assert result["batches"]["mean"] == pytest.approx(np.mean([one.batches for one in runs]))
    assert regrets[result["seeds"]["worst"] - 40] == pytest.approx(regrets.max())


def test_results_depend_neither_on_workers_nor_on_the_rest_of_the_list(cli, folder, monkeypatch):
    cli("new", "mine.py")
    shared, results = set(), Workers.results
    monkeypatch.setattr(study, "WORTH_WORKERS_SECONDS", 0)
    monkeypatch.setattr(Workers, "results", lambda self, tasks: shared.add(self.count) or results(self, tasks))
    common = ("compare", DEMO, "--runs", 30, "--format", "json", "-a", "e4", "-a", "mine.py")
    alone = without_times(cli(*common, "--workers", 1))
    assert without_times(cli(*common, "--workers", 3)) == alone
    assert without_times(cli(*common[:2], "-a", "base", *common[2:], "--workers", 1))[1:] == alone
    assert shared == {3}


def test_a_short_job_starts_no_workers_and_one_run_has_no_error(cli, monkeypatch):
    monkeypatch.setattr(Workers, "results", pytest.fail)
    assert cli("compare", DEMO, "--runs", 1, "--format", "json").json["results"][0]["regret"]["se"] is None
    assert "mean ± s.e." in cli("compare", DEMO, "--runs", 1, "--set", "theta=[0,0]").out


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_exports(cli, folder, suffix, start):
    label = "e4:label==1+1 $\\x$ [/b]"
    printed = cli(
        "compare", DEMO, "-a", label, "--runs", 5, "--format", "csv", "--figure", f"f.{suffix}", "--curves", "c.csv"
    )
    (row,) = csv.DictReader(io.StringIO(printed.out))
    curve = list(csv.DictReader(io.StringIO((folder / "c.csv").read_text(encoding="utf-8-sig"))))
    assert row["label"] == curve[0]["label"] == "'=1+1 $\\x$ [/b]"
    assert (curve[-1]["t"], float(curve[-1]["regret_mean"])) == ("10000", pytest.approx(float(row["regret_mean"])))
    assert (folder / f"f.{suffix}").read_bytes().startswith(start)
    assert sorted(path.name for path in folder.iterdir()) == ["c.csv", f"f.{suffix}"]


@pytest.mark.parametrize(
    ("option", "name"), [("--figure", "no/f.png"), ("--curves", "no/c.csv"), ("--figure", "f.gif")]
)
def test_a_file_that_cannot_be_written_is_reported_before_the_work(cli, folder, monkeypatch, option, name):
    monkeypatch.setattr(parcel, "play_seeds", pytest.fail)
    cli("compare", DEMO, option, name).refused(os.path.normpath(name))


def test_sweep_makes_a_grid_whose_cells_equal_compare(cli):
    common = (DEMO, "--runs", 4, "--format", "json")
    grid = cli("sweep", *common, "-a", "e4", "--vary", "epsilon=0.1,0.5", "--vary", "first_rate=8,sqrt-log").json[
        "results"
    ]
    alone = cli("compare", *common, "-a", "e4:first_rate=8", "--set", "epsilon=0.5").json["results"][0]
    assert [list(cell["point"].values()) for cell in grid] == [[e, r] for e in (0.1, 0.5) for r in (8, "sqrt-log")]
    assert (grid[2]["regret"], grid[2]["c_star"]) == (alone["regret"], pytest.approx(4, rel=1e-5))
    assert "listing" in cli("sweep", DEMO, "--runs", 2, "--vary", "preset=listing,practical").out
    cli("sweep", DEMO, "--vary", "epsilom=1,2").refused("'epsilon'")
    cli("sweep", DEMO, "--vary", "schedule=minimax").refused("e4.schedule")


def test_sweep_draws_regret_over_log_t_out_to_1e15(cli, folder):
    common = ("sweep", DEMO, "-a", "e4:first_rate=64", "--vary", "horizon=1e4,1e7,1e10,1e15", "--statistic", "median")
    medians = [cell["regret_per_log_t"]["median"] for cell in cli(*common, "--format", "json").json["results"]]
    assert medians == pytest.approx([24, 18, 16, 14], rel=0.2)  # an independent implementation's
    text = cli(*common, "--runs", 3, "--figure", "f.svg").out
    assert all(item in text for item in ("Regret / log T", "c* = 8", "Batches", "1e15"))


def test_a_study_runs_on_another_of_joblibs_back_ends(monkeypatch):
    from joblib import parallel_config

    monkeypatch.setattr(study, "WORTH_WORKERS_SECONDS", 0)
    scenario, threads, play = load_scenario(DEMO).changed(algorithms=["base"]), set(), parcel.play_seeds
    alone = Study([scenario], 20, Workers(1)).finish()[0]
    monkeypatch.setattr(parcel, "play_seeds", lambda *task: threads.add(threading.current_thread()) or play(*task))
    with parallel_config(backend="threading"):
        assert Study([scenario], 20, Workers(2)).finish()[0].regrets.tolist() == alone.regrets.tolist()
    assert threads and threading.main_thread() not in threads


def test_a_wrong_choice_is_the_final_leaders_and_not_the_most_pulled_arms(cli):
    result = cli("compare", "penguins", "-a", "e4", "--format", "json").json["results"][0]
    assert (result["wrong_arm_rate"], result["wrong_choice_rate"]) == (1, pytest.approx(0.22, abs=0.1))
    assert "wrong choice" in cli("compare", "penguins", "-a", "e4", "--runs", 2).out
    assert (
        cli("compare", "chu", "-a", "linucb", "--runs", 2, "--format", "json").json["results"][0]["wrong_choice_rate"]
        is None
    )


@pytest.mark.parametrize("algorithm", ["e4", "base", "rs-oful:radius=wide", "ap-ucb", "phase-wise-ucb", "lints", "ids"])
def test_the_final_choice_in_bulk_is_the_leader_of_the_last_frame(algorithm):
    instance = Instance(ARMS, [1, 0.45], noise=2)
    choices = []
    for seed in range(12):
        bulk = play(algorithm, instance, 150, seed)
        bulk.finish()
        choices.append(bulk.final_choice)
        assert bulk.final_choice == run(instance, algorithm, horizon=150, seed=seed).frames[-1].leader
    assert len(set(choices)) > 1


def test_a_commit_is_the_final_choice_whatever_the_last_fit_says(cli, folder):
    cli("new", "mine.py")
    (folder / "mine.py").write_text((folder / "mine.py").read_text().replace("pull_arm(best,", "pull_arm(1,"))
    assert (
        cli("compare", DEMO, "-a", "mine.py", "--runs", 3, "--format", "json").json["results"][0]["wrong_choice_rate"]
        == 1
    )


@pytest.mark.parametrize("target", ["data.csv", "./sub/../data.csv", "link.csv", "own.toml", "mine.py"])
@pytest.mark.parametrize("command", [["compare"], ["sweep", "--vary", "noise=1,2"]])
def test_an_output_never_replaces_an_input(cli, folder, command, target):
    (folder / "sub").mkdir()
    (folder / "data.csv").write_text("a,b\n1,0\n0,1")
    (folder / "link.csv").hardlink_to(folder / "data.csv")
    (folder / "own.toml").write_text('horizon = 500\n[instance]\narms = "data.csv"\ntheta = [1, 0]')
    cli("new", "mine.py")
    before = (folder / target).read_bytes()
    cli(*command, "own.toml", "-a", "mine.py", "--curves", target).refused("reads it")
    assert (folder / target).read_bytes() == before
    cli(*command, "data.csv", "--theta", "1,0", "--curves", "data.csv").refused("reads it")
    cli(*command, DEMO, "--curves", "both.svg", "--figure", "both.svg").refused("two outputs")


@pytest.mark.skipif(os.name == "nt", reason="modes")
def test_a_replaced_file_keeps_its_mode(cli, folder):
    (folder / "c.csv").touch(0o600)
    cli("compare", DEMO, "--runs", 2, "--curves", "c.csv")
    assert ((folder / "c.csv").stat().st_mode & 0o777, "regret" in (folder / "c.csv").read_text("utf-8")) == (
        0o600,
        True,
    )


def test_a_sweep_holds_one_instance_at_a_time(cli, monkeypatch):
    alive, most, make = weakref.WeakSet(), [], Instance.__init__

    def counting(self, *arguments):
        make(self, *arguments)
        alive.add(self)
        most.append(len(alive))

    monkeypatch.setattr(Instance, "__init__", counting)
    draws = ",".join(map(str, range(40)))
    assert (
        cli("sweep", "random-k3-d2", "-a", "base", "--vary", f"draw={draws}", "--runs", 1, "--workers", 1).status == 0
    )
    assert len(most) >= 40 and max(most) <= 4


def test_compare_ends_with_the_command_that_replays_its_worst_run(cli):
    words = ["random-k9-d5", "--set", "redraw=true", "--horizon", 3000, "-a", "e4:first_rate=8", "--runs", 6]
    worst = cli("compare", *words, "--seed", 4, "--format", "json").json["results"][0]["regret"]["max"]
    command = shlex.split(cli("compare", *words, "--seed", 4).out.splitlines()[-1].partition(":  ")[2])
    assert command[0] == "banditscope"
    assert cli(*command[1:], "--replay", "--format", "jsonl").lines[-1]["summary"]["regret"] == pytest.approx(worst)
