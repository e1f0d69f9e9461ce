import os
from pathlib import Path

import numpy as np
import pytest
from helpers import driving

from banditscope.engine import load_scenario, run
from banditscope.engine.common import limits
from banditscope.engine.common.files import BUNDLED
from banditscope.engine.inputs.saving import save_scenario

ARMS, NAMES = [[1.5, 0.25], [0.8, 1234.5], [-0.5, 1]], ("low", "médium", "high")
CLEAN = "name,dose,age\nlow,1.5,0.25\nmédium,0.8,1234.5\nhigh,-0.5,1\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
BODY = CLEAN.partition("\n")[2]
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": "\n".join(f'"{line}"'.replace(";", '","') for line in EUROPEAN.splitlines()),
    "thousands": EUROPEAN.replace("1234,5", "1.234,5"),
    "thousands with a space": EUROPEAN.replace("1234,5", "1\u00a0234,5"),
    "a BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": EUROPEAN.encode("cp1252"),
    "a real minus sign": CLEAN.replace("-", "−"),
    "a title": "My arms\n\n" + CLEAN,
    "a padded title": "My arms,,\nExported,2027,\n,,\n" + CLEAN,
    "a title with commas": "Arms, doses, ages, all\n" + EUROPEAN,
    "a title and no header": "My arms\n" + BODY,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "\n".join(f",{line},," for line in CLEAN.splitlines()),
    "spaces and quotes": CLEAN.replace(",", " , ").replace("low ", '"low"'),
    "a row of units": CLEAN.replace("age\n", "age\n,mg,years\n"),
    "the header again": CLEAN.replace("high", "name,dose,age\nhigh"),
    "a total": CLEAN + "Total,1.8,1235.75",
    "a note with a comma": CLEAN + "Source: the book, page two",
    "no header": BODY,
    "no header over the names": CLEAN.removeprefix("name"),
    "R's header": CLEAN.removeprefix("name,"),
    "names last": "dose,age,name\n1.5,0.25,low\n0.8,1234.5,médium\n-0.5,1,high",
}


