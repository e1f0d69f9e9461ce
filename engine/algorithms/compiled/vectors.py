"""Arithmetic on vectors as plain loops, since a kernel may not allocate."""

from ...common.arrays import Floats
from ...common.rounding import EQUAL
from .compiler import kernel

EQUAL_VARIANCES = 1e-8


@kernel
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@kernel
def add_to(target: Floats, amount: float, vector: Floats) -> None:
    for i in range(len(target)):
        target[i] += amount * vector[i]


@kernel
def combine_rows(target: Floats, amounts: Floats, rows: Floats) -> None:
    """target = Σ amount·row. Four rows at a time, so that the target is read and written less often."""
    fill(target, 0.0)
    for first in range(0, len(rows) - 3, 4):
        a, b, c, e = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        of_a, of_b, of_c, of_e = amounts[first], amounts[first + 1], amounts[first + 2], amounts[first + 3]
        for i in range(len(target)):
            target[i] += of_a * a[i] + of_b * b[i] + of_c * c[i] + of_e * e[i]
    for row in range(len(rows) - len(rows) % 4, len(rows)):  # the rows left over
        add_to(target, amounts[row], rows[row])


@kernel
def fill(target: Floats, value: float) -> None:
    for i in range(len(target)):
        target[i] = value


@kernel
def best_of(scores: Floats, luck: float) -> int:
    """The arm with the highest score. `luck`, uniform on [0, 1), picks among tied ones."""
    return best_within(EQUAL, scores, luck)


@kernel
def least_known(variances: Floats, luck: float) -> int:
    """Arms that share nothing have equal variances, but raw units leave far more rounding in them than in a mean."""
    return best_within(EQUAL_VARIANCES, variances, luck)


@kernel
def best_within(tolerance: float, scores: Floats, luck: float) -> int:
    top = largest(scores)
    floor = top - tolerance * abs(top)

    tied, best = 0, 0
    for arm in range(len(scores)):
        if scores[arm] >= floor:
            tied += 1
            best = arm
    if tied > 1:
        to_skip = int(luck * tied)
        for arm in range(len(scores)):
            if scores[arm] >= floor:
                if to_skip == 0:
                    return arm
                to_skip -= 1
    return best


@kernel
def largest(values: Floats) -> float:
    """Four at a time, since the processor must wait for each step of a single running maximum."""
    a = b = c = e = values[0]
    for i in range(len(values) // 4):
        a, b = max(a, values[4 * i]), max(b, values[4 * i + 1])
        c, e = max(c, values[4 * i + 2]), max(e, values[4 * i + 3])
    for i in range(len(values) - len(values) % 4, len(values)):  # the values left over
        a = max(a, values[i])
    return max(max(a, b), max(c, e))
