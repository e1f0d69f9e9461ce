"""Studies on a real Dask scheduler with two worker processes, all on this machine."""

import random
import socket
from pathlib import Path

import psutil
import pytest
from dask.sizeof import sizeof
from distributed import LocalCluster
from distributed.protocol import compression
from helpers import DEMO

from banditscope.engine import compare, load_scenario
from banditscope.engine.algorithms.isolation import global_randomness
from banditscope.engine.studies import study
from banditscope.engine.studies.cluster import Cluster
from banditscope.engine.studies.parcel import _sources_of
from banditscope.engine.studies.study import Study
from banditscope.engine.studies.workers import Workers

MINE = """
import random
from banditscope.engine import Step
class Mine:
    def play(self, bandit):
        from tools import sizes
        bandit.pull([random.randrange(sizes.MOST) for _ in range(bandit.n_arms)])
        yield Step("look", "Looked.")
        bandit.pull_arm(int(bandit.sums.argmax()), bandit.remaining)
"""
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": None}


def test_one_process_local_workers_and_dask_agree_even_if_a_worker_is_lost(cli, tmp_path, monkeypatch):
    scenario = load_scenario("random-k5-d3", {"redraw": True, "shuffle": True, "rewards": "bernoulli"})
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOCAL) as cluster:
        monkeypatch.chdir(tmp_path)  # only now, so that the workers cannot find these files by their names
        (tmp_path / "mine.py").write_text(MINE)
        (tmp_path / "tools").mkdir()
        (tmp_path / "tools" / "__init__.py").touch()
        (tmp_path / "tools" / "sizes.py").write_text("MOST = 50")
        (tmp_path / "bad.py").write_text(MINE.replace("sizes.MOST", "1 // 0"))
        monkeypatch.setattr(study, "WORTH_WORKERS_SECONDS", 0)
        ways = ({"workers": 1}, {"workers": 2}, {"scheduler": cluster.scheduler_address})
        alone, *shared = (compare(scenario, ["e4", "mine.py"], runs=40, **way) for way in ways)
        assert all((repr(one.runs), repr(one.curves)) == (repr(alone.runs), repr(alone.curves)) for one in shared)
        cli("compare", DEMO, "-a", "bad.py", "--scheduler", cluster.scheduler_address).refused(": bad.py, line 7")

        scenario, killed = scenario.changed(algorithms=["e4"]), []

        def kill_one_midway(share):
            if share > 0.2 and not killed:
                killed.append(psutil.Process(next(iter(cluster.workers.values())).pid))
                killed[0].kill()

        (disturbed,) = Study([scenario], 600, Cluster(cluster.scheduler_address)).finish(kill_one_midway)
        assert killed
        assert disturbed.regrets.tolist() == Study([scenario], 600, Workers(1)).finish()[0].regrets.tolist()


def test_dasks_own_draws_take_no_numbers_from_a_students_run():
    with global_randomness(7):
        sizeof(list(range(1000)))  # as a worker does with each result: it samples the list
        compression.randint(0, 9)  # and with each large message
        assert random.random() == random.Random(7).random()


def test_only_the_modules_that_a_file_imports_travel(folder):
    for name, text in {"mine.py": "import helper, numpy", "helper.py": "", "secrets_of_mine.py": ""}.items():
        (folder / name).write_text(text)
    assert set(_sources_of(Path("mine.py"))) == {"mine.py", "helper.py"}


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer_is_one_message(cli, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        cli("compare", DEMO, "--scheduler", address).refused("No Dask scheduler answers", address)


def test_a_scheduler_with_no_workers_is_one_message(cli):
    with LocalCluster(n_workers=0, **LOCAL) as cluster:
        cli("compare", DEMO, "--scheduler", cluster.scheduler_address).refused("no workers")
