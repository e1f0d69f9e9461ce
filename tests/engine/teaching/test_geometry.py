import numpy as np
import pytest
from helpers import random_instance

from banditscope.engine import Instance, run
from banditscope.engine.teaching.geometry import Plane, is_clear


@pytest.mark.parametrize("seed", range(12))
def test_the_ellipse_leaves_the_boundary_just_when_z_clears_its_threshold(seed):
    result = run(random_instance(seed, 4, 2 + seed % 2), "e4", horizon=2000, seed=seed)
    frame = result.frames[result.find("test")]
    plane = Plane.of(frame.arms, frame.leader, frame.rival)
    best_on_the_edge = set(plane.best_at(plane.ellipse_of(frame.estimate)).tolist())
    assert (best_on_the_edge == {frame.leader}) == is_clear(frame.estimate, frame.leader) == frame.readings["Z"].holds


def test_boundaries_are_where_the_best_arm_changes():
    frame = run(Instance([[1, 0], [0, 1], [0.99, 0.02], [0.2, 0.2]], [1, 0]), "e4", horizon=1000).frames[-1]
    plane = Plane.of(frame.arms, frame.leader, frame.rival)
    angles = np.sort(np.mod(plane.boundaries(frame.estimate.theta), 2 * np.pi))
    turn = np.linspace(0, 2 * np.pi, 100_000)
    winners = (np.stack((np.cos(turn), np.sin(turn)), axis=1) @ frame.arms.T).argmax(axis=1)
    assert angles == pytest.approx(turn[1:][np.diff(winners) != 0], abs=1e-4)


def test_raw_units_are_drawn_as_a_mean_and_a_gap_with_their_true_errors():
    instance = Instance([[1, year] for year in (2019, 2020, 2023)], [-3000, 1.5])
    frame = run(instance, "e4", horizon=1000).frames[3]
    fit, plane = frame.estimate, Plane.of(frame.arms, frame.leader, frame.rival)
    ellipse = plane.ellipse_of(fit)
    assert fit.theta @ plane.axes == pytest.approx([fit.means[frame.leader], -fit.gaps(frame.leader)[frame.rival]])
    variances = np.array([fit.variances[frame.leader], fit.gap_variances(frame.leader)[frame.rival]])
    assert np.ptp(ellipse, axis=0) / 2 == pytest.approx(fit.radius * np.sqrt(variances), rel=1e-3)
