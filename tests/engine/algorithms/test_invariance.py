"""Default regret depends neither on how the features are chosen, nor on the order of the arms."""

import numpy as np
import pytest
from helpers import ARMS, outcomes, takes_any_contexts
from hypothesis import given, settings
from hypothesis import strategies as st

from banditscope.engine import Instance, load_scenario
from banditscope.engine.algorithms import ALGORITHMS

EACH = pytest.mark.parametrize("algorithm", ALGORITHMS)
FEW = settings(max_examples=settings().max_examples // 5)


def invertible(rng, d):
    """A rotation, a shift of each column by a multiple of the first, and units far apart."""
    shift = np.eye(d)
    shift[0, 1:] = rng.uniform(-30, 30, d - 1)
    return np.linalg.qr(rng.normal(size=(d, d)))[0] @ shift * 10.0 ** rng.integers(-5, 6, d)


def changed(arms, theta, matrix, noise=1.0):
    return Instance(arms @ matrix, np.linalg.solve(matrix, theta), noise)


@EACH
@FEW
@given(seed=st.integers(0, 10**6), count=st.integers(2, 8), d=st.integers(1, 4), noise=st.sampled_from([0.1, 1, 5]))
def test_an_invertible_change_of_the_features_changes_no_run(algorithm, seed, count, d, noise):
    rng = np.random.default_rng(seed)
    changing = takes_any_contexts(algorithm) and seed % 3 == 0
    arms, theta = rng.normal(size=(300, count, d) if changing else (count, d)), 3 * rng.normal(size=d)
    usual = outcomes(algorithm, Instance(arms, theta, noise), 300, 2)
    assert outcomes(algorithm, changed(arms, theta, invertible(rng, d), noise), 300, 2) == pytest.approx(usual)
    assert outcomes(algorithm, Instance(arms, 100 * theta, 100 * noise), 300, 2) == pytest.approx(usual * [100, 1])


@pytest.mark.parametrize("algorithm", ["oam", "linear-eliminator"])
def test_rounding_breaks_no_tie_between_arms_that_share_nothing(algorithm):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        arms, theta = rng.normal(size=(3, 3)), 3 * rng.normal(size=3)
        usual = outcomes(algorithm, Instance(arms, theta, 5), 300, 1)
        assert outcomes(algorithm, changed(arms, theta, invertible(rng, 3), 5), 300, 1) == pytest.approx(usual)


def assert_alike(first, second):
    error = np.sqrt((first.var(axis=0) + second.var(axis=0)) / len(first))
    assert (np.abs(first.mean(axis=0) - second.mean(axis=0)) <= 4 * error + 1e-9).all()


@EACH
@settings(max_examples=settings().max_examples // 20)
@given(seed=st.integers(0, 10**6))
def test_the_order_of_the_arms_changes_nothing_beyond_sampling_error(algorithm, seed):
    rng = np.random.default_rng(seed)
    arms, theta = rng.normal(size=(4, 2)), rng.normal(size=2)
    assert_alike(*(outcomes(algorithm, Instance(order, theta), 60, 30) for order in (arms, rng.permutation(arms))))


@EACH
def test_where_everything_is_tied_neither_order_nor_features_break_the_tie(algorithm):
    # Here designs, spanners and first choices are all tied, so any preference has every chance to show.
    arms, theta = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]]), np.array([1, 0.3])
    horizon = 40 if algorithm == "phase-wise-ucb" else 300
    usual = outcomes(algorithm, Instance(arms, theta), horizon, 60)
    for other in (Instance(arms[::-1], theta), changed(arms, theta, -np.array([[1, 2000], [0, 1]]))):
        assert_alike(usual, outcomes(algorithm, other, horizon, 60))


def test_the_listing_depends_on_the_features_only_through_its_eigenvalue_condition():
    theta, squeezed = np.array([1.0, 0]), np.diag([1, 1e-3])
    for eigenvalue in ("true", "false"):
        algorithm = f"e4:preset=listing,gamma=2,eigenvalue={eigenvalue}"
        usual, other = (
            outcomes(algorithm, changed(ARMS, theta, matrix, 0.1), 10**5, 5) for matrix in (np.eye(2), squeezed)
        )
        assert np.allclose(usual, other) == (eigenvalue == "false")


@pytest.mark.parametrize("algorithm", ["pay-as-you-go", "e4:first_rate=8"])
def test_rounding_does_not_pick_the_leader_among_equal_counts_of_clicks(algorithm):
    clicks = load_scenario("clicks").instance
    arms, theta = clicks.arm_set.features, clicks.theta
    plain, scaled = (Instance(arms * unit, theta / unit, rewards="bernoulli") for unit in (1, 0.3))
    assert outcomes(algorithm, plain, 20_000, 30) == pytest.approx(outcomes(algorithm, scaled, 20_000, 30))
