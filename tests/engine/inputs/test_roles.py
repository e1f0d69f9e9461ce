"""Tables that are easy to misread, each with its right reading."""

import datetime
import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from hypothesis import given
from hypothesis import strategies as st

from banditscope.engine import load_scenario
from banditscope.engine.inputs.spreadsheet.options import TableOptions
from banditscope.engine.inputs.spreadsheet.table import read_table

TABLES = CASES / "tables"
BAKES = ("plain", "sweet", "slow", "rich", "light")
FIRST_BAKE = {"sugar": 100, "minutes": 30, "score": 5.1}


def table(name, **options):
    return read_table(TABLES / name, TableOptions(**options))


def typed(folder, text, **options):
    (folder / "t.csv").write_text(text, "utf-8")
    return read_table(folder / "t.csv", TableOptions(**options))


@pytest.mark.parametrize(
    ("name", "arms", "first_arm", "said"),
    [
        ("02-true-false.csv", 6, {"price": 1, "promo": 1, "sales": 9}, "TRUE = 1"),
        ("03-year-header.csv", ("north", "south", "east", "west"), {"2021": 1.2, "2022": 1.4, "2023": 1.1}, "header"),
        ("04-rownames.csv", tuple("123456"), {"growth": 4, "feed=A": 1, "feed=B": 0, "dose": 1}, "Names: rownames"),
        ("04-run-column.csv", tuple("123456"), {"A": -1, "B": -1}, "Names: Run"),
        ("05-unlabelled-sum.csv", BAKES, FIRST_BAKE, "row 7 left out"),
        ("05-mean-sd.csv", BAKES, FIRST_BAKE, "rows 8 and 9 left out"),
        ("05-summe.csv", tuple("abcde"), {"Zucker": 100, "Minuten": 30, "Note": 5.1}, "row 7 left out"),
        ("08-cp1251.csv", ("первый", "второй", "третий"), {"доза": 1.5, "время": 2}, "1251"),
        ("08-shift-jis.csv", ("一番", "二番", "三番"), {"量": 1.5, "時間": 2}, "932"),
        ("09-none.csv", ("none", "nitrogen", "phosphate", "both", "half"), {"n": 0, "p": 0, "yield": 3.1}, "treatment"),
        ("09-sodium.csv", 5, {"Ca": 8.7, "Na": 13.6, "Mg": 4.4, "hardness": 5.1}, "header in row 1"),
        ("09-sodium-first.csv", 4, {"Na": 13.6, "Mg": 4.4, "hardness": 5.1}, "header in row 1"),
        ("10-plus-minus.csv", 4, {"A": -1, "B": -1, "y": 3}, "+ = 1"),
        ("10-yes-no.csv", tuple("abcde"), {"price": 1, "promo": 1, "sales": 9}, "yes = 1"),
        ("12-fractions.csv", 5, {"a": 1, "b": 0, "c": 0}, "5 arms"),
        ("12-percent-money.csv", tuple("abcd"), {"discount": 0.05, "cost": 1200, "rate": 0.021}, "5% = 0.05"),
        ("13-book.xlsx", 3, {"x": 1, "z": 0}, "header in row 1"),
        ("13-savetxt.csv", 3, {"column 1": 1, "column 2": 0}, "no header"),
        ("13-table.data", 3, {"column 1": 1, "column 2": 0}, "no header"),
        ("14-footnote.csv", tuple("abc"), {"x": 1.5, "z": 2}, "row 6 left out as a note"),
    ],
)
def test_a_table_is_read_rightly_and_aloud(cli, name, arms, first_arm, said):
    printed = cli("design", TABLES / name, "--format", "json")
    names = tuple(printed.json["names"])
    assert arms in (names, len(names))
    assert printed.json["features"] == list(first_arm)
    assert table(name).features[0] == pytest.approx(list(first_arm.values()))
    assert all(words in printed.err for words in (said, *first_arm))


@pytest.mark.parametrize("intercept", [[], ["--intercept"]])
def test_a_factor_stays_in_the_model(cli, intercept):
    found = cli("design", TABLES / "02-factor.csv", "--trials", 6, *intercept, "--format", "json").json
    assert (found["rank"], found["trials"], found["names"][0]) == (4, [1] * 6, "zinc 20")


