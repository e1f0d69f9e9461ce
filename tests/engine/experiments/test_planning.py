"""Whole experiments, simulated through the Python interface."""

import numpy as np
import pytest
from experiments import WORLDS, simulate
from hypothesis import given
from hypothesis import strategies as st

from banditscope.engine import BanditscopeError, Experiment
from banditscope.engine.experiments.adviser import ALGORITHMS


def played(experiment, means, noise, seed=0):
    """Each plan, with the status before it; and the last status."""
    rng, status, history = np.random.default_rng(seed), experiment.status(), []
    while status.next:
        history.append(status)
        status = experiment.record({name: rng.normal(means[name], noise, n) for name, n in status.next.items()})
    return history, status


@pytest.mark.parametrize(
    ("world", "most_regret", "most_wrong"),
    [("shop, batch 2 is 0.025 lower", 200, 0.15), ("shop, J is 0.07 better than the model says", 600, 0.4)],
)
def test_drift_and_a_wrong_model_are_survived(world, most_regret, most_wrong):
    regret, wrong, _, wrong_and_sure = np.mean([simulate(WORLDS[world], seed) for seed in range(40)], axis=0)
    assert (regret < most_regret, wrong < most_wrong, wrong_and_sure) == (True, True, 0)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_plans_and_beats_an_even_split(algorithm, tmp_path):
    world = WORLDS["shop, linear"]
    assert np.mean([simulate(world, seed, algorithm)[0] for seed in range(4)]) < 600
    arms = [{"name": name, "x": x} for name, x in zip("abc", (0, 1, 2), strict=True)]
    experiment = Experiment.new(tmp_path / "e.toml", arms, budget=3000, batches=4, algorithm=algorithm)
    history, _ = played(experiment, {"a": 0, "b": 0.01, "c": 0.02}, 1)
    assert algorithm in history[1].why and "could not plan" not in " ".join(status.why for status in history)


@given(st.integers(2, 9), st.integers(0, 2), st.integers(9, 400), st.integers(1, 5), st.booleans(), st.integers(0, 99))
def test_plans_spend_the_budget_and_keep_the_leader(tmp_path_factory, arms, features, budget, batches, minimise, seed):
    rng = np.random.default_rng(seed)
    table = [{"name": f"arm {arm}", **{f"f{j}": rng.normal() * 100 for j in range(features)}} for arm in range(arms)]
    path = tmp_path_factory.mktemp("plans") / "e.toml"
    experiment = Experiment.new(path, table, budget=budget, batches=batches, minimise=minimise)
    history, last = played(experiment, {row["name"]: 1e6 + rng.normal() for row in table}, 10.0 ** (seed % 4 - 2), seed)
    assert (last.used, last.done, len(history[0].next)) == (budget, True, arms) and last.batches <= batches
    assert all(status.leader in status.next for status in history[1:])


@pytest.mark.parametrize(("minimise", "best"), [(False, "c"), (True, "a")])
def test_the_aim_decides_the_leader(tmp_path, minimise, best):
    experiment = Experiment.new(tmp_path / "e.toml", [{"name": name} for name in "abc"], budget=60, minimise=minimise)
    history, last = played(experiment, {"a": -9, "b": -7, "c": -5}, 0.1)
    assert (last.leader, last.sure, list(history[1].next)) == (best, True, [best])


def test_a_wrong_model_is_dropped_and_the_middle_arm_wins(tmp_path):
    arms = [{"name": name, "dose": dose} for name, dose in zip("abcde", (10, 20, 30, 40, 50), strict=True)]
    means = {"a": 0, "b": 3, "c": 5, "d": 3.5, "e": 1}
    _, last = played(Experiment.new(tmp_path / "line.toml", arms, budget=90), means, 0.3)
    assert (last.fits_model, last.leader, last.sure) == (False, "c", True)
    assert "so it is dropped" in " ".join(last.findings)


def test_with_fewer_trials_than_arms_only_the_model_speaks(tmp_path):
    arms = [{"name": f"{x}/{y}", "x": x, "y": y} for x in range(10) for y in range(10)]
    means = {arm["name"]: arm["x"] - arm["y"] for arm in arms}
    _, last = played(Experiment.new(tmp_path / "e.toml", arms, budget=40), means, 0.5)
    assert (last.leader, last.sure, last.chance_best["own"]) == ("9/0", False, None) and last.chance_best["model"] > 0.9
    with pytest.raises(BanditscopeError, match="too small"):
        Experiment.new(tmp_path / "small.toml", arms, budget=3)
