"""The quantities of AP-UCB and its two halves, phase-wise UCB and rarely switching OFUL."""

from dataclasses import replace

from ...steps.quantities import AP_UCB_PAPER, GIVEN_RADIUS
from ...steps.quantity import Hue, Quantity

TRACE = Quantity(
    "trace",
    "trace (C1)",
    "trace test",
    "How much uncertainty the phase has bet on its frozen estimate. Keeping it small bounds "
    "the phase's regret. It is tr(old⁻¹·new), for the two phases' matrices λI + Σxx'.",
    "{start} + {added}",
    f"{AP_UCB_PAPER}, condition (C1); Algorithm 2, line 5",
    verdicts=("room", "full"),
    hue=Hue.BLUE,
    inputs={
        "start": ("start", "the trace before the phase's first round"),
        "added": ("Σv", "the variances of the phase's arms under the frozen matrix, summed"),
    },
)
TRACE_LIMIT = Quantity(
    "trace-limit",
    "A·d",
    "limit of the trace",
    "The plan ends with the round that takes the trace past this.",
    "{A}·{d}",
    f"{AP_UCB_PAPER}, condition (C1)",
    inputs={"A": ("A", "the factor of the trace test")},
)
DETERMINANT = Quantity(
    "det",
    "det (C2)",
    "determinant test, in logs",
    "The log ratio of what this phase alone would measure to what the last independent phase did. "
    "Demanding growth keeps the phases few.",
    "{log_new} − {log_old}",
    f"{AP_UCB_PAPER}, condition (C2); Algorithm 2, line 10",
    verdicts=("keep", "discard"),
    hue=Hue.PINK,
    inputs={
        "log_new": ("log det new", "the log-determinant with this phase's arms"),
        "log_old": ("log det old", "the log-determinant of the frozen matrix"),
    },
)
DETERMINANT_FLOOR = Quantity(
    "det-floor",
    "d·log C",
    "growth that a plan must bring",
    "det(C·B) is C^d·det B, so on a log scale the determinant must rise by this much.",
    "{d}·log({C})",
    f"{AP_UCB_PAPER}, condition (C2)",
    inputs={"C": ("C", "the factor of the determinant test")},
)
GROWTH = Quantity(
    "det-growth",
    "det growth",
    "determinant growth",
    "How stale the frozen estimate has become: the log of the growth of det V, where V = λI + Σxx' holds all pulls.",
    "{log_new} − {log_old}",
    f"{AP_UCB_PAPER}, Algorithm 2, line 21",
    verdicts=("within", "refit"),
    hue=Hue.ORANGE,
    inputs={
        "log_new": ("log det new", "the log-determinant with this phase's arms"),
        "log_old": ("log det old", "the log-determinant of the frozen matrix"),
    },
)
GROWTH_LIMIT = Quantity(
    "growth-limit",
    "log E",
    "growth that ends a phase",
    "The phase ends with the round that takes the determinant past E times its old value.",
    "log({E})",
    f"{AP_UCB_PAPER}, Algorithm 2, line 21",
    inputs={"E": ("E", "the growth of the determinant that ends a phase")},
)
TIGHT_RADIUS = Quantity(
    "radius",
    "tight radius α",
    "radius of an independent phase",
    "The arms behind this estimate were chosen without seeing its rewards, so the radius needs no factor √d.",
    "2·{noise}·√(log(2·{K}·{T}²)) + √({ridge})·{S}",
    f"{AP_UCB_PAPER}, Lemma 3.1 and Theorem 4.1",
)
WIDE_RADIUS = Quantity(
    "radius",
    "wide radius β",
    "radius of an adaptive phase",
    "This estimate uses all data, whose arms were chosen from earlier rewards. That costs a factor √d.",
    "{noise}·√(3·{d}·log({T}²)) + √({ridge})·{S}",
    f"{AP_UCB_PAPER}, Lemma 3.2 and Theorem 4.1",
)
GIVEN_TIGHT_RADIUS = replace(TIGHT_RADIUS, formula=GIVEN_RADIUS.formula, source=GIVEN_RADIUS.source)
GIVEN_WIDE_RADIUS = replace(WIDE_RADIUS, formula=GIVEN_RADIUS.formula, source=GIVEN_RADIUS.source)
TABLE_RADIUS = Quantity(
    "radius",
    "radius (wide)",
    "the radius behind the E⁴ table",
    "The radius that the E⁴ experiments give rs-OFUL, several times the textbook one.",
    "{noise}·max(√(128·{d}·log({t})), 8/3·log({t}))",
    "The E⁴ authors' code",
)
INDEPENDENT_PHASES = Quantity(
    "independent",
    "independent",
    "independent phases M₁",
    "The phases whose plan passed (C2), and so used the tight radius.",
    source=f"{AP_UCB_PAPER}, Lemma 4.2",
)
ADAPTIVE_PHASES = Quantity(
    "adaptive",
    "adaptive",
    "adaptive phases M₂",
    "The phases whose plan failed (C2), and so fell back on all data and the wide radius.",
    source=f"{AP_UCB_PAPER}, Lemma 4.2",
)
MOST_INDEPENDENT = Quantity(
    "most-independent",
    "Lemma 4.2",
    "limit on independent phases",
    "Each multiplies a determinant by C^d, and T rounds can raise it only so far. "
    "A last phase cut by the horizon may come on top.",
    "log(1 + {T}·{longest}² / ({d}·{ridge})) / log({C})",
    f"{AP_UCB_PAPER}, Lemma 4.2",
    inputs={"C": ("C", "the factor of the determinant test")},
)
MOST_ADAPTIVE = Quantity(
    "most-adaptive",
    "Lemma 4.2",
    "limit on adaptive phases",
    "Each multiplies the determinant of all data by E. A last phase cut by the horizon may come on top.",
    "{d}·log(1 + {T}·{longest}² / ({d}·{ridge})) / log({E})",
    f"{AP_UCB_PAPER}, Lemma 4.2",
    inputs={"E": ("E", "the growth of the determinant that ends a phase")},
)


REGRET_BOUND = Quantity(
    "bound",
    "Theorem 4.1",
    "bound on the regret so far",
    "With the theorem's radii, the regret stays below this except with chance 2/T. "
    "It grows with the root of the number of phases, which is why (C2) keeps them few.",
    "√(16·{d}·{t}·{noise}²·(2·{M1}·{A}·log(2·{K}·{T}²) + 3·{M2}·{E}·log({E})·log({T}²)) + 16·{t}·{ridge}·{S}²)",
    f"{AP_UCB_PAPER}, Theorem 4.1, with δ = 1/T",
    bounds_regret=True,
    inputs={
        "M1": ("M₁", "the independent phases so far"),
        "M2": ("M₂", "the adaptive phases so far"),
        "A": ("A", "the factor of the trace test"),
        "E": ("E", "the growth of the determinant that ends a phase"),
    },
)
UNPROVED_REGRET_BOUND = replace(
    REGRET_BOUND,
    symbol="Theorem 4.1, for other radii",
    meaning="The theorem's formula. It is proved for the theorem's own radii, and this run was given others.",
)