def test_pandas_own_header_is_asked_about(cli):
    cli("design", TABLES / "03-pandas-header.csv").refused("--header", "--no-header")
    assert len(table("03-pandas-header.csv", header=True).names) == 4


@pytest.mark.parametrize("header", ["item_id", "Unnamed: 0", "RunOrder", "Nr.", "#", "subjectID", ""])
def test_a_rows_label_is_no_feature(folder, header):
    assert typed(folder, f"{header},x\n3,1.5\n1,2\n2,7").feature_names == ("x",)


def test_a_header_alone_does_not_make_a_label(folder):
    assert typed(folder, "index,run,NO\n1.33,5,4\n1.5,2,9\n1.4,5,1").feature_names == ("index", "run", "NO")


def test_fractions_are_exact_and_the_encoding_can_be_set():
    assert table("12-fractions.csv").features[-2:].tolist() == [[0.5, 0.5, 0], [1 / 3] * 3]
    assert table("08-cp1251.csv", encoding="cp1252").names[0] == "первый".encode("cp1251").decode("cp1252")


def test_remarks_and_dates_are_left_out_aloud(folder):
    found = typed(
        folder, "x,Remarks,made,why\n1,,3 May 2026,\n2,late,4 May 2026,\n4,,4 May 2026,it rained\n3,,5 May 2026,"
    )
    assert found.feature_names == ("x",)
    assert "Remarks (free text), made (dates or times) and why (free text)" in found.report


def test_missing_cells_are_counted_at_once_and_can_be_dropped(cli):
    cli("design", TABLES / "11-missing.csv").refused("2 of 7 rows", "1 in z and 1 in y", "--drop-missing")
    assert table("11-missing.csv", drop_missing=True).names == tuple("14567")


def test_an_arm_with_no_outcome_stays_outside_the_fit_and_can_win():
    data = pd.read_csv(TABLES / "16-rates-some-blank.csv", index_col=0)
    instance = load_scenario(TABLES / "16-rates-some-blank.csv", {"outcome": "rate", "intercept": True}).instance
    seen = data.dropna()
    theta = np.linalg.lstsq(np.column_stack((np.ones(len(seen)), seen.iloc[:, :-1])), seen["rate"])[0]
    assert (instance.names, instance.theta) == (tuple(data.index), pytest.approx(theta))
    assert instance.names[instance.means.argmax()] == "H"


def test_visitors_merge_into_arms_and_fit_as_their_weighted_rates_do(cli, folder):
    visitors = pd.read_csv(TABLES / "17-one-row-a-visitor.csv")
    options = ("--intercept", "--format", "json")
    each = cli("design", TABLES / "17-one-row-a-visitor.csv", "--outcome", "bought", *options).json
    assert (sorted(each["names"]), each["features"]) == (list("ABCD"), ["intercept", "price", "video"])

    grouped = visitors.groupby(["name", "price", "video"])["bought"]
    grouped.agg(seen="size", rate="mean").to_csv("rates.csv")
    grouped.agg(visitors="size", bought="sum").to_csv("totals.csv")
    rates = cli("design", "rates.csv", "--outcome", "rate", "--trials-column", "seen", *options).json
    cli("design", "totals.csv", "--outcome", "bought").refused("--totals", "--means")
    totals = cli("design", "totals.csv", "--outcome", "bought", "--totals", *options).json
    assert rates["theta"] == pytest.approx(each["theta"]) == totals["theta"]

    visitors.rename(columns={"name": "variant"}).rename_axis("user_id").to_csv("other.csv")
    assert cli("design", "other.csv", "--outcome", "bought", *options).json["names"] == each["names"]


