"""The simulator: a source of rewards that knows the truth, and so can also count the regret."""

import numpy as np

from ..common.arrays import Floats, Ints
from .instance import Instance
from .ledger import Ledger
from .rewards import pay
from .streams import Purpose, random_stream


class Simulator:
    """Pays by an instance's reward model, and keeps the books in `ledger`."""

    def __init__(self, instance: Instance, horizon: int, seed: int, name: str) -> None:
        self.instance = instance
        self.ledger = Ledger(instance, horizon)
        self.model = instance.rewards
        self._rng = random_stream(seed, name, Purpose.REWARDS)

    def pay_batch(self, counts: Ints) -> Floats:
        self.ledger.record_batch(counts)
        return self.model.sum_of(counts, self.instance.means, self._rng)

    def pay_arm(self, arm: int, times: int) -> float:
        self.ledger.record_arm(arm, times)
        return self.model.sum_of(times, self.instance.means.item(arm), self._rng)

    def pay_sequence(self, arms: Ints) -> Floats:
        contexts, draws = self.instance.contexts, self.draws(len(arms))
        rewards = np.empty(len(arms))
        for start in range(0, len(arms), contexts.block_length):
            part = slice(start, start + contexts.block_length)
            chosen, t = arms[part], self.ledger.t
            means = self.instance.truth.of(contexts.block(t, t + len(chosen)))
            by_arm = means.T.copy()  # a maximum down long columns is far quicker than along rows
            earned = by_arm[chosen, np.arange(len(chosen))]
            rewards[part] = pay(earned, draws[part], self.model.is_a_coin)
            running_regret = (by_arm.max(axis=0) - earned).cumsum()
            self.ledger.record_rounds(np.bincount(chosen, minlength=len(by_arm)), running_regret, 0 if start else 1)
        return rewards

    def standard_norm_bound(self) -> float:
        return self.instance.standard_norm_bound()

    def draws(self, rounds: int) -> Floats:
        return self.model.draws(rounds, self._rng)
