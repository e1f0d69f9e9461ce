"""Improved UCB and RAGE, which halve their accuracy in each batch."""

from itertools import combinations

import numpy as np
import pytest
from helpers import ARMS, SEEDS, random_instance

from banditscope.engine import Instance, run
from banditscope.engine.problem.arm_set import ArmSet


def test_improved_ucbs_survivors_have_equal_counts_on_its_schedule():
    frames = [frame for frame in run(Instance(np.eye(2), [0, 0]), "improved-ucb", horizon=10**4) if frame.key == "pull"]
    assert [frame.pulls.tolist() for frame in frames] == [[n, n] for n in (19, 63, 207, 647, 1877, 4668)]


@SEEDS
def test_improved_ucbs_margin_halves(seed):
    result = run(random_instance(seed, noise=0.7), "improved-ucb", horizon=10**6, seed=seed)
    margins = [frame.gauges[0].level for frame in result if frame.key == "eliminate"]
    assert margins == pytest.approx(2 * 0.7 / 2 ** np.arange(len(margins)), rel=0.02)
    assert (margins <= 2 * 0.7 / 2 ** np.arange(len(margins))).all()


def test_rages_first_phase_on_end_of_optimism():
    # e1 − e2 needs 1/p₁ + 1/p₂ ≤ 1, so ρ = 4, and N = 2.2·4·4·log(2·9·10⁴) = 426.
    assert ArmSet(ARMS).cover_of_differences(np.ones(3, bool)).sum() == pytest.approx(4, rel=0.05)
    first = next(frame for frame in run(Instance(ARMS, [1, 0]), "rage", horizon=10**4) if frame.key == "pull")
    assert first.t == pytest.approx(426, rel=0.05)


@pytest.mark.parametrize("d", [2, 5, 90])
def test_unit_arms_are_told_apart_by_two_pulls_each(d):
    assert ArmSet(np.eye(d)).cover_of_differences(np.ones(d, bool)) == pytest.approx(np.full(d, 2), rel=0.05)


def test_a_dropped_arm_may_be_the_best_measure_of_a_difference():
    # x0 − x2 = 0.2·e1 − 0.4·e2, so the least total is (0.2 + 0.4)², two thirds of it on e2.
    cover = ArmSet(ARMS).cover_of_differences(np.array([True, False, True]))
    assert cover.sum() == pytest.approx(0.36, rel=0.05)
    assert cover.argmax() == 1


@SEEDS
def test_in_a_complete_phase_each_of_rages_margins_is_as_planned(seed):
    result = run(random_instance(seed, 8, 4, 0.7), "rage", horizon=10**8, seed=seed)
    widest = [frame.readings["widest"].value for frame in result if frame.key == "eliminate"]
    assert widest
    assert (widest <= 0.7 / 2 ** np.arange(1, len(widest) + 1)).all()


@SEEDS
def test_an_arm_that_says_nothing_about_a_difference_gets_no_share_of_its_cover(seed):
    arms = ArmSet(np.random.default_rng(seed).normal(size=(5, 30)))
    for pair in combinations(range(5), 2):
        active = np.isin(np.arange(5), pair)
        assert arms.cover_of_differences(active) == pytest.approx(2 * active, rel=0.05, abs=0.05)
