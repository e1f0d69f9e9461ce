"""What the pickers offer."""

from functools import cache
from itertools import islice
from pathlib import Path

from ...engine.algorithms import ALGORITHMS, algorithm_class
from ...engine.scenario import Scenario, bundled_names, load_scenario
from ..captions import facts
from .dialog import Entry

MOST_FILES = 50


def algorithm_entries(scenario: Scenario) -> list[Entry]:
    entries = [Entry(choice.name, "your file") for choice in scenario.algorithms if choice.is_file]
    for name in ALGORITHMS:
        about = algorithm_class(name).about
        unsuited = scenario.instance.changing and not about.takes_contexts
        entries.append(
            Entry(
                name,
                f"{about.title:<18}{'needs fixed arms' if unsuited else about.batch_bound + ' batches'}",
                about.idea,
            )
        )
    return entries


def scenario_entries() -> list[Entry]:
    files = sorted(path.name for pattern in ("*.toml", "*.csv") for path in islice(Path().glob(pattern), MOST_FILES))
    return [
        *_bundled_entries(),
        *(Entry(name, "in this folder") for name in files if name != "pyproject.toml"),
    ]


@cache
def _bundled_entries() -> tuple[Entry, ...]:
    scenarios = map(load_scenario, bundled_names())
    return tuple(
        Entry(s.origin, f"{s.title}  {' '.join(facts(s)[:-1])}", f"Runs {', '.join(s.labels)}.") for s in scenarios
    )
