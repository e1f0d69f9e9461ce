"""`make findings`: E⁴'s theorem, and why independence matters. ARGS=--write renews the manual."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from manual import show

from banditscope.engine import load_scenario
from banditscope.engine.common.formatting import number, percent
from banditscope.engine.studies.independence import errors_of
from banditscope.engine.studies.summary import Summary
from banditscope.engine.studies.sweep import sweep_points
from banditscope.engine.studies.workers import Workers

LOG_HORIZONS = ("35", "1e3", "1e4", "1e5", "1e6", "1e7", "1e8", "1e9")


def the_theorem() -> None:
    def studies(algorithm: str) -> list[Summary]:
        scenario = load_scenario("optimism-d2-eps0.2").changed(horizon=1e15, algorithms=[algorithm])
        points = sweep_points(scenario, {"log_horizon": list(map(float, LOG_HORIZONS))}, 400, Workers())
        return [point.summaries[0] for point in points]

    ours, unshrunk = studies("e4:preset=listing"), studies("e4:preset=listing,shrink=false")
    ratios = ["" if one.rates["cut_short"] else number(one.regret.mean / one.log_horizon) for one in ours]
    rows = [
        ("the stop fires", *(percent(one.rates["stop"]) for one in ours)),
        ("with `shrink=false`", *(percent(one.rates["stop"]) for one in unshrunk)),
        ("regret / log T", *ratios),
    ]
    show("findings.md", "theorem", ("log T", *LOG_HORIZONS), rows)


def independence() -> None:
    eager, textbook = "rs-oful:radius=1,growth=5,lambda=1", "rs-oful:radius=oful"
    cases = {
        "2 tied arms, radius 1, T = 200": (load_scenario("needle", {"d": 2, "gap": 0}), eager, 200),
        "20 tied arms, radius 1, T = 2,000": (load_scenario("needle", {"d": 20, "gap": 0}), eager, 2000),
        "End of Optimism, textbook radius, T = 2,000": (load_scenario("optimism-d2-eps0.2"), textbook, 2000),
    }
    rows = []
    for name, (scenario, algorithm, horizon) in cases.items():
        errors = errors_of(scenario.changed(horizon=horizon, algorithms=[algorithm]), 150)
        rows.append((name, *(f"{z.mean():.2f}, {percent(np.mean(np.abs(z) > 2))}" for z in errors)))
    headers = ("instance", "independent: mean, beyond ±2", "adaptive: mean, beyond ±2")
    show("findings.md", "independence", headers, rows)


if __name__ == "__main__":
    the_theorem()
    independence()
