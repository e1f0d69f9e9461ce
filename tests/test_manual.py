"""Runs every command and example in the manual, page by page, each page in a folder of its own."""

import os
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from banditscope.engine import Experiment
from banditscope.engine.studies.study import Study
from banditscope.tui.cli import cli as commands
from banditscope.tui.commands import lesson
from banditscope.tui.commands import open as open_command

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
RELEASED = sorted(ROOT.glob("tests/released/*/docs/*.md"))  # the examples of earlier manuals
BLOCK = re.compile(r"^```(sh|python|toml|csv)\n(.*?)^```", re.M | re.S)


def check_opening(theme, ascii_only, scenario, at=None, lesson=None, page=0):
    if isinstance(scenario, Path):
        run = Experiment(scenario).run()
    else:
        play = scenario.play(0)
        run = play.run(play.frames())
    assert run.find(at or "end") > 0


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES + RELEASED if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_commands_and_examples_run(page, cli, folder, monkeypatch, one_core):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for module in (open_command, lesson):
        monkeypatch.setattr(module, "start_app", check_opening)
    start = Study.__init__
    monkeypatch.setattr(Study, "__init__", lambda self, s, runs, w: start(self, s, min(runs, 2), w))  # fewer seeds

    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            (folder / named[1]).write_text(text[named.end() :], "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), {"__name__": "example"})
        else:
            for line in text.splitlines():
                program, *words = shlex.split(line, comments=True)
                if program == "make":
                    assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
                    continue
                if words[:1] == ["reproduce"]:  # slow, and run in full by its own tests
                    assert commands.commands["reproduce"].make_context("reproduce", words[1:]).params["paper"]
                    continue
                printed = cli(*words)
                assert (program, printed.status) == ("banditscope", int("# fails" in line)), (words, printed.err)


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "make_pages.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run `make docs`"


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
