"""The engine through Python: runs, solvers, and LinUCB against its peers."""

import contextlib
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np
import peers
from report import Row, cpu_seconds

from banditscope.engine import BanditscopeError, Instance, Scenario, load_scenario, run, solve_allocation, solve_design
from banditscope.engine.algorithms import ALGORITHMS
from banditscope.engine.inputs.scenario import bundled_names
from banditscope.engine.optimize.conditioning import beyond_best, whitener
from banditscope.engine.studies.outcomes import play_seeds

# One run of the E⁴ authors' code in baseline rounds, and how many times faster we aim to be.
AUTHORS = {
    "e4": (12_900, 100),
    "phased-elimination": (44_300, 500),
    "rs-oful": (93_800, 200),
    "endoa": (273_000, 100),
    "ids": (5_690_000, 500),
}
AUTHORS_AT_K50 = (500_000, 400)
fresh = np.random.default_rng()  # unseeded, so that nothing can be tuned to these inputs


def unit_vectors(*shape: int) -> Any:
    vectors = fresh.normal(size=shape)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def baseline_round() -> float:
    """CPU seconds for one round of LinUCB in a plain NumPy loop, at d = 5 and K = 9."""
    contexts = np.broadcast_to(unit_vectors(9, 5), (10_000, 9, 5))
    return statistics.median(peers.play(peers.plain, contexts, unit_vectors(5))[1] for _ in range(5))


def a_run(scenario: Scenario, algorithm: str, runs: int) -> float:
    """Mean CPU seconds, as `compare` counts them, from an instance with nothing worked out yet."""
    return float(play_seeds(scenario.changed(algorithms=[algorithm]), 0, range(runs)).seconds.mean())


def against_the_authors(baseline: float) -> Iterator[Row]:
    cases = [(name, "optimism-d5-eps0.01", *figures) for name, figures in AUTHORS.items()]
    for name, scenario, rounds, target in [*cases, ("e4", "random-k50-d20", *AUTHORS_AT_K50)]:
        seconds = statistics.median(a_run(load_scenario(scenario), name, 30) for _ in range(3))
        yield Row(
            f"`{name}` on `{scenario}`", rounds * baseline / seconds, "x", target, True, f"{seconds * 1e3:.2f} ms a run"
        )
    yield Row("`ap-ucb` on `chu`", a_run(load_scenario("chu"), "ap-ucb", 200) * 1e3, "ms", 3)
    yield Row(
        "`linucb`, 1e7 rounds at d = 5",
        a_run(load_scenario("optimism-d5-eps0.01").changed(horizon=1e7), "linucb", 1),
        "s",
        5,
    )


def linucb_and_peers() -> Iterator[Row]:
    for d, count, rounds, target in ((11, 2, 500_000, 0.25), (20, 50, 30_000, 4)):
        contexts, theta, size = unit_vectors(rounds, count, d), unit_vectors(d), f"d = {d}, K = {count}"
        scenario = Scenario.of(Instance(contexts, theta), rounds)
        ours = statistics.median(a_run(scenario, "linucb", 1) for _ in range(5)) / rounds
        yield Row(f"a round at {size}", ours * 1e6, "µs", target)
        theirs = {peer.__name__: peers.play(peer, contexts[:1500], theta)[1] for peer in peers.PEERS}
        note = ", ".join(f"{name} {seconds * 1e6:.0f} µs" for name, seconds in theirs.items())
        yield Row(f"against the fastest peer at {size}", min(theirs.values()) / ours, "x", 30, True, note)

    pairs = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        contexts, theta = rng.normal(size=(500, 4, 5)) / 2, rng.normal(size=5) / 2
        ours = run(Instance(contexts, theta), "linucb", seed=seed, lambda_=1).regret[-1]
        pairs.append((ours, peers.play(peers.banditlab, contexts, theta, seed)[0]))
    differences, (ours, theirs) = np.diff(pairs), np.mean(pairs, axis=0)
    errors = abs(differences.mean()) / (differences.std(ddof=1) / 10)
    yield Row(
        "mean regret against banditlab's, 100 instances", errors, "s.e. apart", 3, note=f"{ours:.1f} and {theirs:.1f}"
    )


