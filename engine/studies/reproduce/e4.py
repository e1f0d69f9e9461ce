"""The experiments of the E⁴ slides."""

import math
from typing import Any

from ...algorithms.about import PLANNED_LOG_HORIZON
from ...common import limits
from ...common.formatting import number
from ...inputs.scenario import load_scenario
from ...steps.quantities import E4_SLIDES
from ..study import ReportProgress, Study
from ..summary import Summary
from ..sweep import sweep_points
from ..workers import Workers
from .findings import Finding, Report, published

LISTING = "e4:preset=listing,label=E⁴ listing"


def reproduce(workers: Workers, progress: ReportProgress) -> Report:
    data = published("e4")
    names, expected = [*data["seconds"], LISTING], data["expected"]
    scenarios = [load_scenario(name).changed(algorithms=names) for name in data["scenarios"]]
    summaries = iter(Study(scenarios, data["runs"], workers).finish(lambda share: progress(0.6 * share)))
    columns = {scenario.origin: {name: next(summaries) for name in names} for scenario in scenarios}

    findings = []
    for name, row in data["batches"].items():
        for (where, ours), mean, spread in zip(columns.items(), row["mean"], row["spread"], strict=True):
            batches, claim = ours[name].batches, f"Batches of {ours[name].label}"
            close = bool(abs(batches.mean - mean) <= row["within"])
            rule = f"our mean is within {row['within']:g} of theirs"
            measured = float(batches.mean), float(batches.se)
            findings.append(
                Finding("batches", claim, where, mean, *measured, rule, close, expected["batches"], "", spread)
            )
    findings += _claims_in_words(list(columns.values()), expected)
    findings += _limit(data["limit"], expected, workers, lambda share: progress(0.6 + 0.4 * share))
    for name, row in data["seconds"].items():
        for (where, ours), seconds in zip(columns.items(), row, strict=True):
            claim, rule = f"Seconds a run of {ours[name].label}", "not judged: their seconds are from their machine"
            findings.append(
                Finding("seconds", claim, where, seconds, ours[name].seconds_per_run, None, rule, None, None)
            )

    notes = [
        f"{data['runs']} runs a cell. E⁴ is `practical`, and rs-OFUL has the `wide` radius, as in their code.",
        "Our EndOA follows Lattimore and Szepesvári. The slides' runs used a variant of it.",
        "The slides give their curves without numbers, so ours are drawn and not judged.",
    ]
    curves = {where: [ours[name] for name in data["seconds"]] for where, ours in list(columns.items())[:2]}
    return Report("e4", E4_SLIDES, notes, findings, curves, "mean")


def _claims_in_words(columns: list[dict[str, Summary]], expected: dict[str, bool]) -> list[Finding]:
    sequential = all(ours[name].batches.mean == ours[name].horizon for ours in columns for name in ("endoa", "ids"))
    listed = [float(ours[LISTING].batches.mean) for ours in columns]
    dearer = [float(ours[LISTING].regret.mean / ours["e4"].regret.mean) for ours in columns]
    return [
        Finding(
            key="sequential",
            claim="EndOA and IDS use T batches",
            where="all six",
            published=None,
            ours=None,
            error=None,
            rule="their mean number of batches is T",
            reproduces=sequential,
            expected=expected["sequential"],
        ),
        Finding(
            key="listing",
            claim="Batches of Algorithm 1 as listed, with our β, c and γ = 0.5",
            where="all six",
            published=3,
            ours=sum(listed) / len(listed),
            error=None,
            rule="the `listing` preset's mean is within 0.05 of 3 in each column",
            reproduces=all(abs(mean - 3) <= 0.05 for mean in listed),
            expected=expected["listing"],
            reason="The table comes from code that differs from the listing. As listed, with our choices of β, c "
            "and γ, which the slides leave open, batch 2 is capped too low for the stop to fire. Its regret is "
            f"{number(min(dearer), 2)} to {number(max(dearer), 2)} times that of `practical`. "
            "The theorem is about T → ∞, and this does not contradict it.",
        ),
    ]


def _limit(
    data: dict[str, Any], expected: dict[str, bool], workers: Workers, progress: ReportProgress
) -> list[Finding]:
    """The theorem: as T grows, the batches tend to 3 and regret / log T to c*."""
    scenario = load_scenario(data["scenario"]).changed(horizon=limits.HORIZON.most, algorithms=[LISTING])
    points = sweep_points(scenario, {PLANNED_LOG_HORIZON: data["log_horizons"]}, data["runs"], workers, progress)
    claims = ("The theorem's limit of regret / log T", "The theorem's limit of the batches")
    ours = "for our completion of the listing, with our `shrink`"
    findings = []
    for point in points:
        (summary,), c_star = point.summaries, point.c_star or math.nan
        where, judged = f"log T = {number(summary.log_horizon)}", point is points[-1]
        ratio, error = (float(value) / summary.log_horizon for value in (summary.regret.mean, summary.regret.se))
        batches = float(summary.batches.mean), float(summary.batches.se)
        rules = (
            f"{ours}; within {data['within']:.0%} of c* at the largest log T",
            f"{ours}; within 0.05 of 3 at the largest log T",
        )
        near = ratio <= (1 + data["within"]) * c_star, abs(batches[0] - 3) <= 0.05 and not summary.rates["cut_short"]
        verdicts = [(close, expected["limit"]) if judged else (None, None) for close in near]
        findings += [
            Finding("limit", claims[0], where, c_star, ratio, error, rules[0], *verdicts[0]),
            Finding("limit-batches", claims[1], where, 3, *batches, rules[1], *verdicts[1]),
        ]
    return findings
