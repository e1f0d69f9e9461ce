"""Other rewards, wrong models, wrong declarations, and families of instances."""

import numpy as np
import pytest
from helpers import DEMO, play, simulated, spy_on_rounds
from scipy import stats

from banditscope.engine import BanditscopeError, Instance, load_scenario, run
from banditscope.engine.algorithms import ALGORITHMS, algorithm_class
from banditscope.engine.problem.rewards import REWARD_MODELS

VARIANCES = {"gaussian": 4, "outliers": 4 * (0.98 + 0.02 * 100), "bernoulli": 0.3 * 0.7}
EACH_MODEL = pytest.mark.parametrize("kind", REWARD_MODELS)


@EACH_MODEL
@pytest.mark.parametrize("pulls", [1, 40, 10**15])
def test_sums_have_the_right_mean_and_variance(kind, pulls):
    sums = REWARD_MODELS[kind](2.0).sum_of(np.full(200_000, pulls), 0.3, np.random.default_rng(pulls))
    z = (sums - 0.3 * pulls) / np.sqrt(pulls * VARIANCES[kind])
    assert abs(z.mean()) < 4 / np.sqrt(len(z))
    assert abs(np.mean(z**2) - 1) < 4 * np.std(z**2) / np.sqrt(len(z))


@EACH_MODEL
def test_a_sum_in_one_draw_is_distributed_as_the_sum_of_single_rounds(kind):
    instance, runs = Instance([[1.0]], [0.3], 2.0, rewards=kind), 4000
    bandit, _ = simulated(instance, 10**6)
    at_once = [bandit.pull_arm(0, 12)[1] for _ in range(runs)]
    in_a_batch = [bandit.pull([12]).sums[0] for _ in range(runs)]
    singly = bandit.pull_sequence(np.zeros(12 * runs, int)).reshape(runs, 12).sum(axis=1)
    compiled = [play("linucb", instance, 12, seed) for seed in range(600)]
    in_the_loop = [one.finish() and one.bandit.sums[0] for one in compiled]
    assert (
        min(stats.ks_2samp(singly, other, method="asymp").pvalue for other in (at_once, in_a_batch, in_the_loop))
        > 0.001
    )


def test_a_chance_outside_0_and_1_is_refused_by_its_arm(cli):
    cli(DEMO, "--replay", "--set", "rewards=bernoulli", "--theta", "0.5,1.2").refused("e2 is 1.2", "from 0 to 1")
    cli("random-contexts", "--replay", "--set", "rewards=bernoulli").refused("can be -1")
    with pytest.raises(BanditscopeError, match=r"b is -0\.001"):
        Instance(np.eye(2), means=[1, -0.001], names="ab", rewards="bernoulli")


def test_bernoulli_rewards_cost_the_same_draws_at_any_horizon(monkeypatch):
    scenario, calls = load_scenario(DEMO, {"rewards": "bernoulli"}), []
    model = type(scenario.instance.rewards)
    monkeypatch.setattr(model, "draws", pytest.fail)
    monkeypatch.setattr(model, "sum_of", lambda *given, usual=model.sum_of: calls.append(1) or usual(*given))
    assert [run(scenario, "e4", horizon=horizon).batches for horizon in (1e4, 1e15)] == [3, 3]
    assert len(calls) == 6


WORLD = {"misfit": 0.2, "assumed_noise": 0.3, "norm_bound": 0.5, "shuffle": True}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_plays_in_another_world_and_regret_follows_the_true_means(algorithm):
    # Each kind of `pay` is compiled anew for each algorithm, so one of them stands for all with 0/1 rewards.
    kinds = (
        ("outliers",)
        if algorithm != "linucb" and algorithm_class(algorithm).about.compiled
        else ("outliers", "bernoulli")
    )
    for kind in kinds:
        instance = load_scenario(DEMO, {**WORLD, "rewards": kind}).instance
        ledger = play(algorithm, instance, 400).finish()
        assert (ledger.t, instance.c_star) == (400, None)
        assert ledger.regret == pytest.approx(ledger.pulls @ (instance.means.max() - instance.means))


