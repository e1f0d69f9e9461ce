"""banditscope export: a run, a lesson or the whole course as one HTML file."""

import sys
from pathlib import Path
from typing import Any

from ...engine.common.errors import BanditscopeError
from ...engine.common.files import about_file, check_outputs, write_whole
from ...engine.common.formatting import number, printable
from ...engine.inputs.scenario import Scenario, is_experiment
from ...engine.teaching.lessons.lesson import load_lesson
from ...engine.teaching.lessons.pages import pages
from ...engine.teaching.reasons import why_c_star
from ..arguments.to_scenario import scenario_from
from ..render.captions import Heading
from ..render.view import View
from ..web.export.document import course_page, lesson_page, run_page
from .console import progress, say_what_was_read
from .replay import recorded, regret_curve


def main(scenario: str | None, lesson: str | None, course: bool, file: str, **options: Any) -> None:
    if [scenario is not None, lesson is not None, course].count(True) != 1:
        raise BanditscopeError("Say what to export: a SCENARIO, --lesson NAME or --course.")
    is_simulated = scenario is not None and not is_experiment(scenario)
    if not is_simulated and any(value not in (None, ()) for value in options.values()):
        raise BanditscopeError("Options such as -a and --seed go only with a scenario.")
    path = Path(file)
    with about_file(path):
        if path.suffix.lower() not in (".html", ".htm"):
            raise BanditscopeError("The name must end in .html.")
    check_outputs([path])

    if scenario is not None:
        view = _simulated(scenario_from(scenario, **options)) if is_simulated else _real(scenario)
        with progress("Drawing") as report:
            page = run_page(view, report)
    elif lesson is not None:
        page = _checked_lesson_page(lesson)
    else:
        with progress("Drawing") as report:
            page = course_page(report)
    write_whole(path, data := page.encode())
    print(f"Wrote {printable(file)}, {number(len(data) / 1e6, 2)} MB. It opens in a browser, with no network.")


def _checked_lesson_page(name: str) -> str:
    lesson = load_lesson(name)
    played = list(pages(lesson))
    for page in played:
        for claim in page.false_claims:
            print(
                f"Page {page.place + 1} will tell its readers that this claim is false: {printable(claim)}",
                file=sys.stderr,
            )
    return lesson_page(lesson, played)


def _simulated(scenario: Scenario) -> View:
    """The first algorithm's steps, and the others' curves."""
    say_what_was_read(scenario.check().made.report)
    run, instance = recorded(scenario, 0), scenario.instance
    curves = {slot: regret_curve(scenario, slot) for slot in range(1, len(scenario.algorithms))}
    return View(Heading.of(scenario), 0, run, 0, curves, instance.c_star, why_c_star(instance))


def _real(file: str) -> View:
    from ...engine.experiments.experiment import Experiment

    return View.of_experiment(Experiment(file).state())
