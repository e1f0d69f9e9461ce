import pytest
from scipy import stats

from banditscope.engine import BanditscopeError, load_scenario
from banditscope.engine.studies.independence import errors_of


def errors(algorithm, d, runs=200, **fields):
    scenario = load_scenario("needle").changed(
        fields={"d": d, "gap": 0, **fields}, horizon=100 * d, algorithms=[algorithm]
    )
    return errors_of(scenario, runs)


def test_an_independent_phase_is_standard_normal_and_adaptive_errors_grow_like_the_root_of_d():
    few, many = (errors("rs-oful:radius=1,growth=5,lambda=1", d, noise=1.5) for d in (4, 16))
    assert min(stats.kstest(one.independent, "norm").pvalue for one in (few, many)) > 0.01
    assert 1.6 < many.adaptive.mean() / few.adaptive.mean() < 2.6


def test_pulls_that_ignore_the_rewards_give_no_lean():
    assert stats.kstest(errors("batched-thompson:batches=1", 8).adaptive, "norm").pvalue > 0.01


def test_no_noise_is_a_message():
    with pytest.raises(BanditscopeError, match="no noise"):
        errors("e4", 2, runs=1, noise=0)
