"""The quantities that several algorithms share, and the papers that they cite."""

from dataclasses import replace

from .quantity import Hue, Quantity

E4_SLIDES = "Optimal Batched Linear Bandits (Ren, Jin and Xu, ICML 2024), slides"
AP_UCB_PAPER = "Adaptively Phased Algorithm for Linear Contextual Bandits"
OFUL_PAPER = "Improved Algorithms for Linear Stochastic Bandits (Abbasi-Yadkori, Pál and Szepesvári, 2011)"
CHU_PAPER = "Contextual Bandits with Linear Payoff Functions (Chu, Li, Reyzin and Schapire, 2011)"
THOMPSON_PAPER = "Thompson Sampling for Contextual Bandits with Linear Payoffs (Agrawal and Goyal, 2013)"
OPTIMISM_PAPER = (
    "The End of Optimism? An Asymptotic Analysis of Finite-Armed Linear Bandits (Lattimore and Szepesvári, 2017)"
)


MEAN = Quantity(
    "mean",
    "estimate",
    "estimated reward",
    "What one pull of this arm pays on average, going by the fitted θ̂.",
    "{inner}",
    f"{AP_UCB_PAPER}, section 3.1",
    inputs={"inner": ("⟨x, θ̂⟩", "the arm's features times the estimate, term by term")},
)
AVERAGE = Quantity(
    MEAN.key,
    "average",
    "average reward",
    "This arm's own rewards, averaged. Pulls of other arms tell it nothing.",
    "{total} / {n}",
    "The sample mean",
    inputs={"total": ("sum", "the sum of this arm's rewards")},
)
GAP = Quantity(
    "gap",
    "est. gap",
    "estimated gap Δ̂",
    "How much less this arm seems to pay than the leader, the arm that θ̂ rates best.",
    "{top} − {mean}",
    f"{E4_SLIDES}, Algorithm 1, line 8",
)
GAP_ERROR = Quantity(
    "error",
    "±",
    "standard error of the gap",
    "How far noise typically moves the estimated gap. Pulls of other arms shrink it too.",
    "{noise}·√({gap_variance})",
    "Least squares",
)
WIDTH = Quantity(
    "width",
    "width",
    "confidence width",
    "How far above its estimate this arm's reward could plausibly be.",
    "{radius}·√({variance})",
    f"{AP_UCB_PAPER}, Lemmas 3.1 and 3.2",
)
UPPER = Quantity(
    "upper",
    "upper",
    "upper confidence bound",
    "The most that this arm could plausibly pay. An optimist pulls the arm where this is largest.",
    "{mean} + {width}",
    f"{AP_UCB_PAPER}, Algorithm 1, line 4",
)
DESIGN = Quantity(
    "design",
    "design π",
    "D-optimal design",
    "This arm's share of the pulls in the mix that makes the worst-known arm best known: "
    "π minimises the largest variance x'H(π)⁻¹x. It looks at features only, never at rewards.",
    source=f"{E4_SLIDES}, D-optimal design (Definition 4.5)",
    share=True,
    hue=Hue.BLUE,
)
WEIGHT = Quantity(
    "weight",
    "weight w",
    "allocation weight",
    "Pulls per unit of log T in the cheapest plan that rules out every worse arm: w minimises Σ w·Δ̂ "
    "with x'H⁻¹x ≤ Δ̂²/2σ² for each, where H = Σ w·xx'. "
    "The leader costs nothing, so its weight is unbounded.",
    source=f"{E4_SLIDES}, sampling rule (Definition 4.1)",
    share=True,
    hue=Hue.ORANGE,
)
MARGIN = Quantity(
    "margin",
    "margin 2ε",
    "elimination margin",
    "An arm whose estimated gap is larger than this is dropped: noise is very unlikely to explain it.",
    "2·{noise}·√({d}·log({K}·{T}²) / {rate})",
    f"{E4_SLIDES}, Algorithm 1, line 9",
    inputs={"rate": ("rate", "this batch's rate: the design pulls about twice as many arms")},
)
LARGEST_GAP = Quantity(
    "worst",
    "largest Δ̂",
    "elimination test",
    "The largest estimated gap among the active arms. If it is within the margin, no arm goes.",
    "{top} − {mean}",
    f"{E4_SLIDES}, Algorithm 1, line 9",
    verdicts=("all stay", "arms go"),
)
Z_TERM = Quantity(
    "term",
    "Z term",
    "evidence against one rival",
    "The log-likelihood ratio of “the leader is better” to “this arm is as good”. Z is the least of these.",
    "{gap}² / (2·{noise}²·{gap_variance})",
    f"{E4_SLIDES}, Chernoff's stopping rule (4.2)",
    hue=Hue.PINK,
)
GIVEN_RADIUS = Quantity(
    "radius",
    "radius",
    "confidence radius",
    "How many units of uncertainty the algorithm adds to each estimate.",
    "{noise}·{factor}",
    f"{AP_UCB_PAPER}, section 5",
)
OFUL_RADIUS = Quantity(
    "radius",
    "radius",
    "OFUL's confidence radius",
    "Wide enough that the true θ stays inside the ellipse for the whole run, except with chance 1/T.",
    "{noise}·√({log_growth} + 2·log({T})) + √({ridge})·{S}",
    f"{OFUL_PAPER}, Theorem 2",
)


def for_a_planned_horizon(quantity: Quantity) -> Quantity:
    """With log T as an input of its own, since that T is too large to write down."""
    formula = quantity.formula.replace("log({K}·{T}²)", "(log({K}) + 2·log({T}))").replace("log({T})", "{log_T}")
    return replace(quantity, formula=formula, inputs={**quantity.inputs, "log_T": ("log T", "as planned for")})
