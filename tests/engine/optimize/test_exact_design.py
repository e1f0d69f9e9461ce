import itertools

import numpy as np
import pytest

from banditscope.engine import solve_design
from banditscope.engine.optimize.exact_design import whole_trials


def factorial(factors, levels=(-1, 1)):
    grid = np.array(list(itertools.product(levels, repeat=factors)), float)
    return np.column_stack((np.ones(len(grid)), grid))


def with_squares(arms):
    return np.column_stack((arms, arms[:, 1:] ** 2))


def exact(arms, trials, repeats=True):
    return whole_trials(arms, solve_design(arms).weights, trials, repeats)


def determinant(arms, counts):
    return np.linalg.det(arms.T * counts @ arms)


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("order", range(3))
@pytest.mark.parametrize(
    ("arms", "trials"),
    [
        (factorial(4), 8),
        (with_squares(factorial(3, (-1, 0, 1))), 9),
        (with_squares(factorial(4, (10, 20, 50))), 9),
        (factorial(11), 12),
    ],
    ids=["half of 2^4", "L9", "L9 in raw units", "Plackett-Burman"],
)
def test_orthogonal_arrays_are_found(arms, trials, order, repeats):
    arms = np.random.default_rng(order).permutation(arms)
    counts, efficiency = exact(arms, trials, repeats)
    # An orthogonal array has the same moments as the full factorial.
    assert arms.T * counts @ arms / trials == pytest.approx(arms.T @ arms / len(arms))
    assert efficiency == pytest.approx(1)


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_small_designs_match_a_search_of_every_one(seed, repeats):
    arms, trials = np.random.default_rng(seed).normal(size=(9, 3)), 3 + seed % 4
    choices = itertools.combinations_with_replacement if repeats else itertools.combinations
    best = max(determinant(arms, np.bincount(choice, minlength=9)) for choice in choices(range(9), trials))
    counts, _ = exact(arms, trials, repeats)
    assert (counts.sum(), determinant(arms, counts)) == (trials, pytest.approx(best))
    assert repeats or counts.max() == 1


def test_the_command_forbids_repeats_and_says_when_it_cannot(cli):
    found = cli("design", "stack-loss", "--trials", 15, "--no-repeats", "--format", "json").json
    assert sorted(found["trials"]) == [0] * 6 + [1] * 15
    cli("design", "stack-loss", "--trials", 22, "--no-repeats").refused("21 arms")
    cli("design", "stack-loss", "--no-repeats").refused("--trials")
