import itertools
import json
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banditscope.engine import BanditscopeError, load_scenario, solve_allocation, solve_design
from banditscope.engine.optimize import allocation, cvxpy_forms, design

CASES = json.loads((Path(__file__).parent / "solver_cases.json").read_text())


def unit_columns(arms):
    sizes = np.abs(arms).max(axis=0)
    return arms[:, sizes > 1e-14 * sizes.max()] / sizes[sizes > 1e-14 * sizes.max()]


def largest_variance(arms, weights):
    arms = unit_columns(arms)
    return ((arms @ np.linalg.pinv(np.sqrt(weights)[:, None] * arms, rcond=1e-10)) ** 2).sum(axis=1).max()


def recomputed_bounds(arms, theta, found):
    """The certificate from the answer alone, with textbook inverses, for arms that span."""
    means = arms @ theta
    best = means.argmax()
    others = np.arange(len(arms)) != best
    gaps, weights, multipliers = ((means[best] - means)[others], found.weights[others], found.multipliers[others])
    projected = arms[others] @ np.linalg.svd(arms[[best]])[2][1:].T
    inverse = np.linalg.inv(projected.T * weights @ projected)
    sources, targets = projected / np.sqrt(gaps)[:, None], projected * np.sqrt(2) / gaps[:, None]
    loads = np.einsum("ij,jk,ik->i", targets, inverse, targets)
    values = (sources @ inverse @ targets.T) ** 2 @ multipliers
    return (multipliers @ loads) ** 2 / (multipliers.sum() * values.max()), weights @ gaps, loads.max()


@pytest.mark.parametrize("solver", ["fast", "cvxpy"])
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_known_cases(case, solver):
    arms = np.array(case["arms"])
    found = solve_design(arms, solver)
    assert (found.rank, found.solver) == (case["rank"], solver)
    assert found.weights.sum() == pytest.approx(1)
    assert largest_variance(arms, found.weights) == pytest.approx(case["rank"], rel=1e-3)

    cheapest = solve_allocation(arms, case["theta"], solver=solver)
    assert cheapest.solver == solver
    assert cheapest.c_star == pytest.approx(case["c_star"], rel=2e-6)
    assert cheapest.gap <= 1e-6


@pytest.mark.parametrize(("d", "epsilon"), list(itertools.product((2, 4), (0.003, 0.1, 0.24, 0.26, 0.9))))
def test_end_of_optimism_closed_form(d, epsilon):
    found = load_scenario("optimism-d2-eps0.2", {"d": d, "epsilon": epsilon}).instance.allocation
    assert found.c_star == pytest.approx((d - 1) * min(8, 2 / epsilon), rel=2e-6)
    axes, near = (8, 0) if epsilon < 0.25 else (0, 2 / epsilon**2)
    assert found.weights == pytest.approx([np.inf] + [axes] * (d - 1) + [near] * (d - 1), rel=1e-3)


def test_independent_arms_need_two_variances_over_the_squared_gap():
    arms, theta = np.random.default_rng(0).normal(size=(4, 6)), np.arange(6.0)
    gaps = (arms @ theta).max() - arms @ theta
    found = solve_allocation(arms, theta, noise=3)
    assert found.weights[gaps > 0] == pytest.approx(2 * 9 / gaps[gaps > 0] ** 2, rel=1e-4)
    assert solve_design(arms).weights == pytest.approx([0.25] * 4)


@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from([1, 5, 30, 200]))
def test_certificates_hold_when_recomputed(seed, d, extra):
    rng = np.random.default_rng(seed)
    arms, theta = rng.normal(size=(d + extra, d)), rng.normal(size=d)
    assert largest_variance(arms, solve_design(arms).weights) <= d * 1.001
    found = solve_allocation(arms, theta)
    lower, cost, worst_load = recomputed_bounds(arms, theta, found)
    assert worst_load == pytest.approx(1, rel=1e-7)
    assert (lower, cost) == pytest.approx((found.lower_bound, found.c_star), rel=1e-6)
    assert cost <= lower * (1 + 1.1e-6)


def test_the_design_does_not_follow_the_order_of_the_arms():
    arms = np.array([[1, 0], [0, 1], [-1, 0], [0, -1.0]])
    for order in map(list, itertools.permutations(range(4))):
        assert solve_design(arms[order]).weights.tolist() == solve_design(arms).weights[order].tolist()


@pytest.mark.parametrize("count", [8, 150])
def test_cvxpy_takes_over_when_the_fast_method_cannot_certify(monkeypatch, count):
    arms, theta = np.random.default_rng(1).normal(size=(count, 3)), [1, 0, 0]
    expected = solve_allocation(arms, theta).c_star
    monkeypatch.setattr(allocation, "interior_point", lambda u, v, _: (np.ones(len(u)), np.ones(len(v))))
    monkeypatch.setattr(design, "wolfe_atwood", lambda arms: np.full(len(arms), 1 / len(arms)))
    found = solve_allocation(arms, theta)
    assert (found.solver, solve_design(arms).solver) == ("cvxpy", "cvxpy")
    assert found.c_star == pytest.approx(expected, rel=2e-6)

    monkeypatch.setattr(cvxpy_forms, "allocation_by_cvxpy", lambda *_: None)
    with pytest.raises(BanditscopeError, match="No solver could certify"):
        solve_allocation(arms, theta)


def test_cvxpy_is_handed_a_problem_that_grows_only_as_arms_times_rank_squared():
    import cvxpy as cp

    arms, weights = np.random.default_rng(0).normal(size=(4000, 20)), cp.Variable(4000)
    problem = cp.Problem(cp.Maximize(cp.log_det(cvxpy_forms._information(arms, weights))), [cp.sum(weights) == 1])
    assert problem.get_problem_data(cp.CLARABEL)[0]["A"].nnz <= 4000 * 20**2


@given(seed=st.integers(0, 10**6), count=st.integers(2, 9), whole=st.booleans())
def test_with_two_features_the_closed_form_gives_the_interior_points_weights(seed, count, whole):
    rng = np.random.default_rng(seed)
    arms = (rng.integers(-2, 3, (count, 2)) if whole else rng.normal(size=(count, 2))) * 10.0 ** rng.integers(-4, 5, 2)
    gaps = np.append(0, rng.integers(1, 3, count - 1) if whole else 10 ** rng.uniform(-6, 1, count - 1))
    closed = allocation.optimal_allocation(arms, gaps)
    with mock.patch.object(allocation, "along_one_direction", return_value=None):
        iterated = allocation.optimal_allocation(arms, gaps)
    assert closed.weights == pytest.approx(iterated.weights, rel=1e-12, abs=0)
    assert closed.gap <= iterated.gap + 1e-12
