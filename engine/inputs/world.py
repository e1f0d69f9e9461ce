"""The fields that every kind of instance has: how rewards come, how the model is wrong, and what each seed changes."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..common.arrays import Floats, frozen
from ..common.formatting import number
from ..common.schema import NonNegative, parameter
from ..problem.instance import ROUNDING_OF_A_CHANCE, Instance
from ..problem.means import Means
from ..problem.rewards import RewardKind
from ..problem.streams import Purpose, random_stream


class InstanceSource(Protocol):
    """Gives the instance of a seed."""

    def at(self, seed: int) -> Instance: ...


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class World:
    """With its defaults it is the papers' world, and changes nothing."""

    rewards: RewardKind = parameter("gaussian", "Normal noise; the same with rare outliers; or rewards of 0 and 1.")
    means: list[float] | None = parameter(None, "The true mean of each arm, in place of θ.")
    misfit: NonNegative = parameter(0.0, "Each arm's mean is moved off the linear model by up to this much.")
    assumed_noise: NonNegative | None = parameter(None, "The noise that algorithms are told. Unset: the true one.")
    norm_bound: NonNegative | None = parameter(None, "The bound on θ's length that they are told. Unset: its length.")
    shuffle: bool = parameter(False, "Whether each seed reorders the arms, and rotates their features.")

    @property
    def departures(self) -> list[str]:
        """From the papers' world, in a word or two each."""
        words = [
            {"gaussian": "", "outliers": "outliers", "bernoulli": "0/1 rewards"}[self.rewards],
            "" if self.means is None else "own means",
            f"misfit {number(self.misfit)}" if self.misfit else "",
            "" if self.assumed_noise is None else f"told σ={number(self.assumed_noise)}",
            "" if self.norm_bound is None else f"told S={number(self.norm_bound)}",
            "shuffled" if self.shuffle else "",
        ]
        return list(filter(None, words))

    def around(self, plain: InstanceSource) -> InstanceSource:
        """`plain` gives linear, Gaussian instances."""
        if not self.departures:
            return plain
        source = _InAWorld(plain, self)
        return source.at(0) if isinstance(plain, Instance) and not (self.misfit or self.shuffle) else source


@dataclass(frozen=True)
class _InAWorld:
    plain: InstanceSource
    world: World

    def at(self, seed: int) -> Instance:
        world, plain = self.world, self.plain.at(seed)
        contexts, names = plain.contexts, plain.names
        truth = plain.truth if world.means is None else Instance(contexts, means=world.means).truth
        if world.misfit:
            truth = self._moved_off_the_model(truth, plain, random_stream(seed, "", Purpose.MISFIT))
        if world.shuffle:
            rng = random_stream(seed, "", Purpose.SHUFFLE)
            order, rotation = rng.permutation(plain.n_arms), _random_rotation(plain.dimension, rng)
            exact = None if plain.changing else truth.of(plain.arms_in(0))[order]
            truth = Means(frozen(truth.theta @ rotation), truth.offsets[order], exact)
            contexts, names = contexts.turned(order, rotation), [names[arm] for arm in order.tolist()]
        told = {"assumed_noise": world.assumed_noise, "norm_bound": world.norm_bound}
        return Instance(contexts, None, plain.noise, names, rewards=world.rewards, means=truth, **told)

    def _moved_off_the_model(self, truth: Means, plain: Instance, rng: np.random.Generator) -> Means:
        moves = rng.uniform(-self.world.misfit, self.world.misfit, plain.n_arms)
        if self.world.rewards == "bernoulli":  # chances stay from 0 to 1, and a mean outside that is left to be refused
            lowest, highest = truth.range_over(plain.contexts)
            moves = np.clip(moves, -np.maximum(lowest, 0), np.maximum(1 - highest, 0))
            moves[(lowest < -ROUNDING_OF_A_CHANCE) | (highest > 1 + ROUNDING_OF_A_CHANCE)] = 0.0
        if plain.changing:
            return Means(truth.theta, moves)
        return Means.given(plain.arm_set, frozen(truth.of(plain.arms_in(0)) + moves))


def _random_rotation(dimension: int, rng: np.random.Generator) -> Floats:
    """Uniform over all rotations and reflections, once the signs that QR prefers are taken out."""
    q, r = np.linalg.qr(rng.standard_normal((dimension, dimension)))
    return q * np.sign(np.diag(r))
