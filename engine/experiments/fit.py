"""Two fits of the same results, each with an offset δ for every batch, since conditions drift.

    own:    an outcome of arm a in batch b  =  μ_a        + δ_b + noise
    model:                                  =  ⟨x_a, θ⟩ + δ_b + noise,  where x_a holds a constant 1

Both are weighted least squares. The offsets average 0 over all trials, so an estimate is that of average conditions.
The model is a special case of the other fit. If it leaves much larger residuals, it is wrong.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Mask, squared_norms
from ..optimize.conditioning import span_basis
from .tally import Tally

VAGUE = 1e8  # the variance of what the data do not measure, in units of one trial's
UNKNOWN = 1e4  # a variance of this many is no knowledge
PRIOR_TRIALS = 10  # an arm's own variance is pulled towards the common one by so many trials
LEAST_NOISE = 1e-12  # of the largest mean, since rounding is noise too


@dataclass(frozen=True)
class Ratings:
    """Each arm's estimate, NaN if it has none. Their covariance is diag(private) + shared·shared'."""

    means: Floats
    private: Floats
    shared: Floats
    offsets: Floats
    parameters: int  # that the data measure
    misfit: float  # Σ weight·(an arm's mean in a batch − its fitted value)²
    unknown: float  # a variance this large is none

    @property
    def errors(self) -> Floats:
        return self._errors(self.private + squared_norms(self.shared))

    def gap_errors(self, leader: int) -> Floats:
        """Of each arm's difference from the leader. Infinite where the data cannot compare the two."""
        errors = self._errors(self.private + self.private[leader] + squared_norms(self.shared - self.shared[leader]))
        errors[leader] = 0.0
        return errors

    def _errors(self, variances: Floats) -> Floats:
        return np.where(variances < self.unknown, np.sqrt(variances), np.inf)


@dataclass(frozen=True)
class Fit:
    """What the results so far say."""

    own: Ratings
    model: Ratings | None  # None if the arms have no features
    is_binary: bool
    noise: float  # of one trial; NaN if the results cannot tell it yet
    freedom: float  # the degrees of freedom of that estimate
    noise_is_own: bool  # and not only the model's
    chance_of_misfit: float | None  # p of the lack-of-fit test; None where the model cannot be tested


def fit_results(features: Floats, tally: Tally) -> Fit:
    """`tally` has a row for each batch."""
    coordinates = with_intercept(features) if features.size else None
    is_binary = tally.is_binary
    common, freedom, noise_is_own = (*_binary_variance(tally), True) if is_binary else _variance(coordinates, tally)
    is_known = not math.isnan(common)
    variances = _arm_variances(tally, common, is_binary) if is_known else np.ones(len(features))

    own = _own_ratings(tally, variances)
    model, chance = None, None
    if coordinates is not None:
        if is_binary:
            variances = _variances_by_the_model(coordinates, tally, common)
        model = _model_ratings(coordinates, tally, variances)
        chance = _lack_of_fit(_own_ratings(tally, variances), model, freedom) if noise_is_own else None
    return Fit(own, model, is_binary, math.sqrt(common), freedom, noise_is_own, chance)


def with_intercept(features: Floats) -> Floats:
    """The model's columns, in coordinates where no unit matters and each is of size 1."""
    columns = np.column_stack(
        (np.ones(len(features)), features - features.mean(axis=0) * (np.ptp(features, axis=0) > 0))
    )
    return columns @ span_basis(columns) * math.sqrt(len(columns))


# The noise


def _binary_variance(tally: Tally) -> tuple[float, float]:
    """p·(1 − p), with one more success and one more failure, so that a run of zeros is no certainty."""
    rate = ((tally.trials * tally.means).sum() + 1) / (tally.trials.sum() + 2)
    return float(rate * (1 - rate)), math.inf


def _variance(coordinates: Floats | None, tally: Tally) -> tuple[float, float, bool]:
    """The residual squares over their degrees of freedom: of the own fit, or without repeats of the model."""
    equal = np.ones(tally.trials.shape[1])
    ratings, is_own = _own_ratings(tally, equal), True
    if tally.trials.sum() == ratings.parameters and coordinates is not None:
        ratings, is_own = _model_ratings(coordinates, tally, equal), False
    freedom = int(tally.trials.sum()) - ratings.parameters
    if not freedom:
        return math.nan, 0, False
    least = (LEAST_NOISE * float(np.abs(tally.means).max())) ** 2 or 1.0
    return max((float(tally.squares.sum()) + ratings.misfit) / freedom, least), freedom, is_own


