import gc
import json
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from typing import NamedTuple

import psutil
import pytest
from hypothesis import HealthCheck, settings

from banditscope.tui.cli import main

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", max_examples=3000, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# With nothing compiled yet, one worker compiles every algorithm, while the others take tests that need few of them.
ORDER = (
    "test_runs_to_exactly_t",
    "tui/app/",
    "test_grading",
    "test_process",
    "/experiments/",
    "/inputs/",
    "/optimize/",
    "test_e4",
    "test_pay_as_you_go",
    "test_user_file",
    "/algorithms/",
    "/studies/",
    "tui/web/",
    "",
)


def pytest_configure():
    gc.set_threshold(50_000)  # as the program does, or Python would look for garbage all through the imports


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    for item in items:
        # The app's tests mostly wait. With one worker taking them all, the others keep the cores busy.
        if "tui/app/" in item.nodeid:
            item.add_marker(pytest.mark.xdist_group("app"))
    items.sort(key=lambda item: next(turn for turn, part in enumerate(ORDER) if part in item.nodeid))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since the app's tests mostly wait."""
    return min(psutil.cpu_count() or 1, 8) + 1


class Printed(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def lines(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.splitlines()]

    def refused(self, *words):
        assert (self.status, self.out) == (2, "")
        assert len(self.err.splitlines()) == 1, self.err
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capfd):
    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return Printed(status, *capfd.readouterr())

    return call


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def one_core(monkeypatch):
    """For tests that are not about workers. The cores are busy anyway, so starting some would only cost time."""
    monkeypatch.setattr("banditscope.engine.studies.workers._cores", lambda: 1)
