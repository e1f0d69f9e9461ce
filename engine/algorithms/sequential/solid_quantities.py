"""What the screen says about SOLID's numbers."""

from ...steps.quantity import Hue, Quantity

SOURCE = (
    "An Asymptotically Optimal Primal-Dual Incremental Algorithm for Contextual Linear Bandits "
    "(Tirinzoni, Pirotta, Restelli and Lazaric, 2020)"
)
EVIDENCE = Quantity(
    "R",
    "R(V)",
    "evidence for the leaders",
    "Twice E⁴'s Z, against the closest rival in any set.",
    "2·{Z}",
    SOURCE,
    verdicts=("exploit", "explore"),
    hue=Hue.PINK,
    inputs={"Z": ("Z", "the least Δ̂² / (2σ²·u) over all rivals")},
)
NEEDED = Quantity(
    "needed",
    "b(t)",
    "evidence needed to exploit",
    "It grows with t, so SOLID keeps coming back to explore.",
    "2·log({t}) + {slack}",
    SOURCE,
    inputs={"slack": ("d·log log T", "with log log T at least 1")},
)
CHANCE = Quantity(
    "chance",
    "p",
    "chance of being drawn",
    "This arm's chance in an exploring round of this set.",
    "{p}",
    SOURCE,
    share=True,
    hue=Hue.ORANGE,
    inputs={"p": ("exp(steps) / Σ", "the exponential of its gradient steps, as a share")},
)
GAIN = Quantity(
    "gain",
    "gain",
    "evidence that a round brings",
    "What an exploring round is hoped to add to Z. While it is too little, the multiplier y rises.",
    "{gain}",
    SOURCE,
    verdicts=("y falls", "y rises"),
    hue=Hue.BLUE,
    inputs={"gain": ("Σ ρ·p·gain", "over all arms of all sets")},
)
GAIN_FLOOR = Quantity(
    "gain-floor",
    "1/z",
    "gain that is asked for",
    "It falls with each phase.",
    "1 / {z}",
    SOURCE,
    inputs={"z": ("z", "e^j in phase j")},
)
PHASE = Quantity(
    "in-phase",
    "rounds",
    "exploring rounds of this phase",
    "Exploiting rounds do not count.",
    source=SOURCE,
    verdicts=("next phase", "go on"),
)
PHASE_LENGTH = Quantity(
    "phase-length", "P", "length of this phase", "Phase j has ⌈e^(3j)⌉ exploring rounds.", source=SOURCE
)
MULTIPLIER = Quantity(
    "y", "multiplier y", "multiplier", "The price that it is willing to pay for evidence.", source=SOURCE
)
