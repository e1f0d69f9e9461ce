"""The stated limits. Each is checked before anything of that size is allocated."""

from typing import NamedTuple

from .confinement import RULES
from .errors import BanditscopeError


class Limit(NamedTuple):
    """The most of something that is accepted, and the words for it."""

    what: str
    most: int
    served: int | None = None  # for a server's visitors, if that is less

    def check(self, amount: int | float, where: str = "") -> None:
        most, place = (self.served, " on this server") if RULES and self.served else (self.most, "")
        if amount > most:
            size = f"{amount:,}" if amount < 1e30 else "far more"
            raise BanditscopeError(
                f"{where}{': ' if where else ''}The limit on {self.what}{place} is {most:,}; this is {size}."
            )


ARMS = Limit("arms", 20_000, served=1_000)
FEATURES = Limit("features", 200, served=50)
ENTRIES = Limit("arms × features", 2_000_000, served=10_000)
HORIZON = Limit("the horizon", 10**15)
ROUNDS = Limit("the horizon where cost follows rounds", 10**8, served=10**6)
CONTEXT_ROUNDS = Limit("the horizon with changing contexts", 10**7, served=10**5)
LISTED_ROUNDS = Limit("the horizon where a batch is drawn round by round", 10**7, served=10**6)
PAIRED_ARMS = Limit("arms where every pair is weighed", 2_000, served=400)
SHORT_PHASES = Limit("the horizon where phases can stay a few rounds long", 10**6, served=10**5)
IDLE_STEPS = Limit("steps in a row without a pull", 10_000)
EMPTY_PULLS = Limit("batches in a row that pull nothing", 10_000)
SEED = Limit("the seed", 10**18)
ALGORITHMS = Limit("algorithms in one list", 30, served=9)
RUNS = Limit("runs", 100_000)
GRADED_RUNS = Limit("runs in an assignment", 10_000)
GRADED_CONTEXTS = Limit("rounds × arms × features in an assignment with changing contexts", 5_000_000)
WORKERS = Limit("workers", 256)
SWEEP_POINTS = Limit("points in a sweep", 1_000)
TRIALS = Limit("trials in a design or an experiment", 10**12)
CVXPY_RANK = Limit("the rank of the arms for cvxpy", 40)
CVXPY_ENTRIES = Limit("arms × rank² for cvxpy", 2_000_000)
EXPERIMENT_ENTRIES = Limit("arms × features in an experiment", 100_000)
EXPERIMENT_BATCHES = Limit("batches in an experiment", 50)
EXPERIMENT_BYTES = Limit("bytes in an experiment's file", 16_000_000)
GAME_ARMS = Limit("arms to play yourself", 100)
TOML_BYTES = Limit("bytes in a scenario, lesson or assignment file", 1_000_000)
CSV_BYTES = Limit("bytes in a table's file", 32_000_000)
WORKBOOK_BYTES = Limit("bytes in a workbook once unpacked", 200_000_000)
ROWS = Limit("rows in a table", 500_000)
CELLS = Limit("cells in a table", 4_000_000)
MODEL_ENTRIES = Limit("rows × the model's columns", 20_000_000)

# Squares and products of numbers in this range stay far from overflow.
SMALLEST, LARGEST = 1e-30, 1e30


def check_shape(arms: int, features: int, where: str = "") -> None:
    ARMS.check(arms, where)
    FEATURES.check(features, where)
    ENTRIES.check(arms * features, where)
