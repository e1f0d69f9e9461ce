"""One visitor's process. It is confined from its first import on: see `confinement.py`.

Its arguments are the file that holds the shelf, and the server's process number. With a third it only tries to open
all that is offered.
"""

import pickle
import sys
import threading
from pathlib import Path

from ....engine.common.confinement import RULES
from ....engine.common.errors import BanditscopeError
from ....engine.common.files import about_file
from ....engine.common.processes import end_with
from ....engine.inputs.scenario import E4_DEMO, load_scenario
from ....engine.teaching.lessons.lesson import load_lesson
from ...app.shelf import Shelf


def visit(shelf: Shelf) -> None:
    from ...app.app import BanditscopeApp

    scenario = load_scenario(shelf.scenarios[0] if shelf.scenarios else E4_DEMO)
    lesson = None if shelf.scenarios else next(iter(shelf.own_lessons), None)
    BanditscopeApp(scenario, lesson=lesson, shelf=shelf).run()


def try_out(shelf: Shelf) -> None:
    """A teacher should learn at the start that a file is past a visitor's limits."""
    try:
        for name in shelf.scenarios:
            with about_file(name):
                load_scenario(name).check()
        for name in shelf.own_lessons:
            load_lesson(name)
    except BanditscopeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    if RULES is None:
        sys.exit("Only `banditscope serve` starts this.")
    threading.Thread(target=end_with, args=(int(sys.argv[2]),), daemon=True).start()
    (try_out if sys.argv[3:] else visit)(pickle.loads(Path(sys.argv[1]).read_bytes()))
