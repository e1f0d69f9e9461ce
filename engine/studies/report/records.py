"""A study's summaries as nested records for JSON, and as flat rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...common.arrays import plain
from ...common.value_syntax import value_text
from ..summary import Summary

STATISTICS = ("mean", "se", "median", "q1", "q3")


def record(summary: Summary) -> dict[str, Any]:
    regret = {name: getattr(summary.regret, name) for name in STATISTICS}
    phases = {kind: {"mean": spread.mean, "median": spread.median} for kind, spread in summary.phases.items()}
    return {
        "algorithm": summary.algorithm,
        "label": summary.label,
        "runs": summary.runs,
        "cpu_seconds_per_run": summary.seconds_per_run,
        "regret": {**regret, "min": summary.regrets.min(), "max": summary.regrets.max()},
        "batches": {"mean": summary.batches.mean, "sd": summary.batches.sd},
        "wrong_arm_rate": summary.wrong_arm_rate,
        "wrong_choice_rate": summary.wrong_choice_rate,
        **{f"{name}_rate": rate for name, rate in summary.rates.items()},
        "seeds": summary.notable_seeds,
        **({"phases": phases} if phases else {}),
    }


def curve_records(summary: Summary) -> Iterator[dict[str, Any]]:
    for at, t in enumerate(summary.times):
        regret = {name: getattr(summary.regret_curve, name)[at] for name in STATISTICS}
        names = {"algorithm": summary.algorithm, "label": summary.label, "t": int(t)}
        yield {**names, "regret": regret, "batches": {"mean": summary.batch_curve.mean[at]}}


def flat(entry: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """`regret.mean` becomes `regret_mean`, a list becomes text, and NumPy's numbers become Python's."""
    row = {}
    for key, value in entry.items():
        if isinstance(value, Mapping):
            row |= flat(value, f"{prefix}{key}_")
        elif isinstance(value, list):
            row[prefix + key] = value_text(value)
        else:
            row[prefix + key] = plain(value)
    return row
