"""Least squares within the span of the arms, with no ridge: θ̂ = H⁻¹·Σ x·reward, where H = Σ xx'."""

import numpy as np

from ..common.arrays import Floats, Ints, triangle_of
from ..optimize.conditioning import split_space
from ..problem.arm_set import ArmSet
from ..problem.bandit import Bandit
from ..steps.estimate import Estimate


def least_squares(bandit: Bandit, batch: tuple[Ints, Floats] | None = None) -> Estimate:
    """Fit all pulls so far, or one batch as `pull` returned it. With changing contexts it rates the next round's."""
    if bandit.rounds_so_far is None or batch is not None:
        return least_squares_on(bandit.arm_set, *(batch or (bandit.pulls, bandit.sums)), bandit.noise)
    triangle = bandit.rounds_so_far.triangle
    rows, rewards = triangle[:, :-1], triangle[:, -1]
    spaces = split_space(rows / (np.linalg.norm(rows) or 1.0))
    basis = bandit.problem.contexts.whitening.of_arms
    return _fitted(bandit.problem.arms_in(bandit.t), basis, rows, rewards, spaces, bandit.noise)


def least_squares_on(arms: ArmSet, counts: Ints, sums: Floats, noise: float) -> Estimate:
    # n pulls of an arm say as much as one row √n·x, with the reward sum/√n.
    pulled = counts > 0
    scales = np.sqrt(counts[pulled])
    rows, rewards = scales[:, None] * arms.coordinates[pulled], sums[pulled] / scales
    return _fitted(arms.features, arms.basis, rows, rewards, arms.seen_and_unseen(pulled), noise)


def _fitted(
    arms: Floats, basis: Floats, rows: Floats, rewards: Floats, spaces: tuple[Floats, Floats], noise: float
) -> Estimate:
    """`rows` are in the coordinates that `basis` leads to. `spaces` are the directions that they measure, and not."""
    seen, unseen = spaces
    rank = seen.shape[1]
    theta, root = np.zeros(len(basis)), np.zeros((len(basis), 0))
    if rank:
        # By QR, with the rewards as a last column, so that the condition number is not squared.
        triangle = triangle_of(np.concatenate((rows.dot(seen), rewards[:, None]), axis=1))
        root = basis.dot(seen).dot(np.linalg.inv(triangle[:rank, :rank]))
        theta = root.dot(triangle[:rank, rank])
    return Estimate(arms, theta, root, noise, radius=2 * noise, unseen=basis @ unseen if unseen.size else None)
