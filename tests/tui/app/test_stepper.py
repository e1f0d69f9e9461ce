import pickle

import pytest
from helpers import DEMO, driving, has_curve

from banditscope.engine import load_scenario
from banditscope.engine.algorithms import ALGORITHMS
from banditscope.engine.common.arrays import pickled
from banditscope.engine.common.formatting import number
from banditscope.tui.background import jobs

SIZES = pytest.mark.parametrize("size", [(120, 36), (80, 24)])


@SIZES
async def test_everything_about_e4_is_on_screen(size):
    async with driving(size=size) as app:
        await app.press("right", "right")
        frame = app.view.frame
        terms = [number(term) for term in frame.columns["term"].values[1:]]
        for item in (
            "design π",
            "weight w",
            "Z term",
            *terms,
            frame.readings["Z"].comparison,
            "e2 and near out: Z ≥ β",
        ):
            assert item in app.text
        for item in ("Regret", "c*·log t", "PhaElimD", "rs-OFUL", "┊", "1 explore", "▶ batch 2: if Z ≥ β"):
            assert item in app.text
        assert frame.say in app.prose
        assert has_curve(app.text)
        assert app.app.first.board.places["regret"].height - 2 >= 9


@SIZES
async def test_the_listing_preset_shows_its_eigenvalue_condition(size):
    async with driving(load_scenario(DEMO).changed(algorithms=["e4:preset=listing"]), size, at="test") as app:
        assert f"λmin(H) {app.view.frame.readings['eigenvalue'].comparison}" in app.text


@SIZES
async def test_everything_about_ap_ucb_is_on_screen(size):
    async with driving(size=size) as app:
        await app.press("p", "right")
        assert "tight radius α 0.5" in app.text
        await app.press("right", "right", "right")
        for gauge in app.view.frame.gauges:
            assert gauge.comparison in app.text
        for item in ("A·d", "d·log C", "log E", "wide radius β 1.1", "independent 2 ≤", "adaptive 1 ≤", "Lemma 4.2"):
            assert item in app.text
        for item in ("estimate", "width", "▶", "× discarded", "RS-UCB", "Regret"):
            assert item in app.text
        assert not any(item in app.text for item in ("design π", "weight w", "c*"))
        await app.press("2", "right")
        assert "det growth" in app.text
        await app.press("p")
        assert app.view.scenario.origin == DEMO


async def test_stepping_back_shows_exactly_what_was_there():
    async with driving() as app:
        for forward, back, count in (("down", "up", 9), ("right", "left", 3), ("pagedown", "pageup", 3)):
            screens = []
            for _ in range(count):
                screens.append(app.text)
                await app.press(forward)
            assert app.view.frame.t == 10_000
            assert len(set(screens)) == count
            for screen in reversed(screens):
                await app.press(back)
                assert app.text == screen


async def test_ends_play_seed_log_time_and_timeline():
    async with driving() as app:
        await app.press("end")
        linear, regret = app.text, app.view.frame.truth.regret
        await app.press("l")
        assert "log time" in app.text
        await app.press("l")
        assert app.text == linear
        await app.pilot.click("Timeline", offset=(linear.splitlines()[1].index("explore"), 0))
        assert (app.view.frame.batch, "commit" in app.text.splitlines()[1]) == (1, False)
        await app.press("end", "n")
        assert (app.view.run.seed, app.view.frame.t) == (2, 10_000)
        assert app.view.frame.truth.regret != regret

        await app.press("home", "minus", "minus", "space")
        assert "playing ×0.25" in app.text
        await app.press("space")
        assert "playing" not in app.text
        await app.press("home", *["plus"] * 6, "space")
        await app.until(lambda: app.view.frame.t == 10_000)


async def test_the_leader_and_its_rival_stay_in_view_while_the_table_scrolls():
    async with driving("random-k50-d20", (80, 24), at="test") as app:
        seen, frame, arms = set(), app.view.frame, app.app.first.board
        for _ in range(50):
            assert f"★ {app.view.names[frame.leader]} " in app.text
            assert f"☆ {app.view.names[frame.rival]} " in app.text
            seen |= set(arms.arms_in_view(app.view))
            await app.pilot.press("j")
        assert seen == set(range(50))
        last = app.text
        await app.press("k")
        assert app.text != last


async def test_a_tiny_window_gets_a_note_and_loses_nothing():
    async with driving(size=(80, 24)) as app:
        await app.press("right")
        before = app.text
        for size in ((20, 5), (1, 1), (80, 24)):
            await app.pilot.resize_terminal(*size)
            await app.pilot.pause(0.1)
            assert ("too small" in app.prose) == (size == (20, 5))
        await app.until(lambda: app.text == before)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
async def test_steps_forwards_and_back_in_the_app(algorithm, monkeypatch):
    monkeypatch.setattr(jobs, "is_light", lambda *_: True)  # a process for each would take a second to start
    async with driving(load_scenario(DEMO).changed(algorithms=[algorithm], horizon=2000), (80, 24)) as app:
        await app.press("right")
        first = app.text
        await app.press("right", "left")
        assert app.text == first
        await app.press("end")
        assert "t = 2,000" in app.text
        assert app.view.frame.say in app.prose
        assert app.view.frame.line is not None
        assert pickle.loads(pickled(app.view.run)).frames[-1].say == app.view.frame.say  # as a process sends it
