import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import DEMO, driving

from banditscope.engine import load_scenario, run
from banditscope.engine.problem.means import Means
from banditscope.tui.arguments.to_scenario import scenario_from
from banditscope.tui.cli import cli as commands


def story(frames):
    return [(frame.say, frame.t, frame.truth.regret) for frame in frames]


async def choose(app, name):
    for _ in range(30):
        row = app.app.screen.query_one("#knobs").view
        if row.knobs[row.place][0] == name:
            return
        await app.pilot.press("right")
    pytest.fail(f"no knob {name}")


async def test_what_if_keeps_the_seed_and_a_ghost_and_can_be_saved_and_reopened(folder):
    async with driving() as app:
        await app.press("end")
        before = app.view.frame.truth.regret
        await app.press("w", "up")
        assert "ε=0.3" in app.text
        assert "━ before" in app.text
        assert (app.view.ghost.regret[-1], app.view.run.seed) == (before, 1)
        for name, typed in (("horizon", "2e4"), ("noise", "0.5"), ("gamma", "1"), ("near", "0.9,0.3")):
            await choose(app, name)
            await app.type(typed)
            await app.press("enter")
        await app.type("0.9")
        await app.press("enter")
        assert "needs 2 numbers" in app.prose
        await app.press("escape", "up")
        changed = load_scenario(DEMO, {"epsilon": 0.3, "noise": 0.5, "move": {"near": [0.9, 0.3]}})
        expected = story(run(changed, "e4", horizon=20_000, gamma=1))
        assert story(app.view.run) == expected

        (folder / "taken.toml").write_text("precious")
        await app.press("s")
        await app.type("taken")
        await app.press("enter")
        assert "exists" in app.text
        assert (folder / "taken.toml").read_text() == "precious"
        await app.press("enter")
        assert story(run("taken.toml")) == expected

        await app.press("y")
        options = commands.commands["open"].make_context("open", shlex.split(app.app.clipboard)[1:]).params
        reopened = scenario_from(
            **{key: options[key] for key in ("scenario", "algorithms", "seed", "horizon", "settings")}
        )
        assert (story(run(reopened)), int(options["at"])) == (expected, app.view.index)


async def test_a_students_file_goes_in_the_command_and_never_in_the_saved_file(cli, folder):
    cli("new", "mine.py")
    async with driving(load_scenario(DEMO).changed(algorithms=["mine.py", "e4"])) as app:
        await app.press("w")
        await choose(app, "pulls_each")
        await app.press("up", "escape", "y")
        assert "-a mine.py:pulls_each=150 -a e4" in app.app.clipboard
        assert app.view.frame.pulls.min() == 150
        await app.press("s", "enter")
    assert [choice.name for choice in load_scenario("what-if-1.toml").algorithms] == ["e4"]


@pytest.mark.parametrize("algorithm", ["e4", "rs-oful:radius=oful"])
async def test_with_the_truth_hidden_two_thetas_with_the_same_rewards_draw_the_same_screens(monkeypatch, algorithm):
    monkeypatch.setattr(Means, "of", lambda self, arms: np.array([1, 0, 0.8]))
    hidden, revealed = [], []
    for theta in ([1, 0], [0, 1]):
        async with driving(load_scenario(DEMO, {"theta": theta}).changed(algorithms=[algorithm])) as app:
            screens = []
            for key in (
                "t",
                "right",
                "right",
                "e",
                "down",
                "escape",
                "g",
                "end",
                "w",
                "left",
                "left",
                "left",
                "left",
                "escape",
            ):
                await app.press(key)
                screens.append(app.app.export_screenshot())
            hidden.append(screens)
            await app.press("t")
            revealed.append(app.text)
    assert hidden[0] == hidden[1]
    assert revealed[0] != revealed[1]


async def test_geometry_at_two_dimensions_and_above():
    async with driving(load_scenario(DEMO).changed(algorithms=["e4:first_rate=25"]), (80, 24)) as app:
        await app.press("g")
        assert all(item in app.text for item in ("e1 best", "e2 best", "near best", "◆"))
        await app.press("right")
        assert all(item in app.text for item in ("crosses a boundary", "near", "+"))
        await app.press("right")
        assert "e1 is best all over the ellipse" in app.text
    async with driving("optimism-d5-eps0.2", (80, 24), at="test") as app:
        await app.press("g")
        assert f"across: e1's mean  up: {app.view.names[app.view.frame.rival]} − e1" in app.text


