import numpy as np
import pandas as pd
import pytest

from catlab.comparison.question import Question
from catlab.comparison.suggestions import likely_target
from catlab.comparison.targets import read_target
from catlab.tables.reading import load_table


def table_of(answers):
    return load_table(pd.DataFrame({"y": answers * 5, "shop": np.arange(5 * len(answers)) % 3}))


@pytest.mark.parametrize("blank", ["NA", "n/a", "NULL", "None", "-", "", "?"])
@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), ("N", "Y"), ("0", "1"), ("False", "True")])
@pytest.mark.parametrize("named", [False, True])
def test_no_answer_is_neither_no_nor_a_third_class(blank, no, yes, named):
    table = table_of([yes, blank, no])
    target = read_target(table, Question("y", positive=yes if named else None))
    np.testing.assert_array_equal(target.values, [1, np.nan, 0] * 5)
    assert likely_target(table) == "y"


@pytest.mark.parametrize(
    "answers", [["EU", "NA", "AS", "AF"], ["None", "Some", "Much"], ["NA", "EU"]]
)
def test_a_real_answer_that_looks_like_a_blank_is_kept(answers):
    assert read_target(table_of(answers), Question("y")).classes == sorted(answers)


def test_no_answer_can_itself_be_predicted():
    target = read_target(table_of(["yes", "NA", "no"]), Question("y", positive="NA"))
    np.testing.assert_array_equal(target.values, [0, 1, 0] * 5)
