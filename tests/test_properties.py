"""Seeded and quick. HYPOTHESIS_PROFILE=long runs them at length."""

import contextlib
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import takes_any_contexts
from hypothesis import given
from hypothesis import strategies as st

from banditscope.engine import BanditscopeError, Instance, Scenario, load_scenario, run
from banditscope.engine.algorithms import ALGORITHMS, algorithm_class
from banditscope.engine.common.files import BUNDLED
from banditscope.engine.inputs.algorithm_choice import Choice
from banditscope.engine.teaching.explain import explanations
from banditscope.tui.render.captions import Heading
from banditscope.tui.render.panels import sentence, timeline
from banditscope.tui.render.panels.board import PANELS
from banditscope.tui.render.view import View

CHARACTERS = st.characters(exclude_categories=["Cs"])  # Hypothesis's usual ones, which it would take seconds to list


@st.composite
def instances(draw, changing=False):
    count, d = draw(st.integers(1, 7)), draw(st.integers(1, 4))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = (300, count, d) if changing else (count, d)
    # Small whole numbers give ties, copies, zero arms and low rank.
    numbers = draw(st.sampled_from([lambda size: rng.normal(size=size), lambda size: rng.integers(-1, 2, size)]))
    units = 10.0 ** rng.integers(-6, 7, d) if draw(st.booleans()) else 10.0 ** draw(st.integers(-12, 12))
    return Instance(numbers(shape) * units, numbers(d) / units, draw(st.sampled_from([1, 1, 0, 1e-6, 1e4])))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(data=st.data(), horizon=st.integers(1, 300), seed=st.integers(0, 99), log_time=st.booleans())
def test_any_run_adds_up_and_can_be_drawn(algorithm, data, horizon, seed, log_time):
    instance = data.draw(instances(takes_any_contexts(algorithm) and data.draw(st.booleans())))
    result = run(instance, algorithm, horizon=horizon, seed=seed)
    assert result.pulls.sum(axis=1).tolist() == result.t.tolist()
    assert result.t[-1] == horizon
    assert np.isfinite(result.regret).all()
    assert (np.diff(result.regret) >= 0).all()
    for gauge in (gauge for frame in result for gauge in frame.gauges if not gauge.note):
        assert np.isfinite(gauge.level)
        assert np.isfinite(gauge.value) or gauge.value == np.inf

    index, scenario = data.draw(st.integers(0, len(result.frames) - 1)), Scenario.of(instance, horizon)
    view = View(Heading.of(scenario), 0, result, index, c_star=instance.c_star, log_time=log_time)
    for panel in (*PANELS.values(), timeline, sentence):
        assert panel.draw(view, 70, 12)
    for one in explanations(view.frame, instance.names, range(instance.n_arms)):
        assert "–" not in one.arithmetic


@given(instances())
def test_certificates_hold_on_degenerate_instances(instance):
    assert instance.arm_set.design(np.ones(instance.n_arms, bool), np.random.default_rng(0)).gap <= 1e-3
    assert instance.allocation.gap <= 1e-6


def loaded(name, content):
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(BanditscopeError):
        (Path(folder) / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_scenario(Path(folder) / name)


def pieces(*words):
    return st.lists(st.sampled_from(words) | st.text(CHARACTERS, max_size=2), max_size=30).map("".join)


CELLS = ("1", "0", "-2.5", "1,5", "1.234", "1e400", "nan", "name", "x", "Total", " ", '"', *",,,,;;\t\n\n\n\r#")


@given(st.text(CHARACTERS) | st.binary() | pieces(*CELLS))
def test_any_csv_gives_arms_or_our_own_error(content):
    scenario = loaded("any.csv", content)
    assert scenario is None or np.isfinite(scenario.instance.arm_set.features).all()


@given(
    st.lists(st.lists(st.integers(-9, 9), min_size=2, max_size=2), min_size=1, max_size=5),
    st.integers(0, 9),
    pieces(*CELLS),
)
def test_one_spoilt_cell_never_costs_a_row_in_silence(arms, place, junk):
    cells = [[str(x) for x in arm] for arm in arms]
    cells[place // 2 % len(arms)][place % 2] = "".join(c for c in junk if c.isalnum() or c in ".-")
    scenario = loaded("any.csv", "\n".join(",".join(row) for row in [["a", "b"], *cells]))
    assert scenario is None or scenario.instance.n_arms == len(arms)


VALUES = (
    "0",
    "-1",
    "2",
    "1e300",
    "1e-300",
    "nan",
    "inf",
    "true",
    '"x"',
    "[]",
    "[1]",
    "[[1]]",
    "{}",
    "{a=1}",
    "2027-01-02",
    "1" * 30,
)
SOURCES = [
    (BUNDLED / name).read_text(encoding="utf-8")
    for name in ("chu.toml", "random-k3-d2.toml", "optimism-d2-eps0.2.toml")
]


@st.composite
def spoilt_scenarios(draw):
    lines = [line for line in draw(st.sampled_from(SOURCES)).splitlines() if line[:1] not in "#"]
    place = draw(st.integers(0, len(lines) - 1))
    key = draw(st.sampled_from([lines[place].partition("=")[0], "theta", "move", "noise", "arms", "label"]))
    lines[place : place + draw(st.integers(0, 1))] = [f"{key} = {draw(st.sampled_from(VALUES))}"]
    return "\n".join(lines)


@given(st.text(CHARACTERS) | st.binary() | spoilt_scenarios())
def test_any_scenario_gives_a_value_or_our_own_error(content):
    scenario = loaded("any.toml", content)
    assert scenario is None or (scenario.horizon >= 1 and scenario.labels and np.isfinite(scenario.instance.gaps).all())


@given(
    st.text(CHARACTERS) | pieces(*ALGORITHMS, *VALUES, "gamma", "lambda", "radius", "label", "batches", *':::===,"[')
)
def test_any_choice_of_algorithm_gives_one_or_our_own_error(text):
    with contextlib.suppress(BanditscopeError):
        choice = Choice.parse(text)
        assert choice.build()[1].name == choice.name
        assert Choice.parse(choice.text()) == choice


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_parameters_at_the_ends_of_their_ranges_run_or_are_refused(algorithm):
    from banditscope.engine.common.schema import parameters_of

    for key in parameters_of(algorithm_class(algorithm)):
        for value in (0, 1e-300, 1, 1.001, 20, 1000, 1e15, 1e70):
            with contextlib.suppress(BanditscopeError):
                assert run("optimism-d2-eps0.2", f"{algorithm}:{key}={value}", horizon=40).t[-1] == 40
