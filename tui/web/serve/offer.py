"""From the files that a teacher names to the way in which a visitor's process is started."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ....engine.algorithms.compiled.compiler import cache_folder
from ....engine.common.arrays import pickled
from ....engine.common.confinement import Rules
from ....engine.common.errors import BanditscopeError
from ....engine.common.files import users_path
from ....engine.inputs.scenario import bundled_names, load_scenario
from ....engine.studies.workers import Workers
from ....engine.teaching.lessons.lesson import course, load_lesson
from ...app.shelf import Shelf


class Launch(NamedTuple):
    """How to start a visitor's process."""

    command: list[str]
    environment: dict[str, str]


def prepared(
    folder: Path, scenario_names: Sequence[str], lesson_names: Sequence[str], report: Callable[[float], None]
) -> Launch:
    """`folder` is empty, and is the server's own for as long as it runs."""
    lessons = list(map(load_lesson, lesson_names))
    scenarios = [*map(load_scenario, scenario_names), *(one for lesson in lessons for one in lesson.scenarios)]
    files = [path for one in scenarios if one.origin not in bundled_names() for path in one.files]
    files += [users_path(lesson.name) for lesson in lessons if lesson.name not in course()]
    titles = {lesson.name: lesson.title for lesson in lessons}
    shelf = Shelf(folder, tuple(scenario_names), titles, tuple({**titles, **course()}))
    (folder / "shelf").write_bytes(pickled(shelf))

    scratch = folder / "scratch"
    scratch.mkdir()
    rules = Rules(
        offered=sorted(set(map(os.path.abspath, files))),
        readable=[str(folder), f"/proc/{os.getpid()}/stat"],  # which says whether the server is still there
        writable=[os.path.abspath(path) for path in (scratch, cache_folder()) if path],
    )
    # -P: a random.py in the teacher's folder must not shadow the standard library.
    command = [sys.executable, "-P", "-m", f"{__package__}.visitor", str(folder / "shelf"), str(os.getpid())]
    launch = Launch(command, rules.as_environment() | {"TMPDIR": str(scratch), "ESCDELAY": "15", "PYTHONUTF8": "1"})
    tried = subprocess.run([*command, "try"], env=os.environ | launch.environment, capture_output=True)
    if tried.returncode:
        raise BanditscopeError(tried.stderr.decode(errors="replace").strip())

    for done, _ in enumerate(Workers().results(partial(shelf.prepare, name) for name in shelf.all_lessons), start=1):
        report(done / len(shelf.all_lessons))
    return launch
