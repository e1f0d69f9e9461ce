"""compare and sweep from Python, on families and on several scenarios, and their tables."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from helpers import ARMS, DEMO

from banditscope.engine import BanditscopeError, Instance, Step, compare, load_scenario, run, sweep
from banditscope.engine.studies import study

FAMILY = load_scenario("random-k5-d3", {"redraw": True, "shuffle": True}).changed(seed=5)
NOTEBOOK = Path(__file__).parents[3] / "docs" / "example.ipynb"


def test_a_family_is_pooled_keeps_each_c_star_and_its_worst_run_can_be_opened():
    result = compare(FAMILY, ["e4", "pay-as-you-go"], runs=8)
    runs = pd.DataFrame(result.runs)
    for row in runs.itertuples():
        alone = FAMILY.changed(seed=row.seed)
        assert (row.regret, row.c_star) == (run(alone, row.algorithm).regret[-1], alone.instance.c_star)
    assert runs.c_star.nunique() == 8
    assert run(FAMILY, "e4", seed=result.rows[0]["seeds_worst"]).regret[-1] == result.rows[0]["regret_max"]
    assert all(line.slot is not None for line in result.pictures[0][1][0].lines)  # no one c* to draw


def test_rows_are_those_of_the_csv_and_several_scenarios_share_one_table(cli):
    names = [DEMO, "clicks"]
    printed = cli("compare", *names, "-a", "e4", "-a", "base", "--runs", 5, "--format", "csv").out
    ours, theirs = pd.DataFrame(compare(names, ["e4", "base"], runs=5).rows), pd.read_csv(io.StringIO(printed))
    pd.testing.assert_frame_equal(*(frame.drop(columns="cpu_seconds_per_run") for frame in (ours, theirs)))
    assert ours.scenario.tolist() == [DEMO, DEMO, "clicks", "clicks"]
    assert ours.regret_mean[2] == compare("clicks", "e4", runs=5).rows[0]["regret_mean"]
    assert "scenario" in cli("compare", *names, "chu", "--runs", 2).out


def test_curves_share_one_grid_and_end_at_the_regret():
    result = compare(DEMO, ["e4", "rs-oful"], runs=4)
    curves = pd.DataFrame(result.curves).pivot(index="t", columns="label", values="regret_mean")
    assert not curves.isna().any().any()
    assert curves.iloc[-1].tolist() == pytest.approx([row["regret_mean"] for row in result.rows], rel=1e-6)


@dataclass
class Counts:
    each: int = 10
    plays: int = 0

    def play(self, bandit):
        self.plays += 1
        bandit.pull([self.each * self.plays] * bandit.n_arms)
        yield Step("look", "Looked.")
        bandit.pull_arm(0, bandit.remaining)


def test_an_object_is_copied_for_each_run_and_its_fields_can_be_swept():
    given = Counts()
    rows = sweep(DEMO, given, vary={"each": np.array([10, 20]), "horizon": [1e4]}, runs=3).rows
    assert [(row["point_each"], row["regret_max"]) for row in rows] == [
        (10, pytest.approx(12)),
        (20, pytest.approx(24)),
    ]
    assert given.plays == 0
    assert sweep(Instance(np.eye(2), [1, 0]), "e4", vary={"horizon": [100]}, runs=2).rows[0]["c_star"] == pytest.approx(
        2
    )


def test_a_class_that_no_worker_can_import_gives_the_same_results_there(monkeypatch):
    class Local:
        def play(self, bandit):
            bandit.pull(np.random.multinomial(bandit.horizon, np.random.dirichlet(np.ones(bandit.n_arms))))
            yield Step("all", "At random.")

    monkeypatch.setattr(study, "WORTH_WORKERS_SECONDS", 0)
    assert compare(FAMILY, Local, runs=12, workers=2).runs == compare(FAMILY, Local(), runs=12, workers=1).runs


def test_displays_are_short():
    result, played = sweep(DEMO, "e4", vary={"epsilon": np.linspace(0.1, 0.5, 30)}, runs=1), run(DEMO, "e4")
    assert (len(repr(result).splitlines()), "18 rows more" in repr(result)) == (15, True)
    assert repr(played) == "<Run of E⁴, seed 1: 10,000 rounds in 3 batches, regret 241; 10 frames>"
    assert max(len(repr(one)) for one in (played.frames[8], FAMILY, FAMILY.instance)) < 200


def test_labels_stay_text_in_every_table(cli):
    label = r"[x] 5% & $a_b$ \input{f} <b>|*~^#"
    result = compare(DEMO, {label: "e4", "=1+1": "base"}, runs=2)
    latex, markdown = result.to_latex().splitlines(), result.to_markdown().splitlines()
    assert latex[5].startswith(
        r"{[}x] 5\% \& \$a\_b\$ \textbackslash{}input\{f\} \textless{}b\textgreater{}\textbar{}{*}\textasciitilde{}"
        r"\textasciicircum{}\# &"
    )
    assert markdown[2].startswith(r"| \[x\] 5% \& \$a\_b\$ \\input{f} \<b\>\|\*\~^# |")
    assert "<b>" not in result._repr_html_()
    assert [row["label"] for row in csv.DictReader(io.StringIO(result.to_csv()))] == [label, "'=1+1"]
    printed = cli("compare", DEMO, "--runs", 2, "--format", "latex").out
    assert printed.startswith("% Regret") and "T=10,000" in printed
    assert (printed.isascii(), "E$^4$" in printed) == (True, True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: compare([], "e4"), "at least one"),
        (lambda: compare(DEMO, [3]), "play method"),
        (lambda: compare(DEMO, statistic="mode"), "statistic"),
        (lambda: compare(DEMO, workers=2, scheduler="tcp://127.0.0.1:1"), "not both"),
        (lambda: sweep(DEMO, vary={"horizon": 100}), "list of values"),
        (lambda: sweep(DEMO, vary={"horizon": []}), "no value"),
    ],
)
def test_bad_arguments_are_one_message(call, words):
    with pytest.raises(BanditscopeError, match=words):
        call()


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # of zmq, on Windows
def test_the_example_notebook_runs_in_a_real_kernel(folder):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, kernel_name="python3").execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/png", "text/html"} <= {kind for output in outputs for kind in output.get("data", {})}
    assert any("\\begin{tabular}" in output.get("text", "") and "Greedy" in output["text"] for output in outputs)


def test_a_sweep_shows_each_setting_whole_and_no_label_contradicts_it():
    swept = sweep(
        DEMO, ["base:batches=2", "base:batches=4"], vary={"batches": [6], "epsilon": [0.1001, 0.1004]}, runs=2
    )
    table = swept.table()
    assert table.headers[:2] == ["batches (setting)", "epsilon"] and "batches" in table.headers
    assert [row[:3] for row in table.rows[1:3]] == [["6", "0.1001", "BaSE (2)"], ["6", "0.1004", "BaSE (1)"]]
    assert (swept.rows[0]["point_batches"], swept.runs[0]["batches (setting)"]) == (6, 6)


def test_instances_without_names_are_told_apart_and_cannot_be_swept():
    first, second = (Instance(ARMS, theta) for theta in ([1, 0], [0, 1]))
    rows = compare([first, second], "base", horizon=100, runs=2).rows
    assert [row["scenario"] for row in rows] == ["instance (1)", "instance (2)"]
    with pytest.raises(BanditscopeError, match="An Instance is fixed"):
        sweep(first, "base", vary={"noise": [1, 2]}, horizon=100)
