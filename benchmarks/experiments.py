"""Simulated experiments through Python: `python benchmarks/experiments.py [SEEDS [FIRST]] [--write]`."""

import itertools
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from manual import ARGUMENTS, show

from banditscope.engine import Experiment
from banditscope.engine.common.arrays import Floats

PAGES = ("0000", "0100", "0011", "0110", "1001", "1101", "1010", "1111", "2000", "2101", "2011", "2110")
PRICES = (9.99, 12.99, 14.99)
SHOP = [
    {"name": name, "price": PRICES[int(code[0])], "red": int(code[1]), "video": int(code[2]), "freeship": int(code[3])}
    for name, code in zip("ABCDEFGHIJKL", PAGES, strict=True)
]
CHANCES = np.array([[1, *list(page.values())[1:]] for page in SHOP]) @ (0.12, -0.006, 0.004, 0.012, 0.02)
CUBE = np.array(list(itertools.product((-1, 1), repeat=3)))
HELICOPTERS = [{"name": f"H{arm + 1}", "wing": w, "body": b, "clip": c} for arm, (w, b, c) in enumerate(CUBE.tolist())]


class World(NamedTuple):
    """Arms with their true means. With no `noise`, outcomes are 0 or 1."""

    arms: list[dict[str, Any]]
    means: Floats
    budget: int
    noise: float | Floats | None = None
    drift: float = 0.0  # of batch 2


WORLDS = {
    "shop, linear": World(SHOP, CHANCES, 20_000),
    "shop, batch 2 is 0.025 lower": World(SHOP, CHANCES, 20_000, drift=-0.025),
    "shop, J is 0.07 better than the model says": World(SHOP, CHANCES + 0.07 * (np.arange(12) == 9), 20_000),
    "shop, all equal": World(SHOP, np.full(12, 0.07), 20_000),
    "two equal pages": World(SHOP[:2], np.full(2, 0.07), 20_000),
    "helicopters": World(HELICOPTERS, 2 + CUBE @ (0.2, -0.08, -0.12), 90, 0.15, drift=0.2),
    "helicopters, all equal": World(HELICOPTERS, np.full(8, 2.0), 90, 0.15, drift=0.2),
    "helicopters, all equal, one erratic": World(HELICOPTERS, np.full(8, 2.0), 90, np.array([0.6] + [0.15] * 7)),
}


def simulate(world: World, seed: int, algorithm: str = "pay-as-you-go") -> tuple[float, bool, bool, bool]:
    """The regret, and whether the choice was wrong, sure, and at any time both. Among equals, any sure one is wrong."""
    rng, names = np.random.default_rng(seed), [arm["name"] for arm in world.arms]
    gaps = dict(zip(names, world.means.max() - world.means, strict=True))
    regret, was_wrong_and_sure = 0.0, False
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "simulated.toml")
        experiment = Experiment.new(path, world.arms, budget=world.budget, seed=seed, algorithm=algorithm)
        status = experiment.status()
        while status.next:
            results: dict[str, Any] = {}
            for name, trials in status.next.items():
                arm = names.index(name)
                mean = world.means[arm] + world.drift * (status.batches == 1)
                if world.noise is None:
                    results[name] = {"trials": trials, "successes": rng.binomial(trials, mean)}
                else:
                    results[name] = rng.normal(mean, np.broadcast_to(world.noise, len(names))[arm], trials)
                regret += trials * gaps[name]
            status = experiment.record(results)
            was_wrong_and_sure |= status.sure and (gaps[status.leader] > 0 or not any(gaps.values()))
    assert status.used == world.budget
    return regret, gaps[status.leader] > 0, status.sure, was_wrong_and_sure


def main(seeds: int = 400, first: int = 0) -> None:
    rows = []
    for title, world in WORLDS.items():
        runs = np.array(Parallel(-1)(delayed(simulate)(world, first + seed) for seed in range(seeds)), float)
        regret, wrong, sure, both = runs.mean(axis=0)
        error, even = runs[:, 0].std(ddof=1) / seeds**0.5, world.budget * np.mean(world.means.max() - world.means)
        rows.append((title, f"{regret:.3g} ± {error:.2g}", f"{even:.4g}", *(f"{x:.1%}" for x in (wrong, sure, both))))
    headers = ("world", "regret", "of an even split", "wrong choice", "sure at the end", "ever wrong and sure")
    show("experiments.md", "worlds", headers, rows)


if __name__ == "__main__":
    main(*map(int, ARGUMENTS))