def saved(folder, content):
    (folder / "arms.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "arms.csv"


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(folder, way):
    scenario = load_scenario(saved(folder, SAVED[way]))
    assert (scenario.instance.arm_set.features.tolist(), scenario.instance.names) == (ARMS, NAMES)
    assert "3 arms, 2 features, names from column" in scenario.made.report


@pytest.mark.parametrize(
    ("content", "arms"),
    [
        ("0,1\n1,0\n0.8,0.4", [[0, 1], [1, 0], [0.8, 0.4]]),
        ("1,2", [[1, 2]]),
        ("dose\n1\n2.5", [[1], [2.5]]),
        ("Doses\ndose\n1\n2.5", [[1], [2.5]]),
        ("a,1\nb,2", [[1], [2]]),
        (",0,1\n0,1.5,2\n1,3,4", [[1.5, 2], [3, 4]]),
        ('"a","b"\n"1",7,8\n"2",5,6', [[7, 8], [5, 6]]),
        ("id,x\n7,1\n9,2", [[1], [2]]),
        ("1;0\n0,8;0,4", [[1, 0], [0.8, 0.4]]),
        ("a,1\n7,2\nc,3", [[1], [2], [3]]),
        ("n,x\nNone,1\nsome,2", [[1], [2]]),
        ("n,x,note\na,1,fine\nb,2,late", [[1], [2]]),
        ("1 0\n0 1", [[1, 0], [0, 1]]),
        ("# x y\n1.0e+00 0.0e+00\n0.0e+00 2.0e+00", [[1, 0], [0, 2]]),
        ('"x" "y"\n"1" 3 4\n"2" 5 7', [[3, 4], [5, 7]]),
        ("n,x,y\na,5 mg,20 °C\nb,10 mg,30 °C", [[5, 20], [10, 30]]),
        ("n,x,y\na,(2.5),½\nb,-£3,1 1/4", [[-2.5, 0.5], [-3, 1.25]]),
        ("f,g\nlo,a\nhi,a\nlo,b\nhi,b", [[0, 1, 0], [1, 0, 0], [0, 1, 1], [1, 0, 1]]),
        ("f,x\nZinc,1\nzinc,2\niron,1\niron.,2", [[0, 1, 1], [0, 1, 2], [1, 0, 1], [1, 0, 2]]),
    ],
)
def test_small_layouts(folder, content, arms):
    assert load_scenario(saved(folder, content)).instance.arm_set.features.tolist() == arms


@pytest.mark.parametrize(
    ("content", "option", "arms"),
    [
        ("1,234;2\n3,456;1", ["--decimal", ","], [[1.234, 2], [3.456, 1]]),
        ("1.234;2\n3.456;1", ["--decimal", ","], [[1234, 2], [3456, 1]]),
        ("x\n1,5\n2,25", ["--decimal", ","], [[1.5], [2.25]]),
        ("name,1,2\na,1,0\nb,0,1", ["--header"], [[1, 0], [0, 1]]),
        ("0,1\n1.0,0.0\n0.5,0.5", ["--no-header"], [[0, 1], [1, 0], [0.5, 0.5]]),
        ("5mg,1\n10mg,2", ["--names", "1"], [[1], [2]]),
        ("a,1\n7,2\n8,3", ["--names", "1"], [[1], [2], [3]]),
        ("day,x\n1,5\n2,3\n3,8\n4,1\n5,9", ["--leave-out", "day"], [[5], [3], [8], [1], [9]]),
        ("dose\n1\n2\n3\n6", ["--skip-footer", "0"], [[1], [2], [3], [6]]),
        ("n,x\ngood,5\npoor,1\naverage,2", ["--skip-footer", "0"], [[5], [1], [2]]),
        ("site,10,20\na,1.5,2.5\nb,0.5,1.5", ["--header"], [[1.5, 2.5], [0.5, 1.5]]),
        ("n,kids\na,0\nb,1\nc,2+", ["--factors", "kids"], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        ("dose temp\n1 100\n2 200", ["--delimiter", "space"], [[1, 100], [2, 200]]),
        ("Doses,March\nx,y\n1,0\n0,1", ["--skip-rows", "1"], [[1, 0], [0, 1]]),
        ("Arms,March\n1,0,0,0", ["--no-header"], [[1, 0, 0, 0]]),
    ],
)
def test_a_doubtful_file_names_the_option_that_settles_it(cli, folder, content, option, arms):
    from banditscope.tui.arguments.to_scenario import scenario_typed

    cli("design", saved(folder, content)).refused("arms.csv", option[0])
    assert scenario_typed(f"arms.csv {' '.join(option)}").instance.arm_set.features.tolist() == arms


@pytest.mark.parametrize(
    ("content", "words"),
    [
        *((CLEAN.replace("0.8", bad), ["row 3", "column 2"]) for bad in ("nan", "inf", "", "O.8", "NA", "1e99", "1_0")),
        (CLEAN.replace(",1234.5", ""), ["row 3", "column 3", "blank"]),
        (CLEAN.replace("1234.5", "1,234.5"), ["row 3", "4 columns"]),
        (CLEAN.replace("low,1.5,0.25", "low,,"), ["row 2", "column 2"]),
        (CLEAN.replace("low,1.5,0.25", "low,x,y"), ["row 2", "column 2"]),
        (EUROPEAN.replace("0,8", "0.8"), ["row 3", "decimal mark"]),
        ("1.O,0\n0.8,0.4\n0,1", ["row 1", "column 1"]),
        ("1,0\n0.8,0.4\nO,1", ["row 3", "column 1"]),
        (",0\n0.8,0.4\n0,1", ["row 1"]),
        ("1\n0.8,0.4\n0,1", ["row 1", "column 2"]),
        (CLEAN + "Total,2.8,1235.75", ["row 5", "Total"]),
        ("n,x\na,5%\nb,10", ["row 3", "same unit"]),
        ("n,x\na,5 mg\nb,1 g", ["row 2", "5 mg"]),
        ("dose,temp\n0,5,20\n1,5,30", ["row 2", "3 columns"]),
        ("", ["nothing"]),
        ("x,y", ["no rows"]),
        (b"PK\x03\x04\x00\x00\x08\x00", ["not a text file"]),
    ],
)
def test_a_faulty_file_is_refused_by_row_and_column(cli, folder, content, words):
    cli("design", saved(folder, content)).refused("arms.csv", *words)


def test_a_run_needs_theta_and_says_what_was_read(cli, folder):
    cli(saved(folder, CLEAN), "--replay").refused("--theta", "--outcome")
    printed = cli("arms.csv", "--theta", "1,0", "--replay", "--format", "jsonl")
    assert "3 arms, 2 features, names from column 1" in printed.err
    assert printed.lines[-1]["summary"]["t"] == 10_000
    assert cli("design", "arms.csv", "--format", "json").json["c_star"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_finds_its_csv_beside_it_however_it_was_saved(folder, encoding):
    (folder / "class").mkdir()
    saved(folder / "class", CLEAN)
    text = 'title = "Größe"\r\nhorizon = 50\r\n[instance]\r\narms = "arms.csv"\r\ntheta = [1, 0]\r\n'
    (folder / "class" / "s.toml").write_bytes(text.encode(encoding))
    scenario = load_scenario("class/s.toml")
    assert (scenario.title, scenario.instance.names) == ("Größe", NAMES)


def test_the_new_scenario_runs_as_it_is_and_is_never_overwritten(cli, folder):
    cli("new", "mine.toml")
    assert run("mine.toml").batches == 3
    cli("new", "mine.toml").refused("exists")


def test_stack_loss_gives_the_textbook_regression():
    instance = load_scenario("stack-loss").instance
    assert instance.theta == pytest.approx([-39.9197, 0.7156, 1.2953, -0.1521], abs=1e-4)
    assert (instance.n_arms, instance.noise) == (21, pytest.approx(3.243, abs=1e-3))


def test_chosen_features_are_fitted_by_the_normal_equations(cli):
    path = BUNDLED / "data" / "penguins.csv"
    data = np.genfromtxt(path, delimiter=",", skip_header=1)
    scenario = load_scenario(path, {"outcome": "body_mass_g", "features": ["flipper_length_mm", 2]})
    arms = data[:, [3, 1]]
    assert scenario.instance.theta == pytest.approx(np.linalg.solve(arms.T @ arms, arms.T @ data[:, 4]))
    assert "342 arms" in scenario.made.report
    assert "Left out: bill_depth_mm (not chosen)" in scenario.made.report
    cli("design", path, "--outcome", "body_mas").refused("'body_mass_g'")


@pytest.mark.parametrize("trials", [4, 5, 12, 1000, 10**12])
def test_whole_trials_sum_to_n_and_measure_every_direction(cli, trials):
    found = cli("design", "stack-loss", "--trials", trials, "--format", "json").json
    arms, counts = load_scenario("stack-loss").instance.arm_set.features, np.array(found["trials"])
    exact, rounded = (np.linalg.det(arms.T * shares @ arms) for shares in (found["weights"], counts / trials))
    assert counts.sum() == trials
    assert found["efficiency"] == pytest.approx(min((rounded / exact) ** 0.25, 1))
    assert found["efficiency"] > max(1 - 2 / trials, 0.7)


def test_too_few_trials_are_refused(cli):
    cli("design", "stack-loss", "--trials", 3).refused("rank 4")


async def test_the_open_dialog_takes_a_csv_and_both_data_sets_run(folder):
    saved(folder, CLEAN)
    async with driving(size=(80, 24)) as app:
        await app.press("o")
        await app.type("arms.csv")
        await app.press("enter")
        assert "--theta" in app.text
        await app.type(" --theta 1,0")
        await app.press("enter")
        assert "3 arms, 2 features, names from column 1" in app.prose
        await app.press("s", "enter")
        assert load_scenario("what-if-1.toml").instance.names == NAMES
        for name in ("stack", "peng"):
            await app.press("o")
            await app.type(name)
            await app.press("enter", "end")
            assert (app.view.run.label, app.view.frame.t) == ("E⁴", app.view.scenario.horizon)


@pytest.mark.parametrize("algorithm", ["lints", "rs-oful", "batched-thompson"])
def test_the_default_ridge_does_not_hide_the_best_arm_in_raw_units(folder, algorithm):
    saved(folder, "sugar,minutes,score\n100,30,7.1\n180,30,5.9\n100,45,6.8\n180,45,5.2\n60,25,7.9\n140,38,6.2")
    assert run(load_scenario("arms.csv", {"outcome": "score", "intercept": True}), algorithm).pulls[-1].argmax() == 4


@pytest.mark.skipif(os.name == "nt", reason="links")
def test_a_scenario_saved_through_a_linked_folder_finds_its_csv(folder):
    (folder / "deep" / "er").mkdir(parents=True)
    (folder / "link").symlink_to(folder / "deep" / "er")
    save_scenario(load_scenario(saved(folder, CLEAN), {"theta": [1, 0]}), Path("link/w.toml"))
    assert load_scenario("link/w.toml").instance.names == NAMES


@pytest.mark.parametrize("header", ["", ",".join("abcdefghijkl") + "\n"])
def test_a_large_table_is_held_to_the_limit_by_its_arms_alone(cli, folder, monkeypatch, header):
    monkeypatch.setattr(limits, "ENTRIES", limits.ENTRIES._replace(most=12 * 250))
    arms = np.random.default_rng(0).integers(1, 99, (251, 12))

    def design(rows, *options):
        (folder / "t.csv").write_text(header + "\n".join(",".join(map(str, row)) for row in rows))
        return cli("design", "t.csv", "--format", "json", *options)

    design(arms).refused("3,000; this is 3,012")
    assert len(design(arms, "--leave-out", 11).json["names"]) == 251
    assert len(design([*arms[1:], arms[1:].sum(axis=0)]).json["names"]) == 250
