"""The three pickers: algorithms, scenarios and lessons."""

from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path

from ....engine.algorithms import GROUPS, WHERE_TO_START, algorithm_class
from ....engine.algorithms.about import About
from ....engine.common.errors import BanditscopeError
from ....engine.common.files import read_bundled
from ....engine.common.formatting import listed, printable
from ....engine.inputs.scenario import Scenario, bundled_names
from ....engine.teaching.lessons.lesson import course
from ..shelf import Shelf
from ..state.session import ScenarioView
from .picker import Entry, Picker

MOST_FILES = 50
LAST_WHAT_IF = "last-what-if"


def algorithm_picker(view: ScenarioView, open_slot: Callable[[Scenario, int], None]) -> Picker:
    scenario = view.scenario
    names = [choice.name for choice in scenario.algorithms]

    def pick(text: str) -> None:
        choice = scenario.algorithms[names.index(text)] if text in names else scenario.choice(text)
        if choice.is_file and choice.name not in names:
            raise BanditscopeError(f"Code is loaded only when named on the command line: start with -a {choice.name}.")
        wider = (
            scenario if choice in scenario.algorithms else scenario.changed(algorithms=[*scenario.algorithms, choice])
        )
        open_slot(wider, wider.algorithms.index(choice))

    entries = [Entry(choice.name, "your file", group="Your own") for choice in scenario.algorithms if choice.is_file]
    for group, members in GROUPS.items():
        entries += [_entry_of(algorithm_class(name).about, group, scenario) for name in members]
    prompt = "Type to narrow the list, or type NAME:key=value"
    return Picker(view.look, "Pick an algorithm", entries, prompt, pick, names[view.slot], WHERE_TO_START)


def _entry_of(about: About, group: str, scenario: Scenario) -> Entry:
    needs = about.needs_beyond(scenario.instance)
    mark = "unconfirmed" if about.unconfirmed else ""
    caption = f"needs {needs}" if needs else f"batches: {about.batch_bound}"
    return Entry(about.name, f"{mark:<13}{caption}", f"{about.idea} {about.unconfirmed}".strip(), group)


def scenario_picker(
    view: ScenarioView, open_by_name: Callable[[str], None], what_if: Scenario | None, shelf: Shelf | None
) -> Picker:
    if shelf:
        entries = [*(Entry(name, "from your teacher") for name in shelf.scenarios), *_bundled_entries()]
        prompt = "Type to narrow the list"
    else:
        entries = [*_bundled_entries(), *(Entry(name, "in this folder") for name in _files_here())]
        prompt = "Type to narrow the list, or type a path: arms.csv --theta 1,0"
    if what_if:
        entries.insert(0, Entry(LAST_WHAT_IF, printable("  ".join([what_if.title, *what_if.facts]))))
    return Picker(view.look, "Open a scenario", entries, prompt, open_by_name, view.scenario.origin)


def _files_here() -> list[str]:
    paths = (
        path for pattern in ("*.toml", "*.csv", "*.xlsx", "*.ods") for path in islice(Path().glob(pattern), MOST_FILES)
    )
    return sorted(path.name for path in paths if path.name != "pyproject.toml")


def lesson_picker(view: ScenarioView, begin: Callable[[str], None], shelf: Shelf | None) -> Picker:
    own = shelf.own_lessons if shelf else {}
    entries = [Entry(name, title, group="From your teacher") for name, title in own.items()]
    entries += [
        Entry(name, f"{place}. {lesson.title}", group=lesson.lecture)
        for place, (name, lesson) in enumerate(course().items(), start=1)
    ]
    prompt = "Choose one" if shelf else "Choose one, or type the path of a lesson file"
    return Picker(view.look, "Lessons", entries, prompt, begin)


@cache
def _bundled_entries() -> tuple[Entry, ...]:
    entries = []
    for name in bundled_names():
        file = read_bundled(name)
        algorithms = listed([algorithm["name"] for algorithm in file["algorithms"]], most=5)
        entries.append(Entry(name, f"{file['title']}, T={file['horizon']:,}", f"Runs {algorithms}."))
    return tuple(entries)
