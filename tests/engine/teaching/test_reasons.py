import math

import numpy as np
import pytest
from helpers import DEMO, SEEDS, random_instance, spy_on

from banditscope.engine import Instance, load_scenario, run
from banditscope.engine.teaching.explain import explanations
from banditscope.engine.teaching.reasons import reason_for, why_c_star


def test_the_end_of_optimism_prices_have_their_closed_form():
    why = why_c_star(load_scenario(DEMO).changed(fields={"epsilon": 0.05, "noise": 2}).instance)
    assert why.prices[1:] == pytest.approx([8 * 4, 8 * 4 * 0.05 / 0.1**2], rel=1e-5)
    assert why.binds.tolist() == [False, False, True]


@pytest.mark.parametrize("seed", range(12))
def test_bought_arms_cost_c_star_a_unit_and_no_arm_costs_less(seed):
    tidy = random_instance(seed, 9, 4, noise=0.5)
    units = 10.0 ** np.arange(4) if seed % 2 else np.ones(4)
    instance = Instance(tidy.arm_set.features * units, tidy.theta / units, 0.5)
    why, rivals = why_c_star(instance), instance.gaps > 0
    spending = np.where(rivals, why.weights * why.gaps, 0)
    assert why.cost == pytest.approx(instance.c_star)
    assert why.prices[spending > 0.01 * why.cost] == pytest.approx(why.cost, rel=5e-3)
    assert why.prices[rivals].min() >= why.cost * (1 - 1e-3)

    # Against a plain inverse, with a huge weight standing in for the best arm's unbounded one.
    arms = tidy.arm_set.features
    inverse = np.linalg.inv((arms.T * np.where(rivals, why.weights, 1e7 * why.weights[rivals].max())) @ arms)
    errors = 0.5 * np.sqrt(np.einsum("ij,jk,ik->i", arms, inverse, arms))
    assert why.errors[rivals] == pytest.approx(errors[rivals], rel=1e-3)
    assert (why.binds.any(), (why.errors[rivals] <= why.needs[rivals] * (1 + 1e-6)).all()) == (True, True)


def test_w_and_the_design_are_explained_by_their_programmes_and_not_by_themselves():
    result = run(load_scenario(DEMO), "e4")
    frame = result.frames[result.find("weights")]
    found = {one.key: one for one in explanations(frame, result.problem.names, range(3))}
    assert (found["weight.1"].formula, found["design.2"].formula) == ("", "")
    assert "No arm is cheaper" in found["weight.1"].reason
    assert "does not buy" in found["weight.2"].reason
    assert "variance of near is 1.6" in found["design.2"].reason
    assert found["price.2"].value > found["price.1"].value == pytest.approx(reason_for(frame, "weight").cost)


@SEEDS
@pytest.mark.parametrize("rounds", [None, 300])
def test_the_two_tests_are_the_two_means_of_the_directions(seed, rounds):
    result = run(random_instance(seed, 5, 3, rounds=rounds), "ap-ucb", horizon=300, seed=seed)
    judged = [frame for frame in result if frame.key in ("keep", "discard")]
    assert len(judged) > 3
    for frame in judged:
        directions = frame.readings["directions"]
        assert 3 * directions.mean == pytest.approx(frame.readings["trace"].value)
        assert 3 * math.log(directions.geometric_mean) == pytest.approx(frame.readings["det"].value, abs=1e-9)


def test_the_directions_are_the_eigenvalues_of_the_two_phases_matrices(monkeypatch):
    calls, scenario = spy_on(monkeypatch, "pull_sequence"), load_scenario("chu")
    result = run(scenario, "ap-ucb")
    matrices, start = [], 0
    for (arms,), _ in calls[:2]:
        rows = scenario.instance.contexts.block(start, start + len(arms))[np.arange(len(arms)), arms]
        matrices.append(np.eye(11) + rows.T @ rows)
        start += len(arms)
    expected = np.sort(np.linalg.eigvals(np.linalg.solve(*matrices)).real)[::-1]
    assert result.frames[result.find("keep:2")].readings["directions"].gains == pytest.approx(expected)


def test_the_bound_is_that_of_theorem_4_1_and_holds():
    result = run(load_scenario("chu"), "ap-ucb:alpha=default,beta=default")
    last, (m1, m2), log_t = result.frames[-1], result.phases.values(), math.log(2000)
    braces = 2 * m1 * 1.5 * (math.log(4) + 2 * log_t) + 3 * m2 * 5 * math.log(5) * 2 * log_t
    assert last.readings["bound"].value == pytest.approx(math.sqrt(16 * 11 * 2000 * braces + 16 * 2000 * 1.5))
    assert all(frame.truth.regret <= frame.readings["bound"].value for frame in result if "bound" in frame.fresh)
    assert "other radii" in run(load_scenario("chu"), "ap-ucb").frames[-1].readings["bound"].quantity.symbol


def test_e4_says_when_batch_1_would_have_been_enough_and_the_demo_mostly_needs_batch_2():
    def already(name):
        runs = [run(load_scenario(name), "e4", seed=seed) for seed in range(60)]
        frames = [result.frames[result.find("weights")] for result in runs]
        for frame in frames:
            z = np.nanmin(frame.estimate.evidence(frame.leader).values)
            assert ("already" in frame.say) == (z >= (math.log(frame.t) + math.log(1e4)) / 2)
        return ["already" in frame.say for frame in frames]

    demo = already("optimism-noisy")
    assert (np.mean(already(DEMO)) > 0.6, np.mean(demo) < 0.4, demo[1]) == (True, True, False)
