import csv
import io

import pytest
from helpers import CASES

VARIANTS = CASES / "tables" / "15-variants.csv"


def test_from_a_table_to_a_verdict(cli, folder):
    made = cli("experiment", "new", "shop.toml", VARIANTS, "--budget", "2e4", "--batches", 2)
    assert made.status == 0 and "The model's columns: intercept" in made.err
    for batch in range(2):
        state = cli("experiment", "next", "shop.toml", "--format", "json").json
        assert (state["batches"], state["done"], state["leader"]) == (batch, False, "C" if batch else None)
        rows = [f"{name},{n},{n // (2 if name == 'C' else 10)}" for name, n in state["next"].items()]
        (folder / "results.csv").write_text("\n".join(["arm,trials,successes", *rows]))
        assert "as planned" in cli("experiment", "record", "shop.toml", "results.csv").err
        cli("experiment", "record", "shop.toml", "results.csv").refused("recorded already", "--again")
    state = cli("experiment", "status", "shop.toml", "--format", "json").json
    assert [state[key] for key in ("used", "done", "next", "sure", "fits_model")] == [20_000, True, None, True, False]
    assert state["chance_best"]["own"] == pytest.approx(1)
    assert "Choose C." in cli("experiment", "status", "shop.toml").out
    cli("experiment", "next", "shop.toml", "--format", "csv").refused("is over")

    frames = cli("shop.toml", "--replay", "--format", "jsonl").lines
    assert {frame["regret"] for frame in frames[:-1]} == {None} and frames[-1]["summary"]["t"] == 20_000
    assert "◆" not in cli("shop.toml", "--replay").out
    assert "Took back batch 2" in cli("experiment", "undo", "shop.toml").out
    assert "Batch 2  to run" in cli("shop.toml", "--replay").out


def test_names_stay_text_through_a_run_sheet(cli, folder):
    (folder / "arms.csv").write_text('name,outcome (old)\n=1+1,3\n"[bold]{x}, y",4\n')
    cli("experiment", "new", "e.toml", "arms.csv", "--budget", 30)
    rows = list(csv.DictReader(io.StringIO(cli("experiment", "next", "e.toml", "--format", "csv").out)))
    assert {row["arm"] for row in rows} == {"'=1+1", "[bold]{x}, y"}
    with open("sheet.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"outcome": int(row["run"]) % 5 + 0.5} for row in rows)
    assert "[bold]{x}, y" in cli("experiment", "record", "e.toml", "sheet.csv").out
    assert "[bold]{x}, y" in cli("e.toml", "--replay").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["e.toml", "--replay", "--horizon", 5], "real experiment"),
        (["compare", "e.toml"], "no truth"),
        (["experiment", "status", "missing.toml"], "No such file"),
        (["experiment", "new", VARIANTS, "x.toml", "--budget", 50], "comes first"),
        (["experiment", "new", "x.toml", VARIANTS, "--budget", 50, "-a", "linucb"], "pay-as-you-go"),
        (["experiment", "new", "x.toml", VARIANTS, "--budget", "many"], "budget"),
        (["experiment", "new", "x.toml", VARIANTS, "--budget", 50, "--batches", 51], "50"),
    ],
)
def test_refusals(cli, folder, words, message):
    cli("experiment", "new", "e.toml", VARIANTS, "--budget", 100)
    cli(*words).refused(message)
    assert [path.name for path in folder.glob("*.toml")] == ["e.toml"]
