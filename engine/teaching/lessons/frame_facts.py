"""What a lesson can read off one frame, by name."""

import math
from collections.abc import Mapping

import numpy as np

from ...common.arrays import Floats, Ints
from ...problem.instance import Instance
from ...runs.frames import Frame
from ...steps.readings import Directions, Gauge
from ..claims import Fact
from ..geometry import is_clear
from ..reasons import KEYS, WhyDesign, WhyWeights, reason_for, why_c_star


def facts_of(frame: Frame, instance: Instance) -> dict[str, Fact]:
    names, truth = instance.names, frame.truth
    assert truth  # a lesson's runs are simulated
    facts: dict[str, Fact] = {"t": frame.t, "batches": frame.batch, "regret": truth.regret}
    if frame.active is not None:
        facts["active"] = int(frame.active.sum())
    if frame.estimate and frame.leader is not None:
        facts["ellipse_clear"] = is_clear(frame.estimate, frame.leader)
    facts |= _of_tests(frame)

    columns = {key: column.values for key, column in frame.columns.items() if column.values is not None}
    columns |= {f"feature{place}": values for place, values in enumerate(frame.arms.T[:3], start=1)}
    columns |= {"pulls": frame.pulls, "true_gap": truth.gaps}
    for why in (reason_for(frame, key) for key in KEYS):
        if isinstance(why, WhyWeights | WhyDesign):
            columns |= {column.key: column.values for column in why.columns}
        elif isinstance(why, Directions):
            facts |= _of_directions(why)
    if why := why_c_star(instance):
        columns |= {f"true_{column.key}": column.values for column in why.columns} | {"true_weight": why.weights}

    roles = roles_in(frame)
    facts |= {role: names[arm] for role, arm in roles.items()}
    arms = {name: arm for arm, name in enumerate(names)} | roles
    for key, values in columns.items():
        assert values is not None
        facts |= _of_column(key, values, arms, names)
    return facts


def roles_in(frame: Frame) -> dict[str, int]:
    best = frame.truth and int(frame.truth.gaps.argmin())
    roles = {"leader": frame.leader, "rival": frame.rival, "best": best, "chosen": frame.chosen and frame.chosen.arm}
    return {role: arm for role, arm in roles.items() if arm is not None}


def _of_tests(frame: Frame) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for reading in (*frame.gauges, *frame.scalars):
        if not math.isnan(reading.value):
            facts[reading.key] = reading.value
            if isinstance(reading, Gauge):
                facts |= {f"{reading.key}.threshold": reading.level, f"{reading.key}.holds": reading.holds}
            elif reading.limit:
                facts[f"{reading.key}.threshold"] = reading.limit.value
    return facts


def _of_directions(directions: Directions) -> dict[str, Fact]:
    return {
        "directions.top": directions.gains.item(0),
        "directions.least": directions.gains.item(-1),
        "directions.mean": directions.mean,
        "directions.geometric_mean": directions.geometric_mean,
        "directions.neglected": directions.neglected,
    }


def _of_column(key: str, values: Floats | Ints, arms: Mapping[str, int], names: tuple[str, ...]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    finite = np.where(np.isfinite(values), values, np.nan)
    if not np.isnan(finite).all():
        facts = {f"{key}.top": names[int(np.nanargmax(finite))], f"{key}.least": names[int(np.nanargmin(finite))]}
    return facts | {f"{key}.{name}": values.item(arm) for name, arm in arms.items()}