def test_squares_and_interactions_make_the_full_quadratic(cli, folder):
    grid = list(itertools.product((1, 2, 4), (10, 20, 30), ("red", "blue")))
    text = "a,b,ink\n" + "\n".join(",".join(map(str, row)) for row in grid)
    found = typed(folder, text, intercept=True, squares=["all"], interactions=["a", "b", "b:ink"])
    assert found.feature_names == ("intercept", "a", "b", "ink=red", "a²", "b²", "a×b", "b×ink=red")
    assert found.features.tolist() == [[1, a, b, k == "red", a * a, b * b, a * b, b * (k == "red")] for a, b, k in grid]
    assert len(typed(folder, text, intercept=True, interactions=["all"]).feature_names) == 7
    cli("design", "t.csv", "--squares", "ink").refused("ink", "square")
    cli("design", "t.csv", "--interactions", "a").refused("second column")
    cli("design", "t.csv", "--factors", "a", "--leave-out", "a").refused("two roles")


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n1,1,1",
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n0.5,0.5,0\n0.5,0,0.5\n0,0.5,0.5\n0.333,0.333,0.333",
        "heat,time\n150,12.5\n190,12.5\n150,20.5\n190,20.5\n\n170,16.5",
        "dose\n0\n1\n2\n3",
    ],
    ids=["all at once", "a mixture's centroid", "a centre point", "a count"],
)
def test_a_designs_last_arm_is_no_summary(folder, text):
    assert len(typed(folder, text).names) == len(text.split()) - 1


@given(st.integers(0, 10**6), st.sampled_from(["sum", "mean", "std"]), st.sampled_from(["合計", "Moyenne", ""]))
def test_a_summary_is_found_by_its_values_and_data_are_not(tmp_path_factory, seed, statistic, label):
    folder, rng = tmp_path_factory.mktemp("t"), np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(50, 20, (rng.integers(4, 12), 3)).round(2), columns=list("abc")).rename("r{}".format)
    assert len(typed(folder, data.to_csv()).names) == len(data)
    summary = ",".join([label, *map(str, data.agg(statistic).round(2))])
    assert len(typed(folder, data.to_csv() + summary).names) == len(data)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_reads_as_its_csv_does(cli, folder, suffix):
    data = pd.DataFrame({"name": ["a", "b", "c"], "x": [1.234, 2, -0.5], "on": [True, False, True]})
    data["day"] = datetime.date(2026, 5, 1)
    with pd.ExcelWriter(f"book.{suffix}") as book:
        pd.DataFrame({"Read me": ["first"]}).to_excel(book, sheet_name="About", index=False)
        data.to_excel(book, sheet_name="Arms", index=False, startrow=2, startcol=1)
    found = read_table(folder / f"book.{suffix}", TableOptions())
    assert (found.names, found.features.tolist()) == (tuple("abc"), [[1.234, 1], [2, 0], [-0.5, 1]])

    with pd.ExcelWriter(f"two.{suffix}") as book:
        data.to_excel(book, sheet_name="May", index=False)
        data[:2].to_excel(book, sheet_name="June", index=False)
    cli("design", f"two.{suffix}").refused("'May' and 'June'", "--sheet")
    assert cli("design", f"two.{suffix}", "--sheet", "june", "--format", "json").json["names"] == ["a", "b"]
    (folder / f"bad.{suffix}").write_bytes(b"PK\x03\x04 cut short")
    cli("design", f"bad.{suffix}").refused("workbook")


def test_data_in_the_style_of_sample_sets_need_one_option(cli, folder):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "survived": rng.integers(2, size=80),
            "sex": rng.choice(["male", "female"], 80),
            "age": np.where(rng.random(80) < 0.2, np.nan, rng.integers(1, 70, 80)),
            "deck": np.where(rng.random(80) < 0.8, None, rng.choice(list("ABC"), 80)),
            "alone": rng.random(80) < 0.5,
        }
    )
    data["alive"] = np.where(data["survived"], "yes", "no")
    data.to_csv("ship.csv", na_rep="NA")
    found = cli("design", "ship.csv", "--outcome", "survived", "--drop-missing", "--format", "json").json
    complete = data.dropna(subset="age")
    coded = np.column_stack(
        (complete["sex"] == "female", complete["sex"] == "male", complete["age"], complete["alone"])
    )
    assert found["features"] == ["sex=female", "sex=male", "age", "alone"]
    assert found["theta"] == pytest.approx(np.linalg.lstsq(coded, complete["survived"])[0])


def test_a_design_is_written_as_csv_with_its_settings_and_no_formula(cli, folder):
    (folder / "t.csv").write_text("name,ink,weight\n=1+1,red,1\nb,red,2\nc,blue,1\nd,blue,2")
    lines = cli("design", "t.csv", "--trials", 4, "--format", "csv").out.splitlines()
    assert lines[0] == "arm,ink,weight (setting),weight,variance,trials"
    assert (lines[1].split(",")[:3], lines[1].split(",")[-1]) == (["'=1+1", "red", "1.0"], "1")
