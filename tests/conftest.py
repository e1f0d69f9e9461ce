import json
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from banditscope.tui.cli import main

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", max_examples=3000, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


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
