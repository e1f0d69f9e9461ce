"""banditscope list: what there is to open."""

from itertools import groupby
from operator import itemgetter

from ...engine.algorithms import GROUPS, WHERE_TO_START, algorithm_class
from ...engine.common.schema import parameters_of
from ...engine.inputs.scenario import bundled_names, load_scenario
from ...engine.teaching.grading.assignment import assignment_titles
from ...engine.teaching.lessons.lesson import course
from .console import console, print_json


def main(output: str) -> None:
    scenarios = [load_scenario(name) for name in bundled_names()]
    algorithms = [(algorithm_class(name), group) for group, names in GROUPS.items() for name in names]
    catalogue = {
        "scenarios": [
            {"name": scenario.origin, "title": scenario.title, "about": "  ".join(scenario.facts[:-1])}
            for scenario in scenarios
        ],
        "algorithms": [
            {
                "name": kind.about.name,
                "title": kind.about.title,
                "about": kind.about.idea,
                "group": group,
                "unconfirmed": kind.about.unconfirmed,
                "contexts": kind.about.takes_contexts,
                "parameters": {key: field.default for key, field in parameters_of(kind).items()},
            }
            for kind, group in algorithms
        ],
        "lessons": [
            {"name": name, "title": one.title, "about": "", "lecture": one.lecture} for name, one in course().items()
        ],
        "assignments": [{"name": name, "title": title, "about": ""} for name, title in assignment_titles().items()],
    }
    if output == "json":
        print_json(catalogue)
        return
    from rich.table import Table

    out = console()
    for section, entries in catalogue.items():
        table = Table(title=section.title(), title_justify="left", title_style="bold", box=None, show_header=False)
        table.add_column(style="cyan", no_wrap=True, min_width=20)
        if section == "algorithms":
            table.add_row("", WHERE_TO_START)
            for group, members in groupby(entries, key=itemgetter("group")):
                table.add_row("", f"\n{group}", style="bold")
                for entry in members:
                    table.add_row(entry["name"], entry["about"] + (" (unconfirmed)" if entry["unconfirmed"] else ""))
        else:
            for entry in entries:
                table.add_row(entry["name"], f"{entry['title']}  {entry['about']}")
        out.print(table, "")
