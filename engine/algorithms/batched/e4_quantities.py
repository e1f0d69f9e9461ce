"""The quantities of E⁴'s stopping rule."""

from dataclasses import replace

from ...steps.quantities import E4_SLIDES, Z_TERM
from ...steps.quantity import Hue, Quantity

Z = Quantity(
    "Z",
    "Z",
    "stopping statistic",
    "The evidence that the leader beats its closest rival: half the square of their gap in standard errors. "
    "It is the least of the rivals' terms.",
    Z_TERM.formula,
    f"{E4_SLIDES}, Chernoff's stopping rule (4.2)",
    verdicts=("stop", "go on"),
    hue=Hue.PINK,
)
EXPERIMENT_THRESHOLD = Quantity(
    "beta",
    "β",
    "stopping threshold",
    "The evidence needed to stop. It grows with T, since a wrong stop then costs more. "
    "This is the β of the paper's experiments, which is under half of the one that its theory asks for.",
    "({d}/2·log({t}) + log({T})) / 2",
    "The E⁴ authors' code; the slides leave β open",
)
THEORY_THRESHOLD = replace(
    EXPERIMENT_THRESHOLD,
    meaning="The evidence needed to stop, meant to keep the chance of a wrong stop near 1/T.",
    formula="(1 + 1/log(log({T})))·({d}/2·log({size}·log(log({T}))) + log({T}))",
    source="Our choice, unconfirmed; the slides leave β open",
    inputs={"size": ("b", "the size of batch 2")},
)
EIGENVALUE = Quantity(
    "eigenvalue",
    "λmin(H)",
    "eigenvalue condition",
    "How well the least-measured direction is known. The stop also waits until none is neglected.",
    "{smallest}²",
    f"{E4_SLIDES}, Chernoff's stopping rule (4.4)",
    verdicts=("met", "not met"),
    inputs={"smallest": ("s", "the least singular value of the pulled arms, within their span")},
)
EIGENVALUE_FLOOR = Quantity(
    "c",
    "c",
    "least eigenvalue needed",
    "Every direction must be known at least as well as one pull of the longest arm would tell.",
    "{longest}²",
    "Our choice, unconfirmed; the slides leave c open",
)
