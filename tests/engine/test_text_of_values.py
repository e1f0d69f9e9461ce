import pytest

from banditscope.engine.common.formatting import percent, to_places, with_error
from banditscope.engine.common.value_syntax import typed_value, value_text
from banditscope.engine.inputs.algorithm_choice import Choice


@pytest.mark.parametrize("label", ['5" a, b', "like mine.py", "back\\slash, too"])
def test_a_label_reads_back(label):
    assert Choice.parse(Choice("e4", {"gamma": 2}, label).text()) == Choice("e4", {"gamma": 2}, label)


def test_a_table_of_words_reads_back():
    assert typed_value(value_text({"a": "x", "b": ["y", 1]})) == {"a": "x", "b": ["y", 1]}


def test_figures_claim_no_more_and_no_less_than_is_so():
    assert (percent(0.996), percent(1), with_error(1880.0, 7.6e-14)) == ("99.6%", "100%", "1,880 ± 0")
    assert (to_places(2, 2), to_places(-0.001, 2), to_places(1.234e-9, 11)) == ("2.00", "0.00", "1.23e-9")
