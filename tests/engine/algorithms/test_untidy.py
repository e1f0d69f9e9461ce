"""Instances on which a default once went wrong. Each expected value is the mean regret on the whitened arms."""

import numpy as np
import pytest
from helpers import CASES, outcomes, play

from banditscope.engine import BanditscopeError, Instance, load_scenario, run, solve_allocation, solve_design
from banditscope.engine.algorithms import ALGORITHMS

INSTANCES, TABLES = CASES / "instances", CASES / "tables"


@pytest.mark.parametrize(
    ("file", "fields", "algorithm", "expected"),
    [
        (TABLES / "06-yield.csv", {"outcome": "yield", "intercept": True}, "lints", 22),
        (INSTANCES / "four.toml", {}, "lints", 44),
        (INSTANCES / "price.toml", {}, "suplinucb", 1841),
        (INSTANCES / "year.toml", {}, "batched-thompson", 103),
    ],
)
def test_raw_units_and_large_means_cost_what_tidy_ones_do(file, fields, algorithm, expected):
    scenario = load_scenario(file, fields)
    regrets = outcomes(algorithm, scenario.instance, scenario.horizon, 100)[:, 0]
    assert regrets.mean() == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("algorithm", ["linucb", "lints"])
def test_of_two_arms_that_both_pay_the_better_is_found(algorithm):
    regrets = outcomes(algorithm, load_scenario(INSTANCES / "two.toml").instance, 10_000, 100)[:, 0]
    assert regrets.mean() <= 1 + 2 * regrets.std() / 10
    assert regrets.max() < 10


@pytest.mark.parametrize(
    "algorithm", ["linucb", "lints", "oful", "ids", "ossb", "rs-oful", "ap-ucb", "batched-thompson"]
)
@pytest.mark.parametrize("intercept", [1e6, -1e6, 1e9])
def test_an_intercept_far_above_the_noise_hides_no_arm(algorithm, intercept):
    instance = Instance([[1, 1, 0], [1, 0, 1], [1, -1, 0], [1, 0, 0.5]], [intercept, 3, 1])
    assert outcomes(algorithm, instance, 5000, 5)[:, 0].max() < 0.1 * 5000 * instance.gaps.mean()


def test_suplinucb_learns_on_the_penguins():
    instance = load_scenario("penguins").instance
    assert play("suplinucb", instance, 100_000).finish().regret < 0.02 * 100_000 * instance.gaps.mean()


def test_ossbs_regret_on_a_near_tie_is_sublinear_unless_its_share_is_held_constant():
    instance = load_scenario(INSTANCES / "neartie.toml").instance
    short, long = (outcomes("ossb", instance, horizon, 5)[:, 0].mean() / horizon for horizon in (10**4, 10**6))
    assert long < min(short / 3, 0.01)
    assert play(f"ossb:epsilon={1 / 6}", instance, 10**5).finish().regret > 10**5 / 10


def test_a_small_column_beside_a_huge_one_is_kept(cli):
    options = ("--outcome", "score", "--intercept", "--format", "json")
    found, control = (
        cli("design", TABLES / name, *options).json for name in ("01-big-and-small.csv", "01-control.csv")
    )
    assert (found["rank"], found["best_arms"]) == (control["rank"], control["best_arms"]) == (3, [3])
    assert found["c_star"] == pytest.approx(control["c_star"], rel=1e-5)
    assert solve_design([[1, np.sin(np.pi)], [2, np.sin(2 * np.pi)]]).rank == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_arms_too_far_apart_in_length_give_a_result_or_one_message(cli, algorithm):
    printed = cli(INSTANCES / "far.toml", "-a", algorithm, "--replay", "--format", "jsonl")
    if printed.status:
        printed.refused("lost in rounding")
    else:
        assert printed.lines[-1]["summary"]["pulls"][1] > 100


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "phase-wise-ucb"])
def test_with_no_noise_at_all_the_best_arm_is_found(algorithm):
    arms = np.column_stack((np.ones(12), np.random.default_rng(0).normal(size=(12, 3))))
    instance = Instance(arms, [3, 1, -0.5, 0.3], noise=0)
    assert {play(algorithm, instance, 5000, seed).finish().pulls.argmax() for seed in range(3)} == {
        instance.gaps.argmin()
    }


@pytest.mark.parametrize(
    ("column", "theta"), [(1.6e-19 * np.arange(1, 5), [0, 3e18]), (1.7e12 + np.array([0, 5, 10, 20]), [-8.5e10, 0.05])]
)
def test_a_feature_that_matters_is_never_taken_for_rounding_in_silence(column, theta):
    arms = np.column_stack((np.ones(4), column))
    for attempt in (lambda: run(Instance(arms, theta), "e4", horizon=100), lambda: solve_allocation(arms, theta)):
        with pytest.raises(BanditscopeError, match="other units"):
            attempt()


def test_a_spreadsheets_tiny_column_is_named(cli, folder):
    (folder / "j.csv").write_text("energy,score\n1.6e-19,1\n3.2e-19,2.2\n4.8e-19,2.9")
    cli("design", "j.csv", "--outcome", "score", "--intercept").refused("energy", "other units")


def test_suplinrel_stops_learning_where_its_final_width_is_wider_than_any_gap():
    def pulls_of_the_worse(mean):
        instance = Instance(np.eye(2), [mean, mean + 0.5])
        return np.array([play("suplinrel", instance, 10_000, seed).finish().pulls[0] for seed in range(100)])

    # B/√T is in the thousands, so one pull of each arm decides. It is wrong with the chance Φ(−0.5/√2) = 0.36.
    assert np.mean(pulls_of_the_worse(1e6) > 5_000) == pytest.approx(0.36, abs=0.15)
    assert pulls_of_the_worse(1).max() < 5_000
