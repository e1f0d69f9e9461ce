import pytest
from helpers import DEMO, driving

from banditscope.engine import load_scenario
from banditscope.tui.app.state.knobs import knobs
from banditscope.tui.app.state.session import Session
from banditscope.tui.render.look import Look


async def test_a_number_is_explained_by_key_and_by_click():
    async with driving(size=(80, 24)) as app:
        await app.press("e")
        assert "no number to explain yet" in app.text
        await app.press("right", "right", "e")
        assert all(item in app.text for item in ("Z = Δ̂² / (2·σ²·u)", "stopping statistic", "Source:"))
        await app.press("down")
        assert "log(10000)" in app.text
        await app.press("escape")
        row = next(row for row, line in enumerate(app.text.splitlines()) if "✗   e2" in line)
        await app.pilot.click(offset=(app.text.splitlines()[row - 2].index("weight w") + 7, row))
        await app.until(lambda: "weight w of e2: allocation weight" in app.text)


async def test_pickers_help_and_quit(folder):
    async with driving() as app:
        await app.press("a")
        await app.type("ap-u")
        await app.press("enter", "right")
        assert app.view.run.about.name == "ap-ucb"
        await app.press("o")
        await app.type("k9")
        await app.press("enter")
        assert app.view.scenario.origin == "random-k9-d5"
        await app.press("question_mark")
        assert "Go back a batch" in app.text
        await app.press("escape")
        await app.pilot.press("q")
    assert app.app.return_code == 0


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("o", "nowhere.toml", "No such file"),
        ("a", "e4:gamma=x", "gamma must be"),
        ("a", "x.py", "command line"),
        ("a", "rs-oful:lambda=1e-30", "lambda"),
    ],
)
async def test_bad_input_is_shown_and_the_run_is_kept(folder, key, typed, message):
    async with driving() as app:
        await app.press("right")
        frame = app.view.frame
        await app.press(key)
        await app.type(typed)
        await app.press("enter")
        assert message in app.prose
        assert app.view.frame is frame


async def test_the_algorithms_come_in_groups_and_say_what_is_unconfirmed():
    async with driving(size=(80, 24)) as app:
        await app.press("a")
        assert all(words in app.prose for words in ("Start with", "Buy the cheapest", "Optimism, in phases"))
        await app.press("down", "down", "enter")  # over a heading
        assert app.view.run.about.name == "ap-ucb"
        await app.press("a")
        await app.type("oam")
        await app.until(lambda: "oam unconfirmed" in app.prose and "from memory" in app.prose)


@pytest.mark.parametrize(
    ("algorithm", "name", "way", "nudged"),
    [("linucb:alpha=1", "alpha", -1, 0.7), ("e4", "log_horizon", 1, 2), ("base:batches=3", "batches", -1, 2)],
)
def test_a_nudge_follows_the_parameters_type_and_not_how_its_value_was_typed(algorithm, name, way, nudged):
    scenario = load_scenario(DEMO).changed(algorithms=[algorithm])
    view = Session(None, scenario, Look(), print, print).view
    knob = next(knob for knob in knobs(view) if knob.name == name)
    assert knob.nudged(way).check().algorithms[0].parameters[name] == nudged
