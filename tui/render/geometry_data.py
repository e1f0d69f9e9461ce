"""What the picture of θ's plane shows, apart from how it is drawn: in the terminal or to a file."""

from typing import NamedTuple

import numpy as np

from ...engine.common.arrays import Floats
from ...engine.teaching.geometry import Plane, is_clear
from .axes import Axis
from .view import View

MOST_REGIONS = 5
GRID = (14, 9)  # the places that a region's name may take
SMALLEST_ELLIPSE = 0.06  # as a share of the window. A smaller one is zoomed in on.
FURTHEST_EDGE = 1.5  # in lengths of θ. A vast ellipse runs off the picture.


class Map(NamedTuple):
    """Everything in the picture, in the plane's own coordinates."""

    axes: tuple[Axis, Axis]
    axis_names: tuple[str, str]
    boundaries: list[Floats]  # each is a ray's direction from the origin
    regions: list[tuple[str, Floats]]  # an arm's name, and a point well inside the region where it is best
    estimate: Floats | None
    ellipse: Floats | None
    earlier_ellipse: Floats | None  # from before the last batch
    truth: Floats | None
    is_clear: bool
    is_zoomed: bool


def plane_in(view: View) -> Plane:
    frame = view.frame
    if frame.estimate is None or frame.leader is None:
        return Plane.of(frame.arms, 0, min(1, len(frame.arms) - 1))
    return Plane.of(frame.estimate.arms, frame.leader, frame.rival)


def axis_names(view: View, plane: Plane) -> tuple[str, str]:
    if plane.is_whole:
        return "θ₁", "θ₂"
    names = [view.names[arm] for arm in plane.arms]
    return f"{names[-1]}'s mean", f"{names[0]} − {names[-1]}"


def map_of(view: View) -> Map:
    frame, fit, plane = view.frame, view.frame.estimate, plane_in(view)
    truth = view.truth.theta @ plane.axes if view.truth and view.truth.theta is not None else None
    if fit is None or frame.leader is None:
        reach = np.full(2, 1.3 * float(np.abs(truth).max()) or 1.0) if truth is not None else np.ones(2)
        axes = (
            Axis.spanning(np.array([-reach[0], reach[0]]), (0, 0)),
            Axis.spanning(np.array([-reach[1], reach[1]]), (0, 0)),
        )
        rays, regions = _rays(plane, np.array([1.0, 1e-3])), _regions(view, plane, axes, [truth])
        return Map(axes, axis_names(view, plane), rays, regions, None, None, None, truth, False, False)

    estimate, ellipse = fit.theta @ plane.axes, plane.ellipse_of(fit)
    earlier = next((f.estimate for f in reversed(view.past) if f.estimate and f.estimate.root is not fit.root), None)
    earlier_ellipse = plane.ellipse_of(earlier) if earlier and earlier.root.any() else None
    axes, is_zoomed = _window(plane, estimate, ellipse, earlier_ellipse)
    regions = _regions(
        view,
        plane,
        axes,
        [truth, estimate, ellipse[::12], *([] if earlier_ellipse is None else [earlier_ellipse[::12]])],
    )
    return Map(
        axes,
        axis_names(view, plane),
        _rays(plane, estimate),
        regions,
        estimate,
        ellipse,
        earlier_ellipse,
        truth,
        is_clear(fit, frame.leader),
        is_zoomed,
    )


def _rays(plane: Plane, near: Floats) -> list[Floats]:
    return [np.array([np.cos(angle), np.sin(angle)]) for angle in plane.boundaries(near)]


def _window(plane: Plane, estimate: Floats, ellipse: Floats, earlier: Floats | None) -> tuple[tuple[Axis, Axis], bool]:
    """Around the ellipses and the nearest boundary, and whether that boundary had to be left out."""
    size = np.ptp(ellipse, axis=0)
    reach = np.maximum(FURTHEST_EDGE * np.abs(estimate).max(), size if not estimate.any() or not plane.is_whole else 0)
    edges = ellipse if earlier is None else np.concatenate((ellipse, earlier))
    points = [estimate + np.clip(edges - estimate, -reach, reach)]
    if plane.is_whole:
        # The origin, and a little beyond the nearest point of the nearest boundary.
        feet = [ray * max(ray @ estimate, 0) for ray in _rays(plane, estimate)]
        nearest = min(feet, key=lambda foot: float(np.linalg.norm(foot - estimate)), default=estimate)
        points += [np.zeros(2), estimate + 1.5 * (nearest - estimate)]
    else:
        points.append(np.array([estimate[0], -0.5 * estimate[1]]))
    x, y = np.vstack(points).T
    axes = Axis.spanning(x, (0.05, 0.2) if plane.is_whole else (0.6, 0.6)), Axis.spanning(y, (0.05, 0.2))

    shares = size / np.array([axis.high - axis.low for axis in axes])
    has_area = size.min() > 1e-9 * np.abs(estimate).max()
    if has_area and (shares.max() if plane.is_whole else shares[1]) < SMALLEST_ELLIPSE:
        return (Axis.spanning(ellipse[:, 0], (1, 1)), Axis.spanning(ellipse[:, 1], (0.5, 0.5))), True
    return axes, False


def _regions(view: View, plane: Plane, axes: tuple[Axis, Axis], marks: list[Floats | None]) -> list[tuple[str, Floats]]:
    """The largest regions in view, each with its point that is furthest from everything else that is drawn."""
    across, up = np.meshgrid(*((np.arange(count) + 0.5) / count for count in GRID))
    places = np.column_stack((across.ravel(), up.ravel()))
    points = np.column_stack([axis.value_at(share) for axis, share in zip(axes, places.T, strict=True)])
    best = plane.best_at(points)
    drawn = np.vstack([np.empty((0, 2)), *(mark for mark in marks if mark is not None)])
    drawn = np.column_stack([axis.place(values) for axis, values in zip(axes, drawn.T, strict=True)])

    arms, areas = np.unique(best, return_counts=True)
    regions = []
    for arm in arms[np.argsort(-areas, kind="stable")[:MOST_REGIONS]]:
        inside, others = places[best == arm], np.concatenate((places[best != arm], drawn))
        offsets = inside[:, None] - others
        room = np.hypot(offsets[..., 0], offsets[..., 1]).min(axis=1, initial=1.0)
        room = np.minimum(room, 1.5 * np.minimum(inside, 1 - inside).min(axis=1))
        regions.append((view.names[arm], points[best == arm][room.argmax()]))
    return regions


def ray_in_view(direction: Floats, axes: tuple[Axis, Axis], count: int) -> tuple[Floats, Floats]:
    """Points on a ray from the origin, evenly spaced over the stretch that is in view."""
    ends = np.sort([np.array(axis[:2]) / (part or 1e-100) for axis, part in zip(axes, direction, strict=True)])
    first, last = max(ends[:, 0].max(), 0.0), ends[:, 1].min()
    distances = np.linspace(first, last, count if last > first else 0)
    return distances * direction[0], distances * direction[1]
