from pathlib import Path

import pytest
from helpers import driving

from banditscope.engine import Experiment
from banditscope.tui.render.captions import Heading
from banditscope.tui.render.panels import estimates
from banditscope.tui.render.view import View

ARMS = [{"name": "[b]x", "size": 1}, {"name": "mid", "size": 2}, {"name": "top", "size": 4}]


@pytest.fixture
def experiment(folder):
    return Experiment.new("e.toml", ARMS, budget=60)


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_typed_results_are_recorded_undone_and_put_back(experiment, size):
    async with driving(experiment.path, size) as app:
        assert "Run batch 1" in app.prose and "◆" not in app.text
        await app.press("enter", *"1 3", "enter", *"4 x", "enter")
        assert "2 trials, mean 2" in app.text and "mid cannot be read" in app.prose
        await app.press("escape", "q")
        assert "not recorded yet" in app.prose
        await app.press("enter", "down", "backspace", "6", "enter", *"8 9", "enter", "enter")
        assert [arm["estimate"] for arm in experiment.status().arms] == pytest.approx([2, 5, 8.5])
        assert "top leads" in app.prose and "Estimates: higher is better" in app.text and "[b]x" in app.text
        await app.press("u")
        assert experiment.status().used == 0
        await app.press("U", "home", "down", "down", "down", "e")
        assert experiment.status().used == 6 and "Explain" in app.text


async def test_o_opens_an_experiment_whose_run_sheet_comes_back(experiment):
    async with driving() as app:
        await app.press("o", *"e.toml", "enter", "s")
        sheet = Path("e-batch-1.csv")
        header, *rows = sheet.read_text("utf-8-sig").splitlines()
        sheet.write_text("\n".join([header, *(f"{row}{place % 7}.5" for place, row in enumerate(rows))]))
        await app.press("enter", "enter")
        assert experiment.status().used == len(rows) and "as planned" in app.prose
        await app.press("escape")
        assert "The game" in app.text


def test_an_estimate_stands_where_the_scale_says(experiment):
    experiment.record({"[b]x": [999_990, 1_000_010], "mid": [1_000_090, 1_000_110], "top": [1_000_190, 1_000_210]})
    run = experiment.run()
    view = View(Heading.of_experiment(experiment.state().journal), 0, run, len(run.frames) - 1, is_experiment=True)
    top, mid, low, scale = (line.plain for line in estimates.draw(view, 70, 5))
    assert (low.index("●"), mid.index("●"), top.index("●")) == tuple(
        scale.index(f"╵{label}") for label in ("1M", "1.0001M", "1.0002M")
    )
    assert low.index("├") < low.index("●") < low.index("┤") and low.index("┊") == top.index("●")