def _cone_programme(instance: Instance) -> None:
    """The allocation as a second-order cone programme, which is cvxpy's quickest form at this size."""
    import cvxpy as cp

    arms, gaps = instance.arm_set.features, instance.gaps
    projected, gaps = beyond_best(arms[gaps == 0], arms[gaps > 0])[1], gaps[gaps > 0]
    projected = projected @ whitener(projected / np.sqrt(gaps)[:, None])
    sources, targets, count = projected / np.sqrt(gaps)[:, None], projected * (np.sqrt(2) / gaps)[:, None], len(gaps)
    spending, parts, costs = cp.Variable(count), cp.Variable((count, count)), cp.Variable((count, count))
    flat, repeated = cp.vec(costs, order="F"), cp.hstack([spending] * count)
    cones = cp.SOC(flat + repeated, cp.vstack([2 * cp.vec(parts, order="F"), flat - repeated]))
    rules = [sources.T @ parts == targets.T / np.abs(targets).max(), cp.sum(costs, axis=0) <= 1, cones]
    cp.Problem(cp.Minimize(cp.sum(spending)), rules).solve(cp.CLARABEL)


def solvers() -> Iterator[Row]:
    arms, theta = unit_vectors(50, 20), unit_vectors(20)
    fast = cpu_seconds(lambda: solve_allocation(arms, theta), 21)
    stated = cpu_seconds(lambda: solve_allocation(arms, theta, solver="cvxpy"), 3)
    cone = cpu_seconds(lambda: _cone_programme(Instance(arms, theta)), 3)
    note = f"{fast * 1e3:.1f} ms; `--solver cvxpy` {stated * 1e3:.0f} ms; an uncertified cone form {cone * 1e3:.0f} ms"
    yield Row("allocation at K = 50, d = 20, against cvxpy's best form", min(stated, cone) / fast, "x", 50, True, note)
    for count, d, target in ((100, 5, None), (1000, 5, None), (100, 50, None), (1000, 50, 0.5), (10_000, 100, None)):

        def both(count: int = count, d: int = d) -> object:
            arms = unit_vectors(count, d)
            return solve_design(arms), solve_allocation(arms, unit_vectors(d))

        yield Row(
            f"both programmes at K = {count:,}, d = {d}", cpu_seconds(both, 1 if count > 1000 else 5), "s", target
        )


def fresh_instances() -> Iterator[Row]:
    def once(name: str, count: int, d: int) -> float:
        return a_run(Scenario.of(Instance(unit_vectors(count, d), unit_vectors(d)), 20_000), name, 1) * 1e3

    for name in ALGORITHMS:
        once(name, 9, 5)  # whatever must be compiled is so now
        small = statistics.median(once(name, 9, 5) for _ in range(41 if name == "e4" else 5))
        times = [small, once(name, 90, 5), once(name, 90, 50)]
        watched = cpu_seconds(
            lambda name=name: run(Instance(unit_vectors(9, 5), unit_vectors(5)), name, horizon=20_000), 1
        )
        note = f"with frames {watched * 1e3:,.0f} ms; K = 90: {times[1]:,.0f} ms; and d = 50: {times[2]:,.0f} ms"
        yield Row(f"`{name}`", times[0], "ms", note=note)


def every_pair() -> Iterator[Row]:
    """For each algorithm its dearest bundled scenario, as a multiple of a million rounds of `linucb`."""
    unit = statistics.median(
        a_run(load_scenario("optimism-d5-eps0.01").changed(horizon=1e6), "linucb", 1) for _ in range(7)
    )
    yield Row("1e6 rounds of `linucb` at d = 5", unit, "s")
    for name in ALGORITHMS:
        seconds = {}
        for origin in bundled_names():
            with contextlib.suppress(BanditscopeError):  # it does not suit
                a_run(load_scenario(origin), name, 1)  # whatever must be compiled is so now
                seconds[origin] = a_run(load_scenario(origin), name, 2)
        worst, *others = sorted(seconds, key=seconds.get, reverse=True)
        over = [f"`{origin}` {seconds[origin] / unit:.1f}" for origin in others if seconds[origin] > 3 * unit]
        note = f"{seconds[worst] * 1e3:,.0f} ms; the worst of {len(seconds)}" + (
            f"; also {', '.join(over)}" if over else ""
        )
        yield Row(f"`{name}` on `{worst}`", seconds[worst] / unit, "x", 3, note=note)
