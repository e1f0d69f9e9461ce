import itertools
import json

import numpy as np
import pytest
from helpers import ARMS, DEMO, driving, play
from rich.cells import cell_len

from banditscope.engine import Instance, load_scenario, run, solve_allocation, solve_design
from banditscope.engine.algorithms import ALGORITHMS, algorithm_class
from banditscope.engine.common import limits

EACH = pytest.mark.parametrize("algorithm", ALGORITHMS)
BY_BATCHES = [name for name in ALGORITHMS if algorithm_class(name).about.horizon_limit is limits.HORIZON]


DEGENERATE = {
    "a plane in three dimensions": ([[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0]], [1, 0, 5], 1),
    "a repeated column": ([[1, 1, 0], [0, 0, 1], [0.8, 0.8, 0.4]], [1, 0, 0], 1),
    "tied best arms": ([[1, 0], [0, 1], [-1, 0]], [1, 1], 1),
    "tied best arms without noise": ([[1, 0], [0, 1], [-1, 0]], [1, 1], 0),
    "the best arm twice": ([[1, 0], [0, 1], [1, 0]], [1, 0], 1),
    "one arm": ([[1, 2]], [1, 0], 1),
    "one feature": ([[1], [-2]], [1], 1),
    "more features than arms": (np.arange(22).reshape(2, 11) % 3, np.ones(11), 1),
    "a zero arm": ([[1, 0], [0, 0], [0, 1]], [1, 0], 1),
    "a best arm that is zero": ([[1, 0], [0, 0], [0, 1]], [-1, -1], 1),
    "only zero arms": ([[0, 0], [0, 0]], [1, 0], 1),
    "theta zero": (ARMS, [0, 0], 1),
    "noise zero": (ARMS, [1, 0], 0),
    "theta and noise zero": (ARMS, [0, 0], 0),
    "nearly the same arms": ([[1, 0], [1, 1e-9]], [1, 1], 1),
    "90 small features": (np.eye(90) * 1e-20, np.arange(90) * 1e18, 1),
    "90 large features": (np.eye(90) * 1e20, np.arange(90) * 1e-22, 1),
}


@EACH
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_instances_run_to_t(algorithm, case):
    result = run(Instance(*DEGENERATE[case]), algorithm, horizon=200)
    assert result.pulls[-1].sum() == 200
    assert np.isfinite(result.regret).all()
    for frame in result:
        assert all(not np.isnan([gauge.value, gauge.level]).any() for gauge in frame.gauges if not gauge.note)
        assert frame.estimate is None or (frame.estimate.variances >= 0).all()


@EACH
def test_horizons_shorter_than_the_list_of_arms(algorithm):
    for horizon in (1, 2, 3, 7):
        assert run("optimism-d5-eps0.2", algorithm, horizon=horizon).pulls[-1].sum() == horizon


@pytest.mark.parametrize("algorithm", [*BY_BATCHES, "e4:preset=listing", "phased-elimination:schedule=halving"])
@pytest.mark.parametrize("case", ["tied best arms", "a repeated column", "nearly the same arms", "only zero arms"])
def test_a_horizon_of_1e15_where_cost_follows_batches(algorithm, case):
    assert play(algorithm, Instance(*DEGENERATE[case]), 10**15).finish().pulls.sum() == 10**15


def test_designs_work_in_the_span_and_ties_are_named(cli):
    for case in ("a plane in three dimensions", "a repeated column"):
        design = solve_design(DEGENERATE[case][0])
        assert (design.rank, design.max_variance) == (2, pytest.approx(2, rel=1e-3))
    for factor in (1e-4, 1e4):
        assert solve_design(ARMS * factor).weights.tolist() == [0.5, 0.5, 0]
        assert solve_allocation(ARMS * factor, [1 / factor, 0]).c_star == pytest.approx(8, rel=1e-5)
    for command in (["design", DEMO], [DEMO, "--replay"]):
        assert "e1 and e2 tie for best" in cli(*command, "--theta", "-1,-1").out


