"""Each rival against a plain, slow statement of its rule, fed the same rewards."""

import math

import numpy as np
import pytest
from helpers import OPTIMISM, SEEDS, Plain, outcomes, play, random_instance, spy_on_rounds

from banditscope.engine import load_scenario, run
from banditscope.engine.optimize import optimal_allocation
from banditscope.engine.optimize.spanner import barycentric_spanner
from banditscope.engine.problem.round_feed import RoundFeed

NOISE = 0.3


def played(monkeypatch, algorithm, instance, horizon, seed):
    rounds = spy_on_rounds(monkeypatch)
    assert play(algorithm, instance, horizon, seed).finish().batches == len(rounds) == horizon
    return rounds


def is_top(scores, arm):
    return scores[arm] == pytest.approx(max(scores), rel=1e-9)


@SEEDS
@pytest.mark.parametrize("changing", [None, 600])
@pytest.mark.parametrize("algorithm", ["linucb", "oful"])
def test_optimists_pull_the_top_upper_bound(monkeypatch, algorithm, changing, seed):
    instance = random_instance(seed, 5 + seed, 3 + 3 * seed, NOISE, changing)
    model = Plain(instance)
    for t, (arm, reward, _, _) in enumerate(played(monkeypatch, algorithm, instance, 600, seed)):
        arms = instance.arms_in(t)
        oful = NOISE * math.sqrt(model.log_growth + 2 * math.log(600)) + model.prior_term
        assert is_top(arms @ model.theta + (oful if algorithm == "oful" else NOISE) * model.norms(arms), arm)
        model.learn(arms[arm], reward)


@pytest.mark.parametrize("changing", [None, 300])
def test_lints_draws_from_the_posterior(monkeypatch, changing):
    instance, rounds = random_instance(0, noise=NOISE, rounds=changing), spy_on_rounds(monkeypatch)
    frames = {frame.t: frame for frame in run(instance, "lints", horizon=300, v=2)}
    model = Plain(instance)
    for t, (arm, reward, _, normals) in enumerate(rounds):
        if frame := frames.get(t + 1):
            drawn = frame.columns["drawn"].inputs["drawn"].vector
            # Whatever root of V⁻¹ is used, the draw's distance under V is the length of the normal vector.
            distance = (drawn - model.theta) @ model.gram @ (drawn - model.theta)
            assert distance == pytest.approx((2 * NOISE) ** 2 * normals @ normals)
            assert is_top(instance.arms_in(t) @ drawn, arm)
        model.learn(instance.arms_in(t)[arm], reward)


@SEEDS
@pytest.mark.parametrize("changing", [None, 1000])
def test_suplinucb(monkeypatch, changing, seed):
    instance, horizon = random_instance(seed, noise=0.02, rounds=changing), 1000
    alpha = max(0.02 * math.sqrt(math.log(2 * horizon * 5 * horizon) / 2), Plain(instance).prior_term)
    bound, layers = Plain(instance).bound, [Plain(instance) for _ in range(7)]
    stored = 0
    for t, (arm, reward, _, _) in enumerate(played(monkeypatch, "suplinucb", instance, horizon, seed)):
        arms, alive = instance.arms_in(t), np.ones(5, bool)
        for s, layer in enumerate(layers, start=1):
            widths = np.where(alive, alpha * layer.norms(arms), -np.inf)
            upper = arms @ layer.theta + widths
            if widths.max() <= bound / math.sqrt(horizon):
                assert is_top(upper, arm)
                break
            if widths.max() > bound / 2**s:
                assert is_top(widths, arm)
                layer.learn(arms[arm], reward)
                stored += 1
                break
            alive = upper >= upper.max() - 2 * bound / 2**s
    assert 0 < stored < horizon


@SEEDS
@pytest.mark.parametrize("count", [5, 40])  # most of forty are too far to be weighed
def test_ids(monkeypatch, count, seed):
    instance = random_instance(seed, count, noise=NOISE)
    arms, model, explored, record = instance.arm_set.features, Plain(instance, 0.5), 1, 1.0

    def b(u):
        return (math.sqrt(2 * math.log(max(u, 1)) + model.log_growth) + model.prior_term / NOISE) ** 2

    for t, (arm, reward, luck, _) in enumerate(
        played(monkeypatch, "ids:lambda=0.5", instance, 1500 if count == 5 else 400, seed), start=1
    ):
        theta = model.theta / NOISE
        means = arms @ theta
        leader = means.argmax() if t > 1 else int(luck * count)
        rivals = [z for z in range(count) if z != leader]
        differences, gaps = arms[rivals] - arms[leader], means[leader] - means[rivals]
        terms = gaps**2 / (2 * model.norms(differences) ** 2)
        record = max(record, terms.min())
        if terms.min() >= b(t * math.log(t)) / 2:
            assert arm == leader
            continue
        widths = math.sqrt(b(explored**2)) * model.norms(arms)
        shifts = (gaps / model.norms(differences) ** 2)[:, None] * (differences @ np.linalg.inv(model.gram))
        q = np.exp(-math.log(count) / math.sqrt(record) * (terms - terms.min()))
        gain, regret = q / q.sum() @ (np.abs(shifts @ arms.T) + widths) ** 2 / 2, (means + widths).max() - means
        # The best mixture by brute force, not by the closed form.
        p = np.linspace(0, 1, 2001)[:, None]
        ratios = ((1 - p) * regret[leader] + p * regret) ** 2 / ((1 - p) * gain[leader] + p * gain)
        step, partner = np.unravel_index(ratios.argmin(), ratios.shape)
        if abs(luck * 2**24 % 1 - p[step, 0]) > 1e-3:
            assert arm == (partner if luck * 2**24 % 1 < p[step, 0] else leader)
        model.learn(arms[arm], reward)
        explored += 1
    assert explored > 20


