"""The runs of one algorithm, summed up over their seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..algorithms.about import PLANNED_LOG_HORIZON, About
from ..algorithms.user_file import as_configured
from ..common.arrays import Floats
from ..inputs.scenario import Scenario
from ..problem.ledger import sample_times
from ..problem.problem import horizon_in_formulas
from .outcomes import Outcomes


class Entrant(NamedTuple):
    """One algorithm of one scenario, without the instance, which may be large."""

    about: About
    label: str
    horizon: int
    log_horizon: float  # that it planned for. Regret is divided by it to be set beside c*.
    first_seed: int

    @classmethod
    def of(cls, scenario: Scenario, slot: int) -> Entrant:
        algorithm, about = scenario.algorithms[slot].build()
        log_horizon = getattr(as_configured(algorithm), PLANNED_LOG_HORIZON, None) or math.log(
            horizon_in_formulas(scenario.horizon)
        )
        return cls(about, scenario.labels[slot], scenario.horizon, log_horizon, scenario.seed)


class Spread(NamedTuple):
    """Over runs: numbers for a final value, and arrays for a curve."""

    mean: Floats
    se: Floats
    sd: Floats
    median: Floats
    q1: Floats
    q3: Floats

    @classmethod
    def of(cls, values: Floats) -> Spread:
        mean = values.mean(axis=0, dtype=float)
        sd = values.std(axis=0, ddof=1, dtype=float) if len(values) > 1 else mean * np.nan
        return cls(mean, sd / math.sqrt(len(values)), sd, *np.quantile(values, (0.5, 0.25, 0.75), axis=0))


@dataclass(frozen=True, eq=False)
class Summary:
    """What `compare` reports of one algorithm."""

    algorithm: str
    label: str
    horizon: int
    log_horizon: float  # that it planned for. Regret is divided by it to be set beside c*.
    first_seed: int
    regrets: Floats  # run i had seed `first_seed + i`
    batch_counts: Floats  # likewise
    c_stars: Floats | None  # likewise, where each seed has its own
    regret: Spread
    batches: Spread
    seconds_per_run: float
    wrong_arm_rate: float
    wrong_choice_rate: float
    phases: dict[str, Spread]
    rates: dict[str, float]
    times: Floats
    regret_curve: Spread
    batch_curve: Spread

    @classmethod
    def of(cls, entrant: Entrant, parts: Sequence[Outcomes]) -> Summary:
        whole = Outcomes(*map(np.concatenate, zip(*parts, strict=True)))
        return cls(
            algorithm=entrant.about.name,
            label=entrant.label,
            horizon=entrant.horizon,
            log_horizon=entrant.log_horizon,
            first_seed=entrant.first_seed,
            regrets=whole.regret,
            batch_counts=whole.batches,
            c_stars=None if np.isnan(whole.c_star).all() else whole.c_star,
            regret=Spread.of(whole.regret),
            batches=Spread.of(whole.batches),
            seconds_per_run=float(whole.seconds.mean()),
            wrong_arm_rate=float(whole.wrong_arm.mean()),
            wrong_choice_rate=float(whole.wrong_choice.mean()),
            phases=dict(zip(entrant.about.phase_counts, map(Spread.of, whole.phases.T), strict=True)),
            rates=dict(zip(entrant.about.rates, whole.happened.mean(axis=0).tolist(), strict=True)),
            times=np.array(sample_times(entrant.horizon), float),
            regret_curve=Spread.of(whole.regret_curves),
            batch_curve=Spread.of(whole.batch_curves),
        )

    @property
    def runs(self) -> int:
        return len(self.regrets)

    @property
    def median_error(self) -> float:
        """The standard error of the median regret, from the order statistics around it."""
        low, high = np.quantile(self.regrets, np.clip(0.5 + np.array([-1, 1]) / math.sqrt(self.runs), 0, 1))
        return float(high - low) / 4

    @property
    def notable_seeds(self) -> dict[str, int]:
        order = self.first_seed + self.regrets.argsort(kind="stable")
        return {"best": int(order[0]), "median": int(order[(self.runs - 1) // 2]), "worst": int(order[-1])}
