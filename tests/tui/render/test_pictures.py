from dataclasses import replace

import numpy as np
import pytest
from helpers import CASES, DEMO

from banditscope.engine import Instance, Scenario, load_scenario
from banditscope.engine.steps.readings import Gauge, Scalar
from banditscope.engine.teaching.reasons import why_c_star
from banditscope.tui.render import chart, layout
from banditscope.tui.render.axes import Axis
from banditscope.tui.render.captions import Heading
from banditscope.tui.render.gauges import meter
from banditscope.tui.render.geometry_data import map_of
from banditscope.tui.render.look import Look
from banditscope.tui.render.panels import timeline
from banditscope.tui.render.panels.board import PANELS
from banditscope.tui.render.view import View

AWKWARD = {
    "one arm": Instance([[1.0]], [1]),
    "one feature": Instance([[1.0], [2], [-1]], [0.1]),
    "zeros": Instance([[0.0, 0], [0, 0]], [0, 0]),
    "copies and ties": Instance([[1.0, 0], [1, 0], [0, 1], [0, 0]], [1, 1]),
    "no noise": Instance([[1.0, 0], [0, 1], [0.8, 0.4]], [1, 0], 0),
    "fewer arms than features": Instance([[1e6, 0, 3, 1], [1e6, 1e-6, 0, 2]], [1, 1e6, 0, 0]),
}


def views(scenario, algorithm):
    play = scenario.changed(algorithms=[algorithm]).play(0)
    result, why = play.run(play.frames()), why_c_star(scenario.instance)
    return [View(Heading.of(scenario), 0, result, index, why_c_star=why) for index in range(len(result.frames))]


def text_of(panel, view, width=76, height=12):
    return "\n".join(line.plain for line in panel.draw(view, width, height))


@pytest.mark.parametrize("algorithm", ["e4", "ap-ucb"])
@pytest.mark.parametrize("name", [*AWKWARD, "year.toml", "price.toml", "neartie.toml"])
def test_every_panel_draws_on_untidy_instances_and_the_layout_fills_the_board(name, algorithm):
    scenario = Scenario.of(AWKWARD[name], 1000) if name in AWKWARD else load_scenario(CASES / "instances" / name)
    frames = views(scenario, algorithm)
    for view in [*frames[:9], frames[-1]]:
        assert not any("nan" in text_of(panel, view, 40, 8).split() for panel in PANELS.values())
        for width, height in ((120, 31), (80, 19), (72, 18)):
            covered = np.zeros((width, height), int)
            for box in layout.places(view, width, height).values():
                covered[box.x : box.x + box.width, box.y : box.y + box.height] += 1
            assert (covered == 1).all()


@pytest.mark.parametrize("seed", range(40))
def test_ticks_are_evenly_spaced_on_screen(seed):
    rng = np.random.default_rng(seed)
    axes = tuple(
        Axis.spanning(rng.normal(size=3) * 10.0 ** rng.integers(-2, 5))
        if seed % 2
        else Axis.around(rng.random(3) * 1e4, log=seed % 4 == 0)
        for _ in "xy"
    )
    lines = [line.plain for line in chart.draw(int(rng.integers(30, 110)), int(rng.integers(6, 28)), axes, [], "dim")]
    rows = [row for row, line in enumerate(lines) if "┤" in line]
    columns = [column for column, character in enumerate(lines[-2]) if character == "┬"]
    assert (len(set(np.diff(rows))), len(set(np.diff(columns)))) == (1, 1)


def test_ticks_between_two_cells_are_evenly_spaced_too():
    axis = Axis(-0.1, 1.1)
    rows = [row for row, line in enumerate(chart.draw(34, 9, (axis, axis), [], "dim")) if "┤" in line.plain]
    assert np.diff(rows).tolist() == [2, 2]


@pytest.mark.parametrize("value", [0.1, 8.3, 8.5, 32, 1e6])
def test_a_thresholds_name_touches_its_mark_and_the_bar_ends_on_the_right_side(value):
    before, after = meter(Gauge("Z", value, Scalar("β", 8.4)), Look(), 40).plain.split("┃")
    assert before.endswith("β") or after.startswith("β")
    assert ("█" in after) == (value > 8.4)


def test_each_region_is_named_after_the_arm_that_is_best_there_from_step_0_on():
    frames = views(load_scenario("optimism-noisy"), "e4")
    for view in frames:
        regions = map_of(view).regions
        assert {"e1", "near"} <= {name for name, _ in regions}
        assert all(view.names[(view.frame.arms @ theta).argmax()] == name for name, theta in regions)
    before, after = (map_of(frames[frames[0].run.find(place)]) for place in ("weights", "test"))
    assert (before.earlier_ellipse, before.is_clear, after.is_clear) == (None, False, True)
    assert after.earlier_ellipse == pytest.approx(before.ellipse)


def test_the_picture_of_the_features_names_each_arm():
    assert all(
        f"● {name}" in text_of(PANELS["features"], views(load_scenario(DEMO), "e4")[0]) for name in ("e1", "e2", "near")
    )


def test_a_hidden_truth_shapes_no_picture():
    pictures = []
    for theta in ([1, 0], [-5, 40]):
        view = replace(views(load_scenario(DEMO).changed(fields={"theta": theta}), "e4")[0], show_truth=False)
        pictures.append([text_of(PANELS[name], view) for name in ("geometry", "why", "features", "intro")])
    assert pictures[0] == pictures[1]


def test_hundreds_of_batches_are_a_picture_of_their_lengths():
    last = views(load_scenario("random-k50-d20"), "rs-oful")[-1]
    line = text_of(timeline, last, 78)
    heights = ["▁▂▃▄▅▆▇█".index(mark) for mark in line if mark in "▁▂▃▄▅▆▇█"]
    assert (last.frame.batch > 200, len(heights) > 25, " rounds" in line) == (True, True, True)
    assert np.mean(heights[:8]) + 3 < np.mean(heights[-8:])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("optimism-noisy --at test --panel geometry", ["near best", "a batch ago"]),
        ("optimism-noisy --at weights --panel weights", ["binds", "cheapest"]),
        ("optimism-noisy --at design --panel weights", ["rank 2"]),
        ("optimism-noisy --at start --panel weights", ["true gaps"]),
        ("chu --at discard --panel tests", ["geometric mean", "discard"]),
    ],
)
def test_a_frame_is_written_for_a_slide(cli, folder, arguments, words):
    assert cli(*arguments.split(), "--figure", "slide.svg").status == 0
    assert all(word in (folder / "slide.svg").read_text("utf-8") for word in words)


def test_a_figure_with_nothing_to_show_is_one_message_and_no_file(cli, folder):
    cli("--at", "start", "--panel", "tests", "--figure", "slide.pdf").refused("no test", "--at")
    cli("chu", "--panel", "weights", "--figure", "slide.pdf").refused("no weights")
    cli("--panel", "weights").refused("--figure")
    assert not list(folder.iterdir())