def _arm_variances(tally: Tally, common: float, is_binary: bool) -> Floats:
    """The common variance, or an arm's own where that is larger. An erratic arm must not look well measured."""
    trials = tally.trials.sum(axis=0)
    if is_binary:
        rates = ((tally.trials * tally.means).sum(axis=0) + 1) / (trials + 2)
        squares, freedom = trials * rates * (1 - rates), trials
    else:
        squares, freedom = tally.squares.sum(axis=0), np.maximum(tally.trials - 1, 0).sum(axis=0)
    return np.maximum((squares + PRIOR_TRIALS * common) / (freedom + PRIOR_TRIALS), common)


def _variances_by_the_model(coordinates: Floats, tally: Tally, common: float) -> Floats:
    """p·(1 − p) at the rates of a first fit, as in Pearson's test. A line can leave [0, 1], so there is a floor."""
    rates = _model_ratings(coordinates, tally, np.full(len(coordinates), common)).means
    return np.maximum(np.nan_to_num(rates * (1 - rates), nan=common), common / 2)


# The two fits


class _Solution(NamedTuple):
    values: Floats
    root: Floats  # of their covariance
    measured: int


def _solved(information: Floats, evidence: Floats, total_weight: float, variance: float) -> _Solution:
    """The normal equations. A direction that no trial measures gets the value 0, and a vague variance."""
    sizes, directions = np.linalg.eigh(information)
    is_measured: Mask = sizes > 1e-13 * max(total_weight, sizes[-1])
    sizes = np.where(is_measured, sizes, 1 / (VAGUE * variance))
    values = directions @ np.where(is_measured, evidence @ directions / sizes, 0.0)
    return _Solution(values, directions / np.sqrt(sizes), int(is_measured.sum()))


def _centred(tally: Tally) -> tuple[Floats, float, Floats]:
    """The means less their average, which keeps large ones exact; that average; and each batch's share of trials."""
    shares = tally.trials / tally.trials.sum()
    average = float((shares * tally.means).sum())
    return tally.means - average, average, shares.sum(axis=1)


def _own_ratings(tally: Tally, variances: Floats) -> Ratings:
    """Given the offsets, μ_a is a weighted mean. Putting that in leaves one equation for each batch."""
    outcomes, average, batch_shares = _centred(tally)
    weights = tally.trials / variances
    is_tried = weights.sum(axis=0) > 0
    totals = np.where(is_tried, weights.sum(axis=0), 1 / (VAGUE * variances))
    spread = weights / totals  # how an arm's trials are spread over the batches
    plain = (spread * outcomes).sum(axis=0)

    information = np.diag(weights.sum(axis=1)) - weights @ spread.T
    offsets = _solved(information, (weights * (outcomes - plain)).sum(axis=1), weights.sum(), float(variances.max()))
    exposure = np.where(is_tried[:, None], spread.T - batch_shares, 0.0)
    means = plain - exposure @ offsets.values
    drift = offsets.values - batch_shares @ offsets.values
    return Ratings(
        means=np.where(is_tried, average + means, np.nan),
        private=1 / totals,
        shared=-exposure @ offsets.root,
        offsets=drift,
        parameters=int(is_tried.sum()) + offsets.measured,
        misfit=float((weights * (outcomes - means - drift[:, None]) ** 2).sum()),
        unknown=UNKNOWN * float(variances.max()),
    )


def _model_ratings(coordinates: Floats, tally: Tally, variances: Floats) -> Ratings:
    outcomes, average, batch_shares = _centred(tally)
    batches, arms = np.nonzero(tally.trials)
    rows = np.column_stack((coordinates[arms], np.eye(len(batch_shares))[batches] - batch_shares))
    weights, seen = tally.trials[batches, arms] / variances[arms], outcomes[batches, arms]
    solution = _solved((rows.T * weights) @ rows, (weights * seen) @ rows, weights.sum(), float(variances.max()))

    rank, unknown = coordinates.shape[1], UNKNOWN * float(variances.max())
    shared, offsets = coordinates @ solution.root[:rank], solution.values[rank:]
    is_rated = squared_norms(shared - shared[tally.trials.sum(axis=0).argmax()]) < unknown
    return Ratings(
        means=np.where(is_rated, average + coordinates @ solution.values[:rank], np.nan),
        private=np.zeros(len(coordinates)),
        shared=shared,
        offsets=offsets - batch_shares @ offsets,
        parameters=solution.measured,
        misfit=float(weights @ (seen - rows @ solution.values) ** 2),
        unknown=unknown,
    )


def _lack_of_fit(own: Ratings, model: Ratings, freedom: float) -> float | None:
    """The F test: the misfit that the model adds, for each parameter that it saves. The weights hold the noise."""
    from scipy.special import chdtrc, fdtrc

    saved, added = own.parameters - model.parameters, max(model.misfit - own.misfit, 0.0)
    if saved < 1:
        return None
    return float(chdtrc(saved, added) if math.isinf(freedom) else fdtrc(saved, freedom, added / saved))
