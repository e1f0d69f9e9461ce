"""LinRel's estimate. It has no ridge, and leaves out the directions that are not yet known.

Let (e_j, u_j) be the eigenpairs of G = Σ xx' in standard coordinates. Direction j is known if e_j ≥ 1. Then

    θ̂ = Σ over known j of u_j·⟨u_j, Σ x·reward⟩ / e_j
    width(x) = α·σ·√(Σ over known j of ⟨u_j, x⟩² / e_j) + S·‖the part of x outside the known directions‖.

Eigenvalues only grow. Once all directions are known this is least squares, and no more eigenpairs are needed.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...estimation.ridge import Ridge
from ...problem.bandit import Bandit
from ...steps import quantities
from ...steps.estimate import Estimate
from ...steps.quantity import Hue, Quantity
from ...steps.readings import Gauge, PerArm, Scalar
from ..compiled.compiler import kernel
from ..compiled.loop import Round, add_round
from ..compiled.ridge_kernels import RunningFit, rate_arms
from ..compiled.vectors import add_to, dot, fill
from .radii import given_radius

KNOWN = 1 - 1e-9  # one pull of a longest arm makes its direction known, whichever way rounding falls
NO_REST = 1e-20  # a squared length that is only rounding
MOST_SWEEPS = 30


class Spectrum(NamedTuple):
    """G's eigenpairs, beside a `RunningFit` of the known directions."""

    axes: Floats  # a row for each u_j, such that ⟨axes[j], x⟩ = ⟨u_j, x⟩ for x in the features as given
    gram: Floats  # G along those axes: diagonal, but perhaps not among the known ones
    moment: Floats  # Σ x·reward along them
    unknown: Ints  # how many directions are not known
    rests: Floats  # for each arm, the length of its unknown part
    along: Floats  # room for one arm along the axes


def nothing_known(bandit: Bandit) -> tuple[RunningFit, Spectrum]:
    axes, d = bandit.problem.contexts.whitening.of_arms.T.copy(), bandit.dimension
    rank = len(axes)
    rests = np.linalg.norm(bandit.look_ahead(1)[0] @ axes.T, axis=1)
    fit = RunningFit.of(Ridge(np.zeros(d), np.zeros((d, d)), 0.0), bandit.n_arms)
    return fit, Spectrum(axes, np.zeros((rank, rank)), np.zeros(rank), np.array([rank]), rests, np.zeros(rank))


@kernel
def spectrum_of(spectra: Spectrum, s: int) -> Spectrum:
    """One layer's."""
    axes, gram, moment, unknown, rests, along = spectra
    return Spectrum(axes[s], gram[s], moment[s], unknown[s], rests[s], along[s])


@kernel
def fill_widths(fit: RunningFit, spectrum: Spectrum, now: Round, radius: float, bound: float, widths: Floats) -> None:
    """Rate this round's arms. `radius` is α·σ, and `bound` is S."""
    if now.changing:
        _rate(fit, spectrum, now.arms)
    for arm in range(len(widths)):
        widths[arm] = radius * math.sqrt(fit.variances[arm]) + bound * spectrum.rests[arm]


@kernel
def add_to_known(fit: RunningFit, spectrum: Spectrum, now: Round, arm: int, reward: float) -> None:
    axes, gram, along = spectrum.axes, spectrum.gram, spectrum.along
    squared_rest = 0.0
    if spectrum.unknown[0]:
        for j in range(len(axes)):
            along[j] = dot(axes[j], now.arms[arm])
            squared_rest += along[j] ** 2 if gram[j, j] < KNOWN else 0.0
        for j in range(len(axes)):
            add_to(gram[j], along[j], along)
        add_to(spectrum.moment, reward, along)
    if squared_rest < NO_REST:  # then the same directions stay known, and least squares within them goes on
        add_round(fit, now, arm, reward)
        return
    _diagonalise(spectrum)

    spectrum.unknown[0] = 0
    fill(fit.theta, 0.0)
    for j in range(len(axes)):
        fill(fit.factor[j], 0.0)
        if gram[j, j] >= KNOWN:
            add_to(fit.theta, spectrum.moment[j] / gram[j, j], axes[j])
            add_to(fit.factor[j], 1 / math.sqrt(gram[j, j]), axes[j])
        else:
            spectrum.unknown[0] += 1
    if not now.changing:
        _rate(fit, spectrum, now.arms)


