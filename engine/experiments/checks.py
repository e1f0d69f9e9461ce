"""Trials of the leader's rivals, whatever the algorithm asks for.

An algorithm believes its model, and stops exploring when the model is sure. A real experiment has three more reasons
to try a rival: only its own results can rule it out, it may be close, and the model may be wrong about it.
The constants were chosen by simulation; `benchmarks/experiments.py` measures them on other seeds.
"""

import math

import numpy as np

from ..common.arrays import Floats
from .verdict import Verdict

MOST_SHARE = 2 / 3  # of a batch, for all checks together
ROUTINE_COST = 10  # the regret that routine checks may be expected to cost, in standard deviations of one trial
FEW_TRIALS = 30  # so many routine checks are made whatever they cost, or a small experiment would seldom be sure
SHARE_OF_A_TIE, LAST_SHARE_OF_A_TIE = 0.15, 0.05  # of a batch. The last one can only mend the final choice.
EXCEPTIONS = 0.3  # how many arms a model is expected to be wrong about
EXCEPTION_VARIANCE = 10  # of such an arm's z, which for the others is 1
SHARE_OF_AN_EXCEPTION = 0.3  # of a batch, for an arm that is surely one, and surely better than the leader


def checks_of_rivals(verdict: Verdict, batch_size: int, is_last: bool) -> Floats:
    own, trusted, leader = verdict.fit.own, verdict.trusted, verdict.leader
    is_tried = ~np.isnan(own.means)
    doubts = verdict.doubts(trusted, leader)
    own_doubts = np.where(is_tried & is_tried[leader], verdict.doubts(own, leader), doubts)

    # A tie has the doubt 1/2.
    if_close = (LAST_SHARE_OF_A_TIE if is_last else SHARE_OF_A_TIE) * (2 * doubts) ** 1.5
    if_an_exception = SHARE_OF_AN_EXCEPTION * _chances_of_exception(verdict) * own_doubts
    checks = np.maximum(_routine(verdict, own_doubts, batch_size), batch_size * (if_close + if_an_exception))

    # With more arms than trials, only the most promising get any.
    checks[np.argsort(-checks, kind="stable")[max(batch_size // 2, 1) :]] = 0.0
    return checks * min(MOST_SHARE * batch_size / checks.sum(), 1.0) if checks.any() else checks


def _routine(verdict: Verdict, doubts: Floats, batch_size: int) -> Floats:
    """In proportion to the root of each rival's doubt. In a large experiment they are few, in a small one the most."""
    shares = np.sqrt(np.where(doubts > (1 - verdict.sure_from) / len(doubts), doubts, 0.0))
    if not shares.any():
        return shares
    shares /= shares.sum()

    size = batch_size / (1 + math.hypot(*shares))  # which leaves room for the control
    if verdict.fit.freedom:
        noise, trusted, leader = verdict.fit.noise, verdict.trusted, verdict.leader
        # A gap within its error may be of any such size.
        prices = np.maximum(verdict.gaps(trusted, leader), np.minimum(trusted.gap_errors(leader), noise))
        affordable = ROUTINE_COST * noise / max(float(shares @ prices), 1e-9 * noise)
        size = min(size, max(affordable, FEW_TRIALS))
    return size * shares


def _chances_of_exception(verdict: Verdict) -> Floats:
    """By Bayes' rule, from z: by how many standard errors an arm does better than the model says."""
    own, model = verdict.fit.own, verdict.fit.model
    if model is None or not verdict.uses_model or not verdict.fit.freedom:
        return np.zeros(len(own.means))
    # The model's estimate contains the arm's own results, so the variances subtract.
    with np.errstate(invalid="ignore", divide="ignore"):
        variances = own.errors**2 - model.errors**2
        z = np.where(variances > 1e-6 * own.errors**2, verdict.sign * (own.means - model.means) / variances**0.5, 0.0)
    z = np.nan_to_num(z).clip(0, 20)
    likelihood_ratios = np.exp(z**2 / 2 * (1 - 1 / EXCEPTION_VARIANCE)) / math.sqrt(EXCEPTION_VARIANCE)
    odds = EXCEPTIONS / len(z) * likelihood_ratios
    return odds / (1 + odds)
