"""`make regret`: pay-as-you-go beside its rivals, in the mean and in the tail. ARGS=--write renews the manual."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import math

import numpy as np
from manual import show

from banditscope.engine import Instance, Scenario, load_scenario
from banditscope.engine.common.formatting import number
from banditscope.engine.studies.study import Study
from banditscope.engine.studies.summary import Summary
from banditscope.engine.studies.workers import Workers

# The mean regret of the E⁴ authors' code over 30 runs, at commit 0c210fd with SCS 3.4.
AUTHORS = {
    "optimism-d2-eps0.01": 156,
    "optimism-d2-eps0.2": 180,
    "optimism-d3-eps0.01": 475,
    "optimism-d3-eps0.2": 498,
    "optimism-d5-eps0.01": 1295,
    "optimism-d5-eps0.2": 1813,
}
OURS, OURS_IN_THREE, THOMPSON = "pay-as-you-go", "pay-as-you-go:batches=3", "batched-thompson"
FEW_BATCHES = [THOMPSON, "e4", "phased-elimination", "base", "improved-ucb", "rage"]
COSTLY = ["linear-eliminator", "batch-linucb", "context-reduction"]  # their cost follows rounds, so at T = 1e4 only
MANY_BATCHES = "rs-oful:radius=oful"
SEEDS = 2000
EXPONENTS = (4, 7, 10, 15)  # of the horizons
WORKERS = Workers()


def study(scenarios: list[Scenario], algorithm: str, runs: int) -> list[Summary]:
    return Study([scenario.changed(algorithms=[algorithm]) for scenario in scenarios], runs, WORKERS).finish()


def mean(summary: Summary) -> str:
    return f"{number(summary.regret.mean)} ± {number(summary.regrets.std(ddof=1) / math.sqrt(SEEDS), 2)}"


def on_the_slides() -> None:
    scenarios, rows = list(map(load_scenario, AUTHORS)), []
    for name, ours, e4 in zip(AUTHORS, study(scenarios, OURS, SEEDS), study(scenarios, "e4", SEEDS), strict=True):
        ratio = ours.regret.mean / AUTHORS[name]
        figures = (mean(ours), f"{ours.batches.mean:.2f}", f"{ours.wrong_arm_rate:.2%}", number(AUTHORS[name]))
        rows.append((f"`{name}`", *figures, f"{ratio:.3f}", mean(e4)))
    headers = ("scenario", "regret", "batches", "wrong arm", "authors' E⁴", "ratio", "our `e4`")
    show("findings.md", "slides", headers, rows)


def in_the_limit() -> None:
    rows = []
    for name in [*AUTHORS, "random-k50-d20"]:
        scenario = load_scenario(name).changed(horizon=10**15)
        (ours,) = study([scenario], OURS, SEEDS)
        ratio = ours.regret.mean / (scenario.instance.c_star * math.log(scenario.horizon))
        rows.append((f"`{name}`", mean(ours), f"{ratio:.2f}", f"{ours.batches.mean:.2f}", number(ours.regrets.max())))
    show("findings.md", "limit", ("scenario", "regret", "ratio to c*·log T", "batches", "worst run"), rows)


def fresh_instances() -> dict[str, list[Instance]]:
    """Ten of each of five shapes. None of them served to choose the algorithm's constants."""
    rng = np.random.default_rng(20270102)

    def sphere(count: int, d: int) -> np.ndarray:
        points = rng.normal(size=(count, d))
        return points / np.linalg.norm(points, axis=1, keepdims=True)

    def small_gap() -> Instance:
        arms, theta = sphere(8, 4), sphere(1, 4)[0]
        best, second = np.argsort(arms @ theta)[:-3:-1]
        arms[second] += ((arms[best] - arms[second]) @ theta - 10 ** rng.uniform(-2.5, -1.5)) * theta
        return Instance(arms, theta)

    def raw_units() -> Instance:
        features = np.column_stack((np.ones(12), rng.uniform(10, 90, 12), rng.integers(0, 2, (12, 2))))
        return Instance(features, [200, 0, 0, 0] + rng.normal(size=4) * [1, 0.1, 4, 4], noise=10)

    shapes = {
        "10 arms, 5 features": lambda: Instance(sphere(10, 5), sphere(1, 5)[0]),
        "a small gap": small_gap,
        "200 arms, 6 features": lambda: Instance(sphere(200, 6), sphere(1, 6)[0]),
        "no shared features": lambda: Instance(np.eye(8), rng.random(8)),
        "raw units": raw_units,
    }
    return {shape: [draw() for _ in range(10)] for shape, draw in shapes.items()}


def rivals_at(exponent: int) -> list[str]:
    return FEW_BATCHES + COSTLY if exponent == 4 else FEW_BATCHES


def on_fresh_instances() -> None:
    shapes = fresh_instances()
    instances = [instance for group in shapes.values() for instance in group]
    runs = SEEDS // len(instances)
    results = {}
    for exponent in EXPONENTS:
        scenarios = [Scenario.of(one, 10**exponent).changed(seed=runs * i) for i, one in enumerate(instances)]
        algorithms = [OURS, OURS_IN_THREE, MANY_BATCHES, *rivals_at(exponent)]
        results[exponent] = {name: study(scenarios, name, runs) for name in algorithms}

    def means(exponent: int, name: str) -> np.ndarray:
        return np.array([summary.regret.mean for summary in results[exponent][name]])

    rows: list[tuple[str, ...]] = []

    def row(*cells: str) -> None:
        rows.append(cells)

    def ratios(title: str, by_horizon: list[np.ndarray]) -> None:
        row(title, *(f"{np.mean(values):.2g} ({np.max(values):.2g})" for values in by_horizon))

    horizons = [f"T = 1e{exponent}" for exponent in EXPONENTS]
    to_best = [means(e, OURS) / np.min([means(e, name) for name in rivals_at(e)], axis=0) for e in EXPONENTS]
    ratios("**the best few-batch rival on each instance**", to_best)
    for place, shape in enumerate(shapes):
        ratios(f"… on {shape}", [values.reshape(len(shapes), -1)[place] for values in to_best])
    ratios(f"`{MANY_BATCHES}`", [means(e, OURS) / means(e, MANY_BATCHES) for e in EXPONENTS])
    ratios(f"`{THOMPSON}`, with `batches=3`", [means(e, OURS_IN_THREE) / means(e, THOMPSON) for e in EXPONENTS])
    show("findings.md", "ratios", ("against", *horizons), rows)

    rows.clear()
    for name in (OURS, OURS_IN_THREE, THOMPSON, "e4", MANY_BATCHES):
        pooled = [np.concatenate([summary.regrets for summary in results[e][name]]) for e in EXPONENTS]
        row(f"`{name}`", "mean regret", *(number(regrets.mean()) for regrets in pooled))
        row("", "median; worst run", *(f"{number(np.median(regrets))}; {number(regrets.max())}" for regrets in pooled))
        wrong = [np.mean([summary.wrong_arm_rate for summary in results[e][name]]) for e in EXPONENTS]
        batches = [np.mean([summary.batches.mean for summary in results[e][name]]) for e in EXPONENTS]
        row("", "wrong arm; batches", *(f"{rate:.1%}; {count:.1f}" for rate, count in zip(wrong, batches, strict=True)))
    show("findings.md", "tails", ("algorithm", "figure", *horizons), rows)


if __name__ == "__main__":
    on_the_slides()
    in_the_limit()
    on_fresh_instances()
