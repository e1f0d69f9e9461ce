import re

import numpy as np
import pytest
from helpers import DEMO, driving

from banditscope.engine import load_scenario, run
from banditscope.engine.common.formatting import number


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_both_sides_stand_at_the_same_round_and_stop_wherever_either_sees_rewards(size):
    scenario = load_scenario(DEMO)
    runs = [run(scenario, name) for name in ("e4", "phased-elimination")]
    async with driving(size=size) as app:
        await app.press("v")
        screen = app.app.screen
        await app.until(lambda: screen.is_ready)
        for now in sorted({*runs[0].t.tolist(), *runs[1].t.tolist()})[1:]:
            await app.press("right")
            assert f"both at round {now:,}" in app.text
            for result in runs:
                regret = result.curve.sampled(np.array([now])).regret[0]
                seen = max(frame.batch for frame in result if frame.t <= now)
                assert re.search(f"{seen} batch(es)? seen, ◆ regret {number(regret)}", app.text)
        await app.press("3", "home", "down")
        await app.until(lambda: screen.is_ready)
        assert ("3 rs-OFUL" in app.text, screen.now) == (True, 200)
        await app.press("escape")
        assert (app.app.screen, app.view.index) == (app.app.first, 0)


async def test_one_algorithm_alone_is_told_how_to_get_a_second():
    async with driving(load_scenario(DEMO).changed(algorithms=["e4"])) as app:
        await app.press("v")
        assert "Press a to add one" in app.text