def weights_at(arms, means, leader):
    gaps = np.maximum(means[leader] - means, 1e-6 * NOISE)
    gaps[leader] = 0
    return optimal_allocation(arms, gaps, NOISE).weights


@SEEDS
@pytest.mark.parametrize(("count", "d", "growth"), [(5, 3, 1.5), (9, 8, 1.1**7)])
def test_ossb(monkeypatch, count, d, growth, seed):
    instance = random_instance(seed, count, d, NOISE)
    arms, model, counts, explored, solve_at = instance.arm_set.features, Plain(instance), np.zeros(count), 0, 0
    for t, (arm, reward, _, _) in enumerate(played(monkeypatch, "ossb", instance, 500, seed), start=1):
        if model.log_growth >= solve_at - 1e-12:
            leader = (arms @ model.theta).argmax() if t > 1 else arm
            weights, solve_at = weights_at(arms, arms @ model.theta, leader), model.log_growth + math.log(growth)
        ratios = np.array([n / w if 0 < w < np.inf else np.inf for n, w in zip(counts, weights, strict=True)])
        if ratios.min() >= math.log(t):
            assert arm == leader
        else:
            explored += 1
            lagging = counts if counts.min() <= min(explored / (2 * count), math.sqrt(explored)) else ratios
            assert lagging[arm] == pytest.approx(lagging.min(), rel=1e-4)
        counts[arm] += 1
        model.learn(arms[arm], reward)


@pytest.mark.parametrize(("seed", "shock"), [(0, 0), (1, 0), (2, 0), (0, 10)])
def test_endoa(monkeypatch, seed, shock):
    instance, horizon = random_instance(seed, noise=NOISE), 3000
    arms, log_t, spanner = (
        instance.arm_set.features,
        math.log(3000),
        barycentric_spanner(instance.arm_set.features, None),
    )
    assert np.abs(arms @ np.linalg.inv(arms[spanner])).max() <= 1 + 1e-6
    rounds = spy_on_rounds(monkeypatch)
    game = play("endoa", instance, horizon, seed)
    if shock:  # a wildly unlucky first reward, so that the estimates must drift
        block = RoundFeed._next_block
        monkeypatch.setattr(RoundFeed, "_next_block", lambda *a: (b := block(*a), b.draws.put(0, shock))[0])
    game.finish()

    def f(delta):
        return 2 * (1 + 1 / log_t) * math.log(1 / delta) + 3 * math.log(3 * log_t)

    model, counts = Plain(instance, penalty=0), np.zeros(5)
    for arm, reward, _, _ in rounds[:9]:
        model.learn(arms[arm], reward)
        counts[arm] += 1
    assert counts.tolist() == (3 * spanner).tolist()
    frozen, tolerated = arms @ model.theta, 2 * NOISE * math.sqrt(f(1 / log_t)) * model.norms(arms).max()
    targets, rest = f(1 / horizon) / 2 * weights_at(arms, frozen, frozen.argmax()), rounds[9:]
    while rest and np.abs(arms @ model.theta - frozen).max() <= tolerated:
        arm, reward, _, _ = rest.pop(0)
        assert counts[arm] < targets[arm]
        model.learn(arms[arm], reward)
        counts[arm] += 1
    assert bool(rest) == bool(shock)
    if not rest:
        assert (counts >= np.minimum(targets, counts.max() - 4)).all()
    counts, sums = np.zeros(5), np.zeros(5)
    for arm, reward, _, _ in rest:
        assert is_top(sums / counts + NOISE * np.sqrt(2 * log_t / counts), arm) if counts.all() else not counts[arm]
        counts[arm] += 1
        sums[arm] += reward


@pytest.mark.parametrize("algorithm", ["linucb", "oful", "lints", "suplinucb", "ids", "ossb", "rs-oful"])
def test_with_little_noise_the_best_arm_is_found(algorithm):
    instance = load_scenario(OPTIMISM[1], {"noise": 0.002}).instance
    assert np.median(outcomes(algorithm, instance, 5000, 5)[:, 0]) < 50


@pytest.mark.parametrize(("horizon", "expected"), [(10**4, 357), (10**5, 5402)])
def test_ofuls_pulls_of_the_near_arm_agree_with_an_independent_implementation(horizon, expected):
    instance = load_scenario(OPTIMISM[0], {"epsilon": 0.05}).instance
    pulls = np.array([play("oful", instance, horizon, seed).finish().pulls[2] for seed in range(100)])
    assert pulls.mean() == pytest.approx(expected, abs=4 * pulls.std() / 10)
