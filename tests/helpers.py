import contextlib
import math
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from banditscope.engine import Bandit, Instance, load_scenario
from banditscope.engine.algorithms import algorithm_class
from banditscope.engine.inputs.algorithm_choice import Choice
from banditscope.engine.problem.round_feed import RoundFeed
from banditscope.engine.problem.simulator import Simulator
from banditscope.engine.runs.play import Simulation

OPTIMISM = [f"optimism-d{d}-eps{eps}" for d in (2, 3, 5) for eps in (0.01, 0.2)]
CASES = Path(__file__).parent / "cases"
COMMAND = [sys.executable, "-m", "banditscope"]
DEMO = "optimism-d2-eps0.2"
ARMS = np.array([[1, 0], [0, 1], [0.8, 0.4]])


def play(algorithm, instance, horizon, seed=0):
    return Simulation(*Choice.parse(algorithm).build(), instance, horizon, seed)


def outcomes(algorithm, instance, horizon, runs):
    """Regret and batches, a row a seed."""
    ledgers = [play(algorithm, instance, horizon, seed).finish() for seed in range(runs)]
    return np.array([(ledger.regret, ledger.batches) for ledger in ledgers])


def random_instance(seed, arms=5, features=3, noise=1.0, rounds=None):
    rng = np.random.default_rng(seed)
    shape = (arms, features) if rounds is None else (rounds, arms, features)
    return Instance(rng.normal(size=shape) / 2, rng.normal(size=features), noise)


def spy_on_rounds(monkeypatch):
    """Collects (arm, reward, luck, normals) for each round that a compiled loop plays."""
    rounds, record = [], RoundFeed._record

    def spying(self, block, played):
        chosen = block.chosen[played]
        means = np.broadcast_to(block.arms, (len(block.draws), *block.arms.shape[1:]))[played] @ block.theta
        rewards = means[np.arange(len(chosen)), chosen] + block.draws[played]
        rounds.extend(zip(chosen, rewards, block.luck[played], block.normals[played], strict=True))
        record(self, block, played)

    monkeypatch.setattr(RoundFeed, "_record", spying)
    return rounds


def suits(algorithm, instance):
    return not algorithm_class(algorithm.partition(":")[0]).about.needs_beyond(instance)


def takes_any_contexts(algorithm):
    about = algorithm_class(algorithm).about
    return about.takes_contexts and not about.needs_known_sets


def simulated(instance, horizon, seed=0):
    """A bandit, and the ledger of the simulator behind it."""
    simulator = Simulator(instance, horizon, seed, "test")
    return Bandit(instance.problem(horizon), simulator, seed, "test"), simulator.ledger


def spy_on(monkeypatch, method):
    """Collects (arguments, result) for each call of a method of the bandit."""
    calls, original = [], getattr(Bandit, method)

    def spying(self, *arguments):
        calls.append((arguments, original(self, *arguments)))
        return calls[-1][1]

    monkeypatch.setattr(Bandit, method, spying)
    return calls


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def view(self):
        return self.app.first.view

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def is_settled(self):
        return getattr(self.app.first.session, "settled", True)

    @property
    def prose(self):
        return " ".join(self.text.split())

    async def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self.text
            await self.pilot.pause(0.02)
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.until(lambda: self.is_settled)
        await self.pilot.pause()

    async def type(self, text):
        await self.pilot.press(*text)


@contextlib.asynccontextmanager
async def driving(scenario=DEMO, size=(120, 36), settle=True, **options):
    from banditscope.tui.app.app import BanditscopeApp

    app = BanditscopeApp(load_scenario(scenario) if isinstance(scenario, str) else scenario, **options)
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: not settle or driver.is_settled)
        yield driver


SEEDS = pytest.mark.parametrize("seed", range(3))


class Plain:
    """Ridge regression with textbook inverses, from V = λM. M itself is tested with the whitening."""

    def __init__(self, instance, penalty=None):
        root = instance.contexts.whitening.of_theta if penalty is None else np.eye(instance.dimension)
        metric = root @ root.T
        self.bound = math.sqrt(instance.theta @ metric @ instance.theta)
        self.penalty = min(1, (instance.noise / self.bound) ** 2) if penalty is None else penalty
        outside = np.eye(len(root)) - root @ np.linalg.pinv(root)  # no arm reaches there; it makes V invertible
        self.start = self.gram = self.penalty * metric + outside
        self.moment = np.zeros(instance.dimension)
        self.prior_term = math.sqrt(self.penalty) * self.bound

    def learn(self, x, reward):
        self.gram, self.moment = self.gram + np.outer(x, x), self.moment + reward * x

    @property
    def theta(self):
        return np.linalg.solve(self.gram, self.moment)

    @property
    def log_growth(self):
        return np.linalg.slogdet(self.gram)[1] - np.linalg.slogdet(self.start)[1]

    def norms(self, arms):
        return np.sqrt(np.einsum("ij,jk,ik->i", arms, np.linalg.inv(self.gram), arms))


def has_curve(text):
    return any("\u2801" <= character <= "\u28ff" for character in text)
