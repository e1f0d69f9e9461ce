"""Changes of features that leave both programmes as they are and make them safe to solve."""

import contextlib
import math

import numpy as np

from ..common.arrays import Floats, Ints, squared_norms, triangle_of
from ..common.errors import BanditscopeError

ROUNDING = 1e-14
RANK_THRESHOLD = 1e-11
MOST_DISTORTION = 1e-2
MANY_ROWS, MILD_CONDITION = 200, 1e4


def true_gaps(arms: Floats, theta: Floats) -> Floats:
    """Each arm's gap to the best, exactly 0 where the difference is only rounding."""
    best = arms[arms.dot(theta).argmax()]
    gaps = (best - arms).dot(theta)
    rounding = ROUNDING * (np.abs(arms) + np.abs(best)).dot(np.abs(theta))
    return np.where(gaps > rounding, gaps, 0.0)


def feature_scales(arms: Floats) -> Floats:
    """Factors that bring each feature to size 1. A feature of rounding noise, such as sin(π), gets 0."""
    sizes = np.abs(arms).max(axis=0)
    # Small beside the others is not enough: a growth rate is that small beside a GDP in dollars.
    is_noise = sizes <= ROUNDING * min(sizes.max(), 1.0)
    return 1 / np.where(is_noise, np.inf, sizes)


def unit_rows(rows: Floats) -> Floats:
    lengths = np.sqrt(squared_norms(rows))
    return rows / np.where(lengths > 0, lengths, 1.0)[:, None]


def split_space(rows: Floats) -> tuple[Floats, Floats]:
    """Orthonormal columns for the span of rows of length 1 or less, and for its complement."""
    count, dimension = rows.shape
    _, singular_values, directions = np.linalg.svd(rows, full_matrices=count < dimension)
    rank = np.count_nonzero(singular_values > RANK_THRESHOLD)
    return directions[:rank].T, directions[rank:].T


def whitener(rows: Floats, weights: Floats | None = None) -> Floats:
    """W with W W' = (Σ weight · row row')⁻¹, by QR so that the condition number is not squared."""
    if not rows.shape[1]:
        return np.empty((0, 0))
    scaled = rows if weights is None else np.sqrt(weights)[:, None] * rows
    if len(rows) >= MANY_ROWS and (quick := _quick_whitener(scaled)) is not None:
        return quick
    return np.linalg.inv(triangle_of(scaled))


def _quick_whitener(rows: Floats) -> Floats | None:
    """From the matrix Σ row·row' itself. None unless that is so well conditioned that rounding cannot matter."""
    sizes, directions = np.linalg.eigh(rows.T.dot(rows))
    return directions / np.sqrt(sizes) if sizes.item(0) > sizes.item(-1) / MILD_CONDITION else None


def span_basis(arms: Floats) -> Floats:
    """The d × rank matrix that takes the arms to coordinates in their span, in which Σ xx' = I."""
    scales = feature_scales(arms)
    if (quick := _quick_whitener(arms * scales)) is not None:
        return scales[:, None] * quick
    basis = scales[:, None] * split_space(unit_rows(arms * scales))[0]
    with contextlib.suppress(np.linalg.LinAlgError):
        basis = basis @ whitener(arms @ basis)
        coordinates = arms @ basis
        if np.abs(coordinates.T @ coordinates - np.eye(basis.shape[1])).max(initial=0) <= MOST_DISTORTION:
            return basis
    lengths = np.sqrt(squared_norms(arms))
    raise BanditscopeError(
        f"The arms' lengths run from {lengths[lengths > 0].min():.3g} to {lengths.max():.3g}, so what only the "
        "short ones measure is lost in rounding. Leave out the longest arms, or transform the features."
    )


def beyond_best(best: Floats, others: Floats) -> tuple[Ints, Floats]:
    """Which other arms reach outside the best arms' span, and their coordinates out there."""
    scales = feature_scales(np.concatenate((best, others)))
    others = others * scales
    remainders = others @ split_space(unit_rows(best * scales))[1]
    # Against the length before projection, or rounding noise would be promoted to a dimension.
    lengths = squared_norms(others)
    reaching = np.flatnonzero(squared_norms(remainders) > RANK_THRESHOLD**2 * lengths)
    remainders = remainders[reaching]
    if len(reaching):
        remainders = remainders @ split_space(remainders / np.sqrt(lengths[reaching])[:, None])[0]
    return reaching, remainders


def spanning_rows(rows: Floats) -> Ints:
    """The pivots of a pivoted QR: each is the row furthest from the span of those before it."""
    count, rank = rows.shape
    # Equal distances go to the earlier row, whichever way rounding falls.
    preference = 1 - 1e-9 * np.arange(count) / count
    remainders, pivots = rows.copy(), np.empty(rank, np.int64)
    for step in range(rank):
        distances = squared_norms(remainders)
        pivots[step] = pivot = (distances * preference).argmax()
        if step < rank - 1:
            direction = remainders[pivot] / math.sqrt(distances.item(pivot))
            remainders -= remainders.dot(direction)[:, None] * direction
    return pivots
