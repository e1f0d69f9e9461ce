"""Where an experiment stands: all that follows from its file."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from .fit import fit_results
from .journal import Journal, Plan
from .planning import first_plan, later_plan
from .tally import Tally, stacked, tally_of
from .verdict import Verdict


@dataclass(frozen=True)
class State:
    """Each part is worked out when it is first asked for."""

    journal: Journal

    @cached_property
    def features(self) -> Floats:
        columns = list(self.journal.arms[0].features)
        return np.array([[arm.features[column] for column in columns] for arm in self.journal.arms], float)

    @cached_property
    def tallies(self) -> list[Tally]:
        """One for each recorded batch."""
        return [tally_of(batch.results, self.journal.names) for batch in self.journal.batches]

    @property
    def used(self) -> int:
        return sum(int(tally.trials.sum()) for tally in self.tallies)

    @property
    def done(self) -> bool:
        return self.used >= self.journal.budget or len(self.tallies) >= self.journal.most_batches

    @cached_property
    def verdict(self) -> Verdict | None:
        if not self.tallies:
            return None
        fit = fit_results(self.features, stacked(self.tallies))
        return Verdict(fit, self.journal.minimise, self.journal.most_batches)

    @cached_property
    def plan(self) -> Plan | None:
        """The stored one, which someone may be running just now. A new one only if that is absent or cannot fit."""
        stored = self.journal.next
        if self.done:
            return None
        if stored and 0 < sum(stored.trials.values()) <= self.journal.budget - self.used:
            return stored
        if self.verdict is None:
            return first_plan(self.journal, self.features)
        return later_plan(self.journal, self.features, stacked(self.tallies), self.verdict)

    def after(self, batches: int) -> State:
        """As it stood with only so many batches recorded."""
        return State(replace(self.journal, batches=self.journal.batches[:batches], next=None))