@kernel
def _rate(fit: RunningFit, spectrum: Spectrum, arms: Floats) -> None:
    rate_arms(fit, arms)
    for arm in range(len(arms)):
        squared_rest = 0.0
        for j in range(len(spectrum.axes)):
            if spectrum.gram[j, j] < KNOWN:
                squared_rest += dot(spectrum.axes[j], arms[arm]) ** 2
        spectrum.rests[arm] = math.sqrt(squared_rest)


@kernel
def _diagonalise(spectrum: Spectrum) -> None:
    """Jacobi's method: turn pairs of axes until G is diagonal. One round moves them little, so this is quick.

    LAPACK would do it in one call, but it allocates, which a kernel may not.
    """
    gram = spectrum.gram
    for _ in range(MOST_SWEEPS):
        turned = False
        for p in range(len(gram)):
            for q in range(p):
                if abs(gram[p, q]) > 1e-13 * (gram[p, p] + gram[q, q]) + 1e-30:
                    ratio = (gram[q, q] - gram[p, p]) / (2 * gram[p, q])
                    tangent = math.copysign(1.0, ratio) / (abs(ratio) + math.sqrt(1 + ratio**2))
                    cosine = 1 / math.sqrt(1 + tangent**2)
                    sine = tangent * cosine
                    _turn(gram[p], gram[q], cosine, sine)
                    _turn(gram[:, p], gram[:, q], cosine, sine)
                    _turn(spectrum.axes[p], spectrum.axes[q], cosine, sine)
                    _turn(spectrum.moment[p : p + 1], spectrum.moment[q : q + 1], cosine, sine)
                    turned = True
        if not turned:
            return


@kernel
def _turn(first: Floats, second: Floats, cosine: float, sine: float) -> None:
    for i in range(len(first)):
        first[i], second[i] = cosine * first[i] - sine * second[i], sine * first[i] + cosine * second[i]


def radius_of(bandit: Bandit, alpha: float | None) -> Scalar:
    """α·σ, with α as given or √(log(2·T·K/δ)) at δ = 1/T."""
    if alpha is not None:
        return given_radius(quantities.GIVEN_RADIUS, bandit, alpha)
    radius = bandit.noise * math.sqrt(math.log(2 * bandit.n_arms * bandit.horizon**2))
    return Scalar(RADIUS, radius, {"noise": bandit.noise, "K": bandit.n_arms, "T": bandit.horizon})


def readings_of(
    bandit: Bandit, fit: RunningFit, spectrum: Spectrum, arms: Floats, radius: float
) -> tuple[Estimate, PerArm, Gauge]:
    """The estimate, the widths of these arms, and the least eigenvalue against the cut."""
    estimate = fit.snapshot().estimate(arms, bandit.noise, radius, "means")
    eigenvalues = spectrum.gram.diagonal()
    rests = np.linalg.norm(arms @ spectrum.axes[eigenvalues < KNOWN].T, axis=1)
    variances, bound = estimate.variances, bandit.standard_norm_bound
    inputs = {"radius": radius, "variance": variances, "S": bound, "rest": rests}
    widths = PerArm(WIDTH, radius * np.sqrt(variances) + bound * rests, inputs)

    if spectrum.unknown.item() or not len(eigenvalues):
        least = max(float(eigenvalues.min(initial=1.0)), 0.0)
    else:
        least = 1 / float(np.linalg.norm(fit.factor @ bandit.problem.contexts.whitening.of_theta, 2)) ** 2
    return estimate, widths, Gauge(LEAST_EIGENVALUE, least if least > 1e-9 else 0.0, KNOWN)


SOURCE = "Using Confidence Bounds for Exploitation-Exploration Trade-offs (Auer, 2002)"
UNCONFIRMED = "The paper could not be read. The estimate and the width follow two other people's implementations."
RADIUS = replace(quantities.GIVEN_RADIUS, formula="{noise}·√(log(2·{K}·{T}²))", source=SOURCE)
WIDTH = replace(
    quantities.WIDTH,
    formula="{radius}·√({variance}) + {S}·{rest}",
    source=SOURCE,
    inputs={"rest": ("rest", "the length of the arm's part outside the known directions")},
)
LEAST_EIGENVALUE = Quantity(
    "eigenvalue",
    "λmin(G)",
    "least known direction",
    "A direction counts as known once its eigenvalue reaches 1, as one pull of a longest arm along it would give.",
    source=SOURCE,
    verdicts=("all known", "some not"),
    hue=Hue.BLUE,
)
