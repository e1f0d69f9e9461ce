"""Reward models: how one pull, or the sum of many, scatters around an arm's mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from ..common.arrays import Floats

OUTLIER_CHANCE = 0.02
OUTLIER_FACTOR = 10


class RewardModel(Protocol):
    """All that the simulator needs to know about chance in rewards."""

    @property
    def noise(self) -> float:
        """The σ that algorithms are told, unless the instance says otherwise."""
        ...

    @property
    def is_a_coin(self) -> bool:
        """Whether a round's draw is compared with the mean, and not added to it."""
        ...

    def sum_of(self, pulls: Any, means: Any, rng: np.random.Generator) -> Any:
        """What so many pulls pay in all, for one arm or an array of arms. The cost must not depend on `pulls`."""
        ...

    def draws(self, rounds: int, rng: np.random.Generator) -> Floats:
        """The chance in each of so many single rounds. It is drawn before their arms are chosen."""
        ...


def pay(mean: Any, draw: Any, is_a_coin: bool) -> Any:
    """A round's reward. Plain arithmetic, since it runs on arrays and also inside the compiled loop."""
    return 1.0 * (draw < mean) if is_a_coin else mean + draw


@dataclass(frozen=True)
class GaussianRewards:
    """A pull pays its mean + σ·z, where z is standard normal."""

    noise: float
    is_a_coin = False

    def sum_of(self, pulls: Any, means: Any, rng: np.random.Generator) -> Any:
        # A sum of n normal rewards is normal, with n times the mean and n times the variance.
        z = rng.standard_normal(len(pulls) if isinstance(pulls, np.ndarray) else None)
        return pulls * means + self.noise * self._variance_of(pulls, rng) ** 0.5 * z

    def _variance_of(self, pulls: Any, rng: np.random.Generator) -> Any:
        """In units of σ²."""
        return pulls

    def draws(self, rounds: int, rng: np.random.Generator) -> Floats:
        return self.noise * rng.standard_normal(rounds)


class RewardsWithOutliers(GaussianRewards):
    """As Gaussian, but one pull in 50 has 10 times the noise. Algorithms are told only the usual σ."""

    def _variance_of(self, pulls: Any, rng: np.random.Generator) -> Any:
        # Once it is drawn how many pulls are outliers, the sum is normal again.
        outliers = rng.binomial(pulls, OUTLIER_CHANCE)
        return pulls - outliers + OUTLIER_FACTOR**2 * outliers

    def draws(self, rounds: int, rng: np.random.Generator) -> Floats:
        return super().draws(rounds, rng) * np.where(rng.random(rounds) < OUTLIER_CHANCE, OUTLIER_FACTOR, 1)


class BernoulliRewards:
    """A pull pays 1 with a chance equal to its mean, and otherwise 0."""

    noise = 0.5  # whatever the mean, such a reward has tails no heavier than a normal's with this σ
    is_a_coin = True

    def sum_of(self, pulls: Any, means: Any, rng: np.random.Generator) -> Any:
        return 1.0 * rng.binomial(pulls, np.clip(means, 0, 1))  # clipped only for rounding

    def draws(self, rounds: int, rng: np.random.Generator) -> Floats:
        return rng.random(rounds)


RewardKind = Literal["gaussian", "outliers", "bernoulli"]
REWARD_MODELS: dict[str, Callable[[float], RewardModel]] = {  # each from the instance's noise
    "gaussian": GaussianRewards,
    "outliers": RewardsWithOutliers,
    "bernoulli": lambda noise: BernoulliRewards(),
}
