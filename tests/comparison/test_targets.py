import numpy as np
import pandas as pd
import pytest

import catlab
from catlab import CategoryEncoder, CatlabError
from catlab.cli import main
from catlab.comparison.suggestions import likely_target
from catlab.encoders.targets import read_target
from catlab.tables.reading import load_table


def table_of(answers):
    return load_table(pd.DataFrame({"y": answers * 5, "shop": np.arange(5 * len(answers)) % 3}))


@pytest.mark.parametrize("blank", ["NA", "n/a", "NULL", "None", "-", "", "?"])
@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), ("N", "Y"), ("0", "1"), ("False", "True")])
@pytest.mark.parametrize("named", [False, True])
def test_no_answer_is_neither_no_nor_a_third_class(blank, no, yes, named):
    table = table_of([yes, blank, no])
    target = read_target(table, "y", positive=yes if named else None)
    np.testing.assert_array_equal(target.values, [1, np.nan, 0] * 5)
    assert likely_target(table) == "y"


@pytest.mark.parametrize(
    "answers", [["EU", "NA", "AS", "AF"], ["None", "Some", "Much"], ["NA", "EU"]]
)
def test_a_real_answer_that_looks_like_a_blank_is_kept(answers):
    assert read_target(table_of(answers), "y").classes == sorted(answers)


def test_no_answer_can_itself_be_predicted():
    target = read_target(table_of(["yes", "NA", "no"]), "y", positive="NA")
    np.testing.assert_array_equal(target.values, [0, 1, 0] * 5)


def both_encoders(frame, **asked):
    comparison = catlab.compare(
        frame, target="y", columns=["shop"], arms=["target"], folds=2, **asked
    )
    alone = CategoryEncoder("target", smoothing=10, **asked).fit(frame[["shop"]], frame["y"])
    return comparison.encoder(), alone


NEW_SHOP = pd.DataFrame({"shop": ["new"]})
RATINGS = pd.DataFrame({"y": [1, 2, 3, 4, 5] * 40, "shop": list("abcd") * 50})


@pytest.mark.parametrize(("low", "high"), [(2, 10), (-2, -1), (9.5, 10.5), ("900", "1,000")])
def test_the_greater_number_is_the_positive_class(low, high):
    frame = pd.DataFrame({"y": [high, low, low, low] * 5, "shop": list("ab") * 10})
    for encoder in both_encoders(frame):
        assert encoder.transform(NEW_SHOP).tolist() == [[0.25]]


def test_ratings_are_a_quantity_to_compare_and_classes_to_the_encoder():
    assert [each.transform(NEW_SHOP).shape[1] for each in both_encoders(RATINGS)] == [1, 5]


@pytest.mark.parametrize(
    ("asked", "prior"),
    [
        ({"target_type": "continuous"}, [3]),
        ({"target_type": "multiclass"}, [0.2] * 5),
        ({"target_type": "binary", "above": 3}, [0.4]),
        ({"positive": 1}, [0.2]),
    ],
)
def test_the_target_type_is_the_same_to_both(asked, prior):
    for encoder in both_encoders(RATINGS, **asked):
        np.testing.assert_allclose(encoder.transform(NEW_SHOP), [prior])


@pytest.mark.parametrize(
    ("y", "asked", "message"),
    [
        (RATINGS["y"], {"target_type": "binary"}, "5 classes; the limit is 2"),
        (["a", "b"] * 100, {"target_type": "continuous"}, '"a" is not a number'),
        (RATINGS["y"], {"target_type": "ordinal"}, "is not one of"),
        (RATINGS["y"], {"target_type": "continuous", "above": 2}, "binary, not continuous"),
    ],
)
def test_a_target_type_that_does_not_fit_is_refused(y, asked, message):
    with pytest.raises(CatlabError, match=message):
        catlab.compare(RATINGS.assign(y=y), target="y", **asked)
    with pytest.raises(CatlabError, match=message):
        CategoryEncoder(**asked).fit(RATINGS[["shop"]], y)


def test_the_target_type_is_a_flag(tmp_path, capsys):
    RATINGS.to_csv(path := tmp_path / "ratings.csv", index=False)
    asked = "--target y --target-type multiclass --arms none --folds 2 --json"
    assert main(["compare", str(path), *asked.split()]) == 0
    assert '"metric": "auc"' in capsys.readouterr().out
