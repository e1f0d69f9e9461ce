"""LinUCB from three PyPI libraries and from a plain NumPy loop, each set up as one model shared by all arms."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

Agent = tuple[Callable[[Any], int], Callable[[Any, int, float], object]]  # choose(arms), learn(arms, arm, reward)


def plain(count: int, d: int) -> Agent:
    inverse, moment = np.eye(d), np.zeros(d)

    def choose(arms: Any) -> int:
        return int(np.argmax(arms @ (inverse @ moment) + np.sqrt(((arms @ inverse) * arms).sum(axis=1))))

    def learn(arms: Any, arm: int, reward: float) -> None:
        direction = inverse @ arms[arm]
        inverse[:] -= np.outer(direction, direction) / (1 + arms[arm] @ direction)
        moment[:] += reward * arms[arm]

    return choose, learn


def banditlab(count: int, d: int) -> Agent:
    from mab_framework import LinUCBAlgorithm, OnlineRidgeRegression

    agent = LinUCBAlgorithm(count, [OnlineRidgeRegression(d)] * count, alpha=1.0)
    return agent.select_arm, lambda arms, arm, reward: agent.update(
        [{"action": arm, "reward": reward, "context": arms}]
    )


def contextualbandits(count: int, d: int) -> Agent:
    from contextualbandits.linreg import LinearRegression

    model = LinearRegression(lambda_=1.0, fit_intercept=False, use_float=False).fit(np.zeros((1, d)), np.zeros(1))
    return (
        lambda arms: int(np.argmax(model.predict_ucb(arms.copy(), alpha=1.0))),
        lambda arms, arm, reward: model.partial_fit(arms[[arm]], np.array([reward])),
    )


def mabwiser(count: int, d: int) -> Agent:
    from mabwiser.mab import MAB, LearningPolicy

    agent = MAB([0], LearningPolicy.LinUCB(alpha=1.0, l2_lambda=1.0))
    agent.fit([0], [0.0], np.zeros((1, d)))
    return (
        lambda arms: int(np.argmax([scores[0] for scores in agent.predict_expectations(arms)])),
        lambda arms, arm, reward: agent.partial_fit([0], [reward], arms[[arm]]),
    )


PEERS = (banditlab, contextualbandits, mabwiser)


def play(make: Callable[[int, int], Agent], contexts: Any, theta: Any, seed: int = 0) -> tuple[float, float]:
    """Regret, and CPU seconds a round."""
    choose, learn = make(*contexts.shape[1:])
    means = contexts @ theta
    rewards, chosen = means + np.random.default_rng(seed).normal(size=(len(means), 1)), []
    started = time.process_time()
    for arms, paid in zip(contexts, rewards, strict=True):
        chosen.append(arm := choose(arms))
        learn(arms, arm, paid[arm])
    seconds = time.process_time() - started
    return float((means.max(axis=1) - means[np.arange(len(means)), chosen]).sum()), seconds / len(means)