@pytest.mark.parametrize("name", ["chu", "solid-toy", "random-contexts"])
def test_with_changing_contexts_a_misfit_enters_the_regret_of_single_rounds_and_of_batches(name, monkeypatch):
    instance = load_scenario(name, {"misfit": 0.5, "shuffle": True}).instance
    means = instance.contexts.block(0, 300) @ instance.theta + instance.truth.offsets
    assert 0 < np.abs(instance.truth.offsets).max() <= 0.5
    rounds = spy_on_rounds(monkeypatch)
    regret = play("linucb", instance, 300).finish().regret
    arms = [one[0] for one in rounds]
    bandit, ledger = simulated(instance, 300)
    bandit.pull_sequence(arms)
    assert [regret, ledger.regret] == pytest.approx([(means.max(axis=1) - means[np.arange(300), arms]).sum()] * 2)


def test_means_need_not_be_linear_and_c_star_is_given_only_where_they_are(cli):
    arms = [[1, 0], [0, 1], [0.8, 0.4]]
    assert Instance(arms, means=[1, 0, 0.8]).c_star == pytest.approx(8, rel=1e-5)
    wrong = Instance(arms, means=[1, 0, 1.1])
    assert (wrong.gaps.tolist(), wrong.c_star) == (pytest.approx([0.1, 1.1, 0]), None)
    assert run(wrong, "e4", horizon=100).frames[0].truth.theta is None
    assert "no c* here" in cli("design", "wrong-model").out
    assert "c*" not in cli("clicks", "--replay").out + cli("compare", "clicks", "--runs", 3).out
    cli(DEMO, "--replay", "--set", "means=[1,2]").refused("2 numbers for 3 arms")
    cli("chu", "--replay", "--set", "means=[1,2]").refused("fixed set", "--set misfit")


def test_a_misfit_stays_within_its_size_and_keeps_chances_chances():
    source = load_scenario(DEMO, {"misfit": 0.1, "rewards": "bernoulli"}).made.source
    means = np.array([source.at(seed).means for seed in range(200)])
    assert np.abs(means - [1, 0, 0.8]).max() == pytest.approx(0.1, abs=0.002)
    assert (means.min(), means.max()) == (0, 1)


def test_algorithms_are_told_the_declared_noise_and_bound_and_paid_by_the_true_noise():
    truthful, misled = (
        load_scenario("penguins", fields).instance for fields in ({}, {"assumed_noise": 3, "norm_bound": 7})
    )
    (honest, _), (told, _) = simulated(truthful, 100), simulated(misled, 100)
    assert (told.noise, told.norm_bound, told.pull_arm(0, 5)) == (3, 7, honest.pull_arm(0, 5))
    assert told.standard_norm_bound / honest.standard_norm_bound == pytest.approx(7 / honest.norm_bound)


@pytest.mark.parametrize("name", [DEMO, "stack-loss", "solid-toy", "wrong-model"])
def test_a_shuffle_hides_the_best_arm_and_changes_nothing_else(name):
    plain, source = load_scenario(name).instance, load_scenario(name, {"shuffle": True}).made.source
    places = set()
    for seed in range(30):
        shuffled = source.at(seed)
        order = [plain.names.index(arm) for arm in shuffled.names]
        arms, usual = shuffled.stacked_sets.features[: plain.n_arms], plain.stacked_sets.features[order]
        assert arms @ arms.T == pytest.approx(usual @ usual.T, abs=1e-9)
        assert shuffled.stacked_gaps[: plain.n_arms] == pytest.approx(plain.stacked_gaps[order], abs=1e-12)
        assert shuffled.c_star == (plain.c_star and pytest.approx(plain.c_star, rel=1e-4))
        places.add((order[0], round(arms[0, 0], 9)))
    assert len(places) > 20