def test_the_full_quadratic_model_on_a_grid():
    points = np.array(list(itertools.product(np.linspace(-1, 1, 11), repeat=3)))
    pairs = [points[:, i] * points[:, j] for i, j in itertools.combinations_with_replacement(range(3), 2)]
    arms = np.column_stack([np.ones(1331), points, *pairs])
    inverse = np.linalg.inv(arms.T * solve_design(arms).weights @ arms)
    assert np.einsum("ij,jk,ik->i", arms, inverse, arms).max() == pytest.approx(10, rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        *((f"{DEMO} -a {name} --horizon 1e12 --replay", "horizon") for name in ALGORITHMS if name not in BY_BATCHES),
        ("chu -a ap-ucb --horizon 1e12 --replay", "10,000,000"),
        (f"{DEMO} --horizon 1_000_000_000_000_001 --replay", "1,000,000,000,000,000"),
        (f"{DEMO} --horizon 1e300 --replay", "horizon"),
        ("design random-k3-d2 --set K=20001", "20,000"),
        ("design random-k3-d2 --set d=201", "200"),
        ("design random-k3-d2 --set K=10001 --set d=200", "2,000,000"),
        ("design random-k3-d2 --set K=41 --set d=41 --solver cvxpy", "40"),
        ("design random-k3-d2 --set K=5001 --set d=20 --solver cvxpy", "2,000,000"),
        (f"design {DEMO} --set d=1e9", "limit"),
        (f"compare {DEMO} --runs 100001", "100,000"),
        (f"compare {DEMO} --workers 257", "256"),
        (f"sweep {DEMO} --vary noise={'1,' * 31}1 --vary gamma={'1,' * 31}1", "1,000"),
        (f"{DEMO} --replay" + " -a e4" * 31, "30"),
    ],
)
def test_past_a_limit_the_refusal_names_it(cli, arguments, limit):
    cli(*arguments.split()).refused("limit", limit)


@pytest.mark.parametrize(
    ("name", "line", "count", "limit"),
    [("a.csv", "1,2\n", 20_001, "20,000"), ("a.csv", "1,", 201, "200"), ("a.toml", "#", 1_000_001, "1,000,000")],
)
def test_files_past_a_limit_are_refused(cli, folder, name, line, count, limit):
    (folder / name).write_text(line * count)
    cli("design", name).refused(name, "limit", limit)


async def test_users_text_stays_text_and_columns_stay_aligned(cli, folder):
    names = ["dose [/day]", "[/", "=1+1", "日本語", "\x1b[31mred", "{x}"]
    arms = np.random.default_rng(0).random((6, 2)).round(2).tolist()
    (folder / "odd.toml").write_text(
        f'title = "[/b] :smile:"\nhorizon = 999\n'
        f"[instance]\narms = {arms}\ntheta = [1, 0]\nnames = {json.dumps(names)}\n"
        '[[algorithms]]\nname = "e4"\nlabel = "[/i]"'
    )
    shown = [name.replace("\x1b", "�") for name in names]
    for command in (["odd.toml", "--replay"], ["design", "odd.toml"]):
        text = cli(*command).out
        assert all(name in text for name in shown)
        assert "\x1b" not in text
    assert "[/b] :smile:" in cli("compare", "odd.toml", "--runs", 2).out
    async with driving("odd.toml", at="test") as app:
        assert all(name in app.text for name in (*shown, "[/b] :smile:", "[/i]"))
        for key in ("g", "e", "escape", "w", "left", "escape", "question_mark", "escape", "c"):
            await app.press(key)
            assert {cell_len(line) for line in app.text.splitlines()} == {120}


async def test_a_thousand_arms_in_the_app():
    async with driving(load_scenario("random-k9-d5", {"K": 1000}), (80, 24)) as app:
        await app.press("right", "right", "j", "g")
        assert "4 of 1,000" in app.text
        assert f"☆ {app.view.names[app.view.frame.rival]} " in app.text
