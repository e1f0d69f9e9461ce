"""LinRel, and the algorithms that put it or LinUCB in layers."""

import math

import numpy as np
import pytest
from helpers import SEEDS, play, random_instance, spy_on_rounds

from banditscope.engine import Instance, run
from banditscope.engine.algorithms.sequential import vcl_suplinucb


@SEEDS
@pytest.mark.parametrize(("changing", "in_a_plane"), [(None, 0), (300, 0), (300, 150)])
def test_linrel_pulls_the_top_bound_of_a_plain_eigendecomposition(monkeypatch, changing, in_a_plane, seed):
    instance, rounds = random_instance(seed, 6, 4, 0.3, changing), spy_on_rounds(monkeypatch)
    if in_a_plane:  # for so many rounds, in which two directions stay unknown
        contexts = instance.contexts.block(0, changing).copy()
        contexts[:in_a_plane, :, 2:] = contexts[:in_a_plane, :, :2]
        instance = Instance(contexts, instance.theta, 0.3)
    play("linrel", instance, 300, seed).finish()
    whitening = instance.contexts.whitening
    bound, radius = np.linalg.norm(instance.theta @ whitening.of_theta), 0.3 * math.sqrt(math.log(2 * 6 * 300**2))
    gram, moment = np.zeros((4, 4)), np.zeros(4)
    for t, (arm, reward, _, _) in enumerate(rounds):
        arms = instance.arms_in(t) @ whitening.of_arms
        values, vectors = np.linalg.eigh(gram)
        known = values >= 1 - 1e-9
        inverse = vectors[:, known] / values[known] @ vectors[:, known].T
        widths = radius * np.sqrt(np.vecdot(arms @ inverse, arms).clip(0))
        scores = arms @ inverse @ moment + widths + bound * np.linalg.norm(arms @ vectors[:, ~known], axis=1)
        assert scores[arm] == pytest.approx(scores.max(), rel=1e-6)
        gram, moment = gram + np.outer(arms[arm], arms[arm]), moment + reward * arms[arm]
    assert known.sum() >= 3


def test_once_all_directions_are_known_linrel_is_least_squares(monkeypatch):
    instance, rounds = random_instance(0), spy_on_rounds(monkeypatch)
    frame = run(instance, "linrel", horizon=200, alpha=2).frames[-1]
    played = frame.arms[[arm for arm, *_ in rounds[:-1]]]
    assert frame.estimate.theta == pytest.approx(np.linalg.lstsq(played, [one[1] for one in rounds[:-1]])[0])
    norms = np.sqrt(np.vecdot(frame.arms @ np.linalg.inv(played.T @ played), frame.arms))
    assert frame.columns["width"].values == pytest.approx(2 * norms)


@SEEDS
def test_one_pull_of_a_longest_arm_makes_its_direction_known(seed):
    arms = np.random.default_rng(seed).normal(size=(3, 3))  # as many as features, so all are longest
    result = run(Instance(arms, np.linalg.solve(arms, [1, 0.5, 0]), 0.01), "linrel", horizon=20)
    first, second = [frame for frame in result if frame.chosen][:2]
    assert second.columns["width"].inputs["rest"][first.chosen.arm] == pytest.approx(0, abs=1e-6)


def vcls_last_state(monkeypatch, instance, horizon):
    states, play_rounds = [], vcl_suplinucb.play_rounds

    def spying(bandit, state, *rest):
        states.append((state, np.array(state.layers.factor)))
        return play_rounds(bandit, state, *rest)

    monkeypatch.setattr(vcl_suplinucb, "play_rounds", spying)
    return play("vcl-suplinucb", instance, horizon).finish(), *states[0]


def test_each_round_is_stored_in_exactly_one_of_vcls_layers(monkeypatch):
    ledger, state, at_first = vcls_last_state(monkeypatch, Instance(np.eye(3), [1, 0.9, 0], 0.1), 5000)
    grams, ridges = (np.linalg.inv(factors.mT @ factors) for factors in (state.layers.factor, at_first))
    rounds = np.diagonal(grams - ridges, axis1=1, axis2=2)  # with unit arms, each layer's pulls of each
    assert rounds.sum(axis=0) == pytest.approx(ledger.pulls)
    assert (rounds.sum(axis=1) > 0.5).sum() > 2


def test_vcls_multiplier_falls_with_the_variance_and_then_stays(monkeypatch):
    _, state, _ = vcls_last_state(monkeypatch, random_instance(0), 3000)
    variances = np.geomspace(1e-6, 10, 100)
    multipliers = np.array([vcl_suplinucb.width(state, variance) / math.sqrt(variance) for variance in variances])
    narrow = variances < math.e * 3 / 3000
    assert multipliers[narrow] == pytest.approx(multipliers[0])
    assert (np.diff(multipliers[~narrow]) > 0).all()
