"""What the screen says about an experiment's numbers."""

from ..steps.quantity import Hue, Quantity
from .verdict import COVERAGE, FALSE_ALARMS, MISFIT_LEVEL

SOURCE = "Weighted least squares, with an offset for each batch"

PLAN = Quantity(
    "plan",
    "plan",
    "trials planned",
    "How often this batch was to try the arm. What was really run may differ.",
    share=True,
    hue=Hue.ORANGE,
)
OWN = Quantity(
    "own",
    "own",
    "the arm's own estimate",
    "The average of this arm's own results, after taking out how high or low each batch ran.",
    source=SOURCE,
    hue=Hue.BLUE,
)
MARGIN = Quantity(
    "margin",
    "±",
    f"half of the {COVERAGE:.0%} interval",
    "The arm's true mean is within this much of its own estimate, 19 times in 20.",
    "{factor}·{error}",
    SOURCE,
    hue=Hue.BLUE,
    inputs={"factor": ("t", "Student's factor"), "error": ("e", "the standard error of the estimate")},
)
MODEL = Quantity(
    "model",
    "model",
    "the model's estimate",
    "What the features say of this arm, from the results of all arms. It is only as right as the model is.",
    source=SOURCE,
    hue=Hue.PINK,
)
NOISE = Quantity("noise", "noise", "the estimated noise", "How much one trial typically varies.", source=SOURCE)
FIT = Quantity(
    "fit-p",
    "p",
    "does the model fit?",
    f"How often a true model would miss the arms' own results by this much. Below {MISFIT_LEVEL}, it is dropped.",
    source="The lack-of-fit F test",
    verdicts=("keep it", "drop it"),
    hue=Hue.PINK,
)
CHANCE = Quantity(
    "chance",
    "chance",
    "is the leader sure?",
    "The chance that the leader is the best arm, going only by each arm's own results.",
    source=SOURCE,
    verdicts=("sure", "not sure"),
    hue=Hue.BLUE,
)
MODEL_CHANCE = Quantity(
    "model-chance",
    "chance by the model",
    "the model's chance for the leader",
    "The chance that the leader is the best arm, if the model is exactly right. It never makes the leader sure.",
    source=SOURCE,
)
SURE_FROM = Quantity(
    "sure-from",
    "sure",
    "the chance that counts as sure",
    f"It is high because each batch is another look. Of two equal arms, one is called sure in {FALSE_ALARMS:.1%} of "
    "experiments at most.",
    f"1 − {FALSE_ALARMS} / (2·{{B}})",
    inputs={"B": ("B", "the most batches")},
)
