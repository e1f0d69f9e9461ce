"""From the two fits to a leader, and to whether it is sure.

A rival's doubt is the chance that it is really the better of the two: the tail of Student's t beyond gap / error.
The leader is sure when, by the arms' own results, the doubts of all its rivals add up to at most

    FALSE_ALARMS / (2·B)

There are B looks at the data, and of two equal arms either may come out ahead. So even then, the chance of ever being
sure of one is at most FALSE_ALARMS.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from .fit import Fit, Ratings

FALSE_ALARMS = 0.015
MISFIT_LEVEL = 0.01  # of the lack-of-fit test
COVERAGE = 0.95  # of an interval
SMALL_DOUBT = 0.01  # below this the sum of the doubts is all but exact, and better than counting draws
MOST_DRAWS, MOST_NUMBERS_DRAWN = 10_000, 2_000_000


@dataclass(frozen=True)
class Verdict:
    """Reads a fit for an experiment that seeks the highest outcome, or the lowest."""

    fit: Fit
    minimise: bool
    most_batches: int

    @property
    def sign(self) -> int:
        return -1 if self.minimise else 1

    @property
    def fits_model(self) -> bool | None:
        chance = self.fit.chance_of_misfit
        return None if chance is None else chance >= MISFIT_LEVEL

    @property
    def uses_model(self) -> bool:
        return self.fit.model is not None and self.fits_model is not False

    @property
    def trusted(self) -> Ratings:
        return self.fit.model if self.fit.model and self.uses_model else self.fit.own

    @property
    def sure_from(self) -> float:
        return 1 - FALSE_ALARMS / (2 * self.most_batches)

    @cached_property
    def sure(self) -> bool:
        own = self.fit.own
        return self.fit.noise_is_own and bool(1 - self.doubts(own, self.best_of(own)).sum() >= self.sure_from)

    @cached_property
    def leader(self) -> int:
        """The model's, unless that has failed its test or the arms' own results are sure."""
        return self.best_of(self.fit.own if self.sure else self.trusted)

    @cached_property
    def rival(self) -> int:
        doubts = self.doubts(self.fit.own, self.leader)
        scores = np.nan_to_num(self.sign * self.trusted.means, nan=-np.inf)
        return next(arm for arm in np.lexsort((-scores, -doubts)).tolist() if arm != self.leader)

    def best_of(self, ratings: Ratings) -> int:
        """Of arms that a model cannot tell apart, the one with the best results of its own."""
        scores, own = (np.nan_to_num(self.sign * one.means, nan=-np.inf) for one in (ratings, self.fit.own))
        return int(np.lexsort((-own, -scores))[0])

    def gaps(self, ratings: Ratings, leader: int) -> Floats:
        """How far each arm trails the leader. 0 where it has no estimate."""
        return np.nan_to_num(self.sign * (ratings.means[leader] - ratings.means))

    def doubts(self, ratings: Ratings, leader: int) -> Floats:
        from scipy.special import stdtr

        errors = ratings.gap_errors(leader)
        is_rival = errors > 0
        distances = self.gaps(ratings, leader) / np.where(is_rival, errors, 1.0)
        return np.where(is_rival, stdtr(self.fit.freedom, -distances) if self.fit.freedom else 0.5, 0.0)

    def margins(self, ratings: Ratings) -> Floats:
        """Half the width of each arm's interval. NaN where there is none."""
        from scipy.special import stdtrit

        errors = ratings.errors
        factor = stdtrit(self.fit.freedom, (1 + COVERAGE) / 2) if self.fit.freedom else np.nan
        return np.where(np.isfinite(errors) & ~np.isnan(ratings.means), factor * errors, np.nan)

    def intervals(self, ratings: Ratings) -> Floats:
        """Three rows: the estimates, and their intervals' lower and upper ends. A rate stays from 0 to 1."""
        margins = self.margins(ratings)
        rows = np.array([ratings.means, ratings.means - margins, ratings.means + margins])
        return rows.clip(0, 1) if self.fit.is_binary else rows

    @cached_property
    def own_chance(self) -> float | None:
        return self._chance_best(self.fit.own) if self.fit.noise_is_own else None

    @cached_property
    def model_chance(self) -> float | None:
        return self._chance_best(self.fit.model) if self.fit.model and self.fit.freedom else None

    def _chance_best(self, ratings: Ratings) -> float | None:
        """That the leader is the best arm, with no prior opinion. None while some arm cannot be compared with it."""
        leader = self.leader
        if np.isinf(ratings.gap_errors(leader)).any():
            return None
        doubts = self.doubts(ratings, leader)
        if doubts.sum() < SMALL_DOUBT:
            return 1 - float(doubts.sum())

        rivals = np.flatnonzero(doubts > 1e-4 / len(doubts))
        draws, rng = min(MOST_DRAWS, MOST_NUMBERS_DRAWN // len(rivals)), np.random.default_rng(0)
        shared = ratings.shared[rivals] - ratings.shared[leader]
        surprises = rng.standard_normal((draws, shared.shape[1])) @ shared.T
        if ratings.private.any():
            surprises += rng.standard_normal((draws, len(rivals))) * np.sqrt(ratings.private[rivals])
            surprises -= rng.standard_normal((draws, 1)) * math.sqrt(ratings.private[leader])
        if math.isfinite(self.fit.freedom):  # the noise is an estimate too
            surprises /= np.sqrt(rng.chisquare(self.fit.freedom, (draws, 1)) / self.fit.freedom)
        counted = float((surprises <= self.gaps(ratings, leader)[rivals]).all(axis=1).mean())
        return float(np.clip(counted, 1 - doubts.sum(), min(1 - doubts.max(), 1 - SMALL_DOUBT)))
