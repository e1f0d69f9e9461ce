"""OFUL's confidence radius, for Python and for the compiled loop alike."""

import math

from .. import glossary
from ..bandit import Bandit
from ..steps import Scalar
from .compiler import kernel


@kernel
def oful_radius(noise: float, log_growth: float, log_confidence: float, prior_term: float) -> float:
    """`log_confidence` is log(1/δ), and `prior_term` is √λ·S."""
    return noise * math.sqrt(log_growth + 2 * log_confidence) + prior_term


def oful_reading(bandit: Bandit, penalty: float, log_growth: float) -> Scalar:
    prior_term = math.sqrt(penalty) * bandit.norm_bound
    radius = oful_radius(bandit.noise, log_growth, math.log(bandit.horizon), prior_term)
    inputs = {"noise": bandit.noise, "T": bandit.horizon, "ridge": penalty, "S": bandit.norm_bound}
    return Scalar(glossary.OFUL_RADIUS, radius, {**inputs, "log_growth": log_growth})
