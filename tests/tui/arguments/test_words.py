"""Words as they are typed in the app, and as they are copied from it."""

from pathlib import PureWindowsPath

import pytest

from banditscope.engine.inputs.saving import _seen_from
from banditscope.tui.arguments.to_command import quoted_for_powershell
from banditscope.tui.arguments.to_scenario import results_typed


def test_a_backslash_is_part_of_a_path():
    name, options = results_typed(r"""C:\course\day 1.csv --sheet a\b --outcome "time #2" """)
    assert (name, options["sheet"], options["outcome"]) == (r"C:\course\day 1.csv", r"a\b", "time #2")


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\course\arms.csv", r"C:\course\arms.csv"),
        ("e4:preset=listing", "e4:preset=listing"),
        ("theta=[1,0]", '"theta=[1,0]"'),
        ("my arms.csv", '"my arms.csv"'),
        ("Ann's $5.csv", "'Ann''s $5.csv'"),
        ("", '""'),
    ],
)
def test_quoting_for_powershell(word, quoted):
    assert quoted_for_powershell(word) == quoted


def test_a_table_on_another_drive_is_saved_by_its_whole_path():
    saved = _seen_from(PureWindowsPath("C:/course"), PureWindowsPath("D:/data/arms.csv"))
    assert PureWindowsPath(saved) == PureWindowsPath("D:/data/arms.csv")
