"""Confidence radii that several algorithms share. An arm's width is a radius times ‖x‖ under V⁻¹."""

import math

from ...estimation.prior import Prior
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.quantity import Quantity
from ...steps.readings import Scalar
from ..compiled.compiler import kernel


def given_radius(quantity: Quantity, bandit: Bandit, factor: float) -> Scalar:
    """σ times a number that the user chose."""
    return Scalar(quantity, bandit.noise * factor, {"noise": bandit.noise, "factor": factor})


def radius_inputs(bandit: Bandit, prior: Prior) -> dict[str, float]:
    """What the formula of a radius may name."""
    sizes = {"K": bandit.n_arms, "d": prior.dimension, "T": bandit.horizon}
    return {"noise": bandit.noise, "ridge": prior.penalty, "S": prior.norm_bound, **sizes}


@kernel
def oful_radius(noise: float, log_growth: float, log_confidence: float, bias: float) -> float:
    """σ·√(log(det V / λ^d) + 2·log(1/δ)) + √λ·S. Abbasi-Yadkori, Pál and Szepesvári (2011), Theorem 2."""
    return noise * math.sqrt(log_growth + 2 * log_confidence) + bias


def oful_reading(bandit: Bandit, prior: Prior, log_growth: float) -> Scalar:
    """That radius at δ = 1/T, with its inputs for anyone who watches."""
    radius = oful_radius(bandit.noise, log_growth, math.log(bandit.horizon), prior.bias)
    inputs = {**radius_inputs(bandit, prior), "log_growth": log_growth} if bandit.watched else {}
    return Scalar(quantities.OFUL_RADIUS, radius, inputs)


@kernel
def end_of_optimism_f(log_confidence: float, log_t: float, d: int) -> float:
    """f(δ) = 2·(1 + 1/log T)·log(1/δ) + d·log(d·log T). Lattimore and Szepesvári (2017), with their constant at 1."""
    return 2 * (1 + 1 / log_t) * log_confidence + d * math.log(d * log_t)
