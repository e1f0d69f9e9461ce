"""A primal-dual interior-point method for the allocation programme in standard form.

The constraints are taken as h_j = 1/g_j ≥ 1. Each h_j is concave and homogeneous of degree one, and
linear for independent arms, so the problem is nearly a linear programme and needs about eight steps.
"""

import numpy as np

from ..common.arrays import Floats, lowest, squared_norms
from .conditioning import whitener
from .standard_form import whitened_bounds

MOST_ITERATIONS = 40


def interior_point(sources: Floats, targets: Floats, tolerance: float) -> tuple[Floats, Floats] | None:
    n = len(sources)
    rows = np.concatenate((sources, targets))
    rows = rows @ whitener(sources)
    # Scaled so that p = 1 is feasible with room to spare; the caller rescales whatever p it gets.
    rows[n:] /= np.sqrt(1.5 * squared_norms(rows[n:]).max())
    # primal = (spending p, slacks σ = h − 1) and dual = (ν, μ), so that one call serves both halves.
    primal = np.concatenate((np.ones(n), 1 / squared_norms(rows[n:]) - 1))
    dual = 1 / primal
    spending, slacks, mu = primal[:n], primal[n:], dual[n:]

    for _ in range(MOST_ITERATIONS):
        sources = rows[:n]
        rows = rows.dot(np.linalg.inv(np.linalg.cholesky((sources.T * spending).dot(sources))).T)
        sources, targets = rows[:n], rows[n:]
        loads = squared_norms(targets)
        margins = 1 / loads - 1
        np.copyto(slacks, margins, where=margins > 0.1 * slacks)
        multipliers = mu / loads**2
        complementarity = primal.dot(dual)
        if complementarity < 3 * tolerance * spending.sum():
            # A constraint with a vast slack has a vast h², which would swamp the lower bound.
            witnesses = np.minimum(multipliers, 100 * mu)
            if whitened_bounds(sources, targets, spending, witnesses).within(tolerance):
                return spending, witnesses

        cross = targets.dot(sources.T)
        jacobian = (cross / loads[:, None]) ** 2
        ratios = dual / primal
        system = sources.dot(sources.T) * (cross.T * (2 * multipliers)).dot(cross)
        system += (jacobian.T * (ratios[n:] - 2 * mu * loads)).dot(jacobian)
        system.reshape(-1)[:: n + 1] += ratios[:n]
        residual = margins - slacks
        base = -1 - (ratios[n:] * residual).dot(jacobian)

        # Predictor: how far could complementarity fall?
        move = _with_slacks(np.linalg.solve(system, base), jacobian, residual)
        dual_move = -dual - ratios * move
        primal_step, dual_step = _longest_step(primal, move), _longest_step(dual, dual_move)
        reachable = (primal + primal_step * move).dot(dual + dual_step * dual_move)
        centre = complementarity / len(primal) * max((reachable / complementarity) ** 2, 0.01)

        # Corrector. Without the damping by the shorter step, about one problem in a thousand stalls.
        aim = (centre - min(primal_step, dual_step) * move * dual_move) / primal
        move = _with_slacks(np.linalg.solve(system, base + aim[:n] + aim[n:].dot(jacobian)), jacobian, residual)
        dual_move = aim - dual - ratios * move
        primal += _longest_step(primal, move, 0.99) * move
        dual += _longest_step(dual, dual_move, 0.99) * dual_move
    return None


def _with_slacks(spending_move: Floats, jacobian: Floats, residual: Floats) -> Floats:
    return np.concatenate((spending_move, jacobian.dot(spending_move) + residual))


def _longest_step(point: Floats, move: Floats, share: float = 1.0) -> float:
    """`share` of the way to the boundary, and at most 1."""
    return share / max(-lowest(move / point), share)
