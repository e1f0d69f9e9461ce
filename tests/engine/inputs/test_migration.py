"""A scenario of format 1 whose table would now be read another way still gives the instance that it gave."""

from pathlib import Path

import pytest

from banditscope.engine import load_scenario
from banditscope.engine.inputs.saving import save_scenario


def stored(folder, table, fields, encoding="utf-8"):
    (folder / "t.csv").write_text(table, encoding)
    (folder / "s.toml").write_text(f'horizon = 100\n[instance]\narms = "t.csv"\n{fields}', "utf-8")
    return load_scenario("s.toml")


@pytest.mark.parametrize(
    ("table", "fields", "names", "first_arm"),
    [
        ("Run,A\n1,5\n2,7", "theta = [1, 2]", ("x0", "x1"), [1, 5]),
        ("metal,t\nzinc,1\nzinc,2\niron,1", "theta = [1]", ("zinc #0", "zinc #1", "iron"), [1]),
        ("Run,metal,t\n1,a,1\n2,a,2\n3,b,1", "theta = [1, 2, 3]\nintercept = true", ("a #0", "a #1", "b"), [1, 1, 1]),
        ("name,x\na,1\na,1\nb,2", "theta = [1]", ("a #0", "a #1", "b"), [1]),
        ("x,y\n1,2\n1,3\n2,4", 'outcome = "y"\n[instance.move]\nx2 = [3]', ("x0", "x1", "x2"), [1]),
        ("0,1,2\n1,0,0", "theta = [1, 0, 0]", ("x0", "x1"), [0, 1, 2]),
        ("day,x,y\n1,5,2\n2,3,1\n3,8,7\n4,1,1\n5,2,4", 'outcome = "y"', ("x0", "x1", "x2", "x3", "x4"), [1, 5]),
        ("metal,t,y\nzinc,1,2\nzinc,2,5\niron,1,3", 'outcome = "y"', ("zinc #0", "zinc #1", "iron"), [1]),
    ],
)
def test_it_opens_as_it_did_and_is_saved_so(folder, table, fields, names, first_arm):
    scenario = stored(folder, table, fields)
    save_scenario(scenario, Path("again.toml"))
    for instance in (scenario.instance, load_scenario("again.toml").instance):
        assert (instance.names, instance.arm_set.features[0].tolist()) == (names, first_arm)
    assert not scenario.is_changed


def test_a_header_keeps_its_spelling(folder):
    scenario = stored(folder, "name,x,cost £\na,1,2\nb,2,5", 'outcome = "cost £"\nfeatures = ["x"]', "cp1252")
    assert scenario.instance.theta == pytest.approx([12 / 5])


def test_a_file_that_does_not_depend_on_the_old_reading_gains_the_new_one(folder):
    table = "metal,t,y\nzinc,1,2\nzinc,2,5\niron,1,3\niron,2,4"
    assert stored(folder, table, 'outcome = "y"').made.feature_names == ("metal=iron", "metal=zinc", "t")
    assert stored(folder, table, 'outcome = "y"\ntheta = [1, 2, 3]').instance.dimension == 3
