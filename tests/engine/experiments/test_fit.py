"""The two fits and the verdict, against least squares on one row a trial."""

import numpy as np
import pytest
from scipy import stats

from banditscope.engine.experiments.fit import fit_results
from banditscope.engine.experiments.tally import pooled, stacked
from banditscope.engine.experiments.verdict import Verdict

FEATURES = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, 1], [2, 0]], float)


def tally_from(arms, batches, outcomes, n_arms):
    parts = [batches == batch for batch in np.unique(batches)]
    return stacked([pooled(arms[p], np.ones(p.sum()), outcomes[p], np.zeros(p.sum()), n_arms) for p in parts])


def trials(seed, means):
    """Unbalanced and drifting. Each cell's residuals have the same spread, so that no arm is weighed less."""
    rng = np.random.default_rng(seed)
    cells = [(arm, batch, rng.integers(2, 7)) for batch in range(3) for arm in range(6) if arm == 0 or arm % 3 >= batch]
    arms, batches = (np.repeat([cell[part] for cell in cells], [cell[2] for cell in cells]) for part in (0, 1))
    noise = np.concatenate([stats.zscore(rng.normal(size=n), ddof=1) + rng.normal() * 1.5 for *_, n in cells])
    return arms, batches, means[arms] + np.array([0, 3, -2])[batches] + noise


def textbook(rows, arms, batches, outcomes):
    """Estimates at average conditions, their covariance for unit noise, and the residual squares."""
    offsets = np.eye(3)[batches][:, 1:]
    design = np.column_stack((rows[arms], offsets - offsets.mean(axis=0)))
    inverse, columns = np.linalg.inv(design.T @ design), rows.shape[1]
    values = inverse @ design.T @ outcomes
    return (
        rows @ values[:columns],
        rows @ inverse[:columns, :columns] @ rows.T,
        ((outcomes - design @ values) ** 2).sum(),
    )


@pytest.mark.parametrize("seed", range(4))
def test_both_fits_and_the_f_test_are_those_of_least_squares(seed):
    data = trials(seed, FEATURES @ (1, -2) + 5)
    fit = fit_results(FEATURES, tally_from(*data, 6))
    own, covariance, own_squares = textbook(np.eye(6), *data)
    model, model_covariance, model_squares = textbook(np.column_stack((np.ones(6), FEATURES)), *data)
    freedom = len(data[0]) - 8
    variance = own_squares / freedom
    assert (fit.freedom, fit.noise**2) == (freedom, pytest.approx(variance))
    assert (fit.own.means, fit.model.means) == (pytest.approx(own), pytest.approx(model))
    assert fit.own.errors**2 == pytest.approx(variance * covariance.diagonal())
    assert fit.model.errors**2 == pytest.approx(variance * model_covariance.diagonal())
    gaps = np.eye(6) - np.eye(6)[2]
    assert fit.own.gap_errors(2) ** 2 == pytest.approx(variance * (gaps @ covariance @ gaps.T).diagonal())
    assert fit.chance_of_misfit == pytest.approx(stats.f.sf((model_squares - own_squares) / 3 / variance, 3, freedom))
    margins = Verdict(fit, False, 3).margins(fit.own)
    assert margins == pytest.approx(stats.t.ppf(0.975, freedom) * fit.own.errors)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e9), (-1e6, 3)])
def test_units_do_not_change_the_verdict(scale, shift):
    arms, batches, outcomes = trials(1, FEATURES @ (1, -2))
    plain = Verdict(fit_results(FEATURES, tally_from(arms, batches, outcomes, 6)), False, 3)
    raw = FEATURES * (1e-6, 1e3) + (0, 1e9)
    other = Verdict(fit_results(raw, tally_from(arms, batches, outcomes * scale + shift, 6)), scale < 0, 3)
    assert (other.leader, other.rival) == (plain.leader, plain.rival)
    assert other.fit.chance_of_misfit == pytest.approx(plain.fit.chance_of_misfit, rel=1e-3)
    assert other.doubts(other.fit.own, 0) == pytest.approx(plain.doubts(plain.fit.own, 0), rel=1e-3)


@pytest.mark.parametrize("gap", [0.3, 1.0, 2.5])
def test_with_two_arms_the_chance_is_that_of_the_t_test(gap):
    first = stats.zscore(np.arange(8.0))
    outcomes, arms = np.append(first + gap, first), np.repeat([0, 1], 8)
    verdict = Verdict(fit_results(np.empty((2, 0)), tally_from(arms, np.zeros(16), outcomes, 2)), False, 3)
    p = stats.ttest_ind(first + gap, first, alternative="greater").pvalue
    assert (verdict.own_chance, verdict.sure) == (pytest.approx(1 - p), p < 0.0025)


def test_three_equal_results_have_a_chance_of_a_third_each():
    outcomes, arms = np.tile([0.5, 1.5, 2.5], 3), np.repeat([0, 1, 2], 3)
    verdict = Verdict(fit_results(np.empty((3, 0)), tally_from(arms, np.zeros(9), outcomes, 3)), False, 3)
    assert verdict.own_chance == pytest.approx(1 / 3, abs=0.02)


def test_batches_that_share_no_arm_compare_nothing():
    arms = np.repeat([0, 1], 5)
    fit = fit_results(np.empty((2, 0)), tally_from(arms, arms, np.arange(10.0) + 100 * arms, 2))
    assert (Verdict(fit, False, 3).sure, Verdict(fit, False, 3).own_chance) == (False, None)
