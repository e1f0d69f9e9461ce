"""Potter's update: how the root of V⁻¹ changes when V gains n·xx'.

With V⁻¹ = R·R' and z = R'x, the determinant of V grows by the factor g = 1 + n·‖z‖², and the new root is

    R − n/(g + √g) · (R·z)·z'

Updating the root and not V⁻¹ itself keeps every variance positive, however many pulls there are.
"""

import math

from ..common.arrays import Floats


def shrinkage(count: float, growth: float) -> float:
    """n/(g + √g)."""
    return count / (growth + math.sqrt(growth))


def updated_root(root: Floats, z: Floats, count: float) -> tuple[Floats, Floats, float]:
    """The new root, R·z and g. On arrays this small, `dot` takes half the time of `@` or of broadcasting."""
    growth = 1 + count * float(z.dot(z))
    direction = root.dot(z)
    column, row = direction[:, None], z[None] * shrinkage(count, growth)
    return root - column.dot(row), direction, growth