async def test_geometry_zooms_in_on_an_ellipse_too_small_to_see():
    async with driving(load_scenario(DEMO).changed(algorithms=["phased-elimination"], horizon=1e12), at="end") as app:
        await app.press("g")
        assert "best all over the ellipse  zoomed" in app.text


async def test_playing_it_yourself():
    async with driving(size=(80, 24)) as app:
        await app.press("m")
        game = app.app.screen.game
        assert sorted(game.bandit.arms.tolist()) == sorted(app.view.frame.arms.tolist())
        await app.press("d", "enter")
        await app.press("e", "4", "0", "5", "backspace", "right", "down", "left", "enter")
        assert (game.bandit.batches, game.bandit.t) == (2, 60 + 50 + 30 + 40)
        assert not any(item in app.text for item in ("true gap", "Regret"))
        await app.press("c")
        assert game.ledger.regret == pytest.approx(game.bandit.pulls @ game.instance.gaps)
        assert all(item in app.text for item in ("1 You:", "2 E⁴:", "true gap", "in 3 batches"))
        await app.press("n")
        assert not np.allclose(app.app.screen.game.instance.theta, game.instance.theta)
        await app.press("escape", "p", "m")
        assert "needs a fixed set of arms" in app.prose


async def test_zoom_themes_ascii_and_the_svg(folder):
    async with driving(at="test") as app:
        whole = app.text
        for title in ("Arms", "Tests", "Regret", "Geometry: where θ may be", "E⁴"):
            await app.press("z")
            assert [line[: 4 + len(title)] for line in app.text.splitlines() if "╭" in line] == [f"╭─ {title} "]
        await app.pilot.resize_terminal(50, 14)
        await app.until(lambda: "▶ batch 2" in app.text and "too small" not in app.text)
        await app.pilot.resize_terminal(120, 36)
        await app.press("escape")
        await app.until(lambda: app.text == whole)

        await app.press("d")
        assert not app.app.current_theme.dark
        await app.press("S", "S")
        for name in ("banditscope-1.svg", "banditscope-2.svg"):
            assert "Regret" in "".join(ElementTree.parse(folder / name).getroot().itertext())

        await app.press("A")
        assert "Z >= beta" in app.text
        for key in ("g", "e", "escape", "w", "escape", "question_mark", "escape", "m"):
            await app.press(key)
            assert app.text.isascii(), key


async def test_the_what_if_strip_reaches_other_worlds_and_saves_them(folder):
    async with driving() as app:
        await app.press("w", *["left"] * 9, "up")
        assert ("outliers" in app.text, "c*" in app.text) == (True, False)
        await app.press("up", "right", "up", *["right"] * 3, "up", "escape", "s", "enter")
        regret = app.view.frame.truth.regret
    saved = load_scenario("what-if-1.toml")
    assert {key: saved.fields[key] for key in ("rewards", "misfit", "shuffle")} == {
        "rewards": "bernoulli",
        "misfit": 0.1,
        "shuffle": True,
    }
    assert run(saved).regret[-1] == regret


async def test_a_stray_key_does_not_cost_a_what_if():
    async with driving() as app:
        await app.press("w", "up", "escape", "p", "p", "enter", "escape")
        assert ("ε=0.3" in app.text, app.view.frame.t) == (True, 10_000)


@pytest.mark.parametrize("before", [[], ["enter"]], ids=["at the start", "in a lesson"])
async def test_enter_pressed_too_often_keeps_an_edit_and_even_a_lesson_does_not_lose_it(before):
    async with driving("optimism-noisy") as app:
        await app.press(*before, "w", "right")
        await app.type("1e6")
        await app.press(*["enter"] * 5)
        assert (app.view.run.horizon, app.app.first.tutor.lesson) == (10**6, None)
        assert "what-if is kept" in app.text
        await app.press("L", "enter")
        await app.until(lambda: len(app.app.first.tutor.pages) > 1)
        await app.press("right")
        assert app.view.run.horizon == 10**4
        await app.press("o")
        await app.type("last")
        await app.press("enter")
        assert app.view.run.horizon == 10**6
