"""What must hold for all algorithms alike."""

import numpy as np
import pytest
from helpers import DEMO, play, random_instance, suits

from banditscope.engine import BanditscopeError, load_scenario, run
from banditscope.engine.algorithms import ALGORITHMS
from banditscope.engine.inputs.scenario import bundled_names

EACH = pytest.mark.parametrize("algorithm", ALGORITHMS)
SLOW = {"oam": 40, "solid": 1000}  # the horizons that keep them quick


@EACH
@pytest.mark.xdist_group("compiling")
def test_runs_to_exactly_t_on_every_bundled_scenario_that_suits(algorithm):
    for name in bundled_names():
        scenario = load_scenario(name).changed(algorithms=[algorithm])
        if not suits(algorithm, scenario.instance):
            with pytest.raises(BanditscopeError, match=r"needs (a fixed set of arms|fixed arms or finite contexts)"):
                scenario.play(0)
            continue
        if algorithm in SLOW:
            scenario = scenario.changed(horizon=SLOW[algorithm])
        ledger, instance = scenario.play(0).finish(), scenario.instance
        assert ledger.pulls.sum() == ledger.t == scenario.horizon
        if not instance.changing:
            if "means" in scenario.fields:
                means = np.array(scenario.fields["means"])
            else:
                means = instance.arm_set.features @ instance.theta
            assert ledger.regret == pytest.approx(ledger.pulls @ (means.max() - means))


@EACH
def test_stepping_in_pieces_gives_the_same_run_as_one_bulk_call(algorithm):
    horizon = 40_000
    bundled = (load_scenario(name).instance for name in (DEMO, "chu", "random-contexts", "solid-toy"))
    for instance in (random_instance(1), *(one for one in bundled if suits(algorithm, one))):
        stepped, bulk = (
            run(instance, algorithm, horizon=horizon, seed=3),
            play(algorithm, instance, horizon, 3).finish(),
        )
        assert (stepped.pulls[-1].tolist(), stepped.batches) == (bulk.pulls.tolist(), bulk.batches)
        assert stepped.regret[-1] == pytest.approx(bulk.regret)
        assert len(stepped.frames) < 450


@EACH
def test_a_run_follows_the_seed_and_nothing_else(algorithm):
    def story(text, seed):
        return [(frame.say, repr(frame.columns)) for frame in run(DEMO, text, horizon=2000, seed=seed).frames[:30]]

    assert story(algorithm, 0) == story(f"{algorithm}:label=other", 0)
    assert story(algorithm, 0) != story(algorithm, 1)


@EACH
def test_replays(cli, algorithm):
    *frames, summary = cli(DEMO, "-a", algorithm, "--horizon", 500, "--replay", "--format", "jsonl").lines
    assert summary["summary"]["t"] == sum(frames[-1]["pulls"]) == 500
    assert any(frame["gauges"] for frame in frames)
    assert np.diff([frame["regret"] for frame in frames]).min() >= 0
    assert "Summary" in cli(DEMO, "-a", algorithm, "--horizon", 30, "--replay").out
