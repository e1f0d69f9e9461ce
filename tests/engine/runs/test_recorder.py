import pickle

import pytest
from helpers import ARMS, DEMO, play

from banditscope.engine import Instance, run
from banditscope.engine.algorithms.shared.phase_plans import RepeatedArm
from banditscope.engine.algorithms.shared.phase_quantities import TRACE


def test_a_run_with_thousands_of_batches_keeps_a_few_hundred_frames():
    result = run(DEMO, "phase-wise-ucb")
    assert len(result.frames) < 450 < result.batches
    assert [frame.batch for frame in result.frames[2:41:2]] == list(range(1, 21))
    assert result.t[-1] == 10_000


def test_frames_are_plain_data_and_later_steps_leave_them_alone():
    frames = play("e4", Instance(ARMS, [1, 0]), 10_000).frames()
    seen = [(frame, pickle.dumps(frame)) for frame in frames]
    assert all(pickle.dumps(frame) == then for frame, then in seen)


def test_a_costly_reading_is_worked_out_only_for_the_frames_that_are_kept(monkeypatch):
    calls, work_out = [], RepeatedArm.rows
    monkeypatch.setattr(RepeatedArm, "rows", lambda *given: calls.append(given) or work_out(*given))
    result = run(DEMO, "phase-wise-ucb")
    showing = [frame for frame in result.frames if "directions" in frame.fresh]
    assert 0 < len(calls) == len(showing) < result.batches / 10
    for frame in showing:  # the eigenvalues are those of the plan whose trace stands beside them
        assert frame.readings["directions"].gains.sum() == pytest.approx(frame.readings[TRACE.key].value)
