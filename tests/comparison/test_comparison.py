import numpy as np
import pandas as pd
import pytest

import catlab
from catlab.comparison.export import encoded_table
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import run_comparison
from catlab.encoders.entities import join
from catlab.errors import CatlabError
from catlab.table.reading import load_table
from catlab.vae.vectors import Embedding
from tests.support import shared


def problem(frame, **asked):
    return Problem(load_table(frame), Question(**{"target": "paid", "columns": ["shop"], **asked}))


def test_a_unique_id_with_random_labels_scores_chance():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"id": [f"u{n}" for n in range(2_000)], "y": rng.integers(0, 2, 2_000)})
    scores = catlab.compare(frame, target="y", columns=["id"], folds=3).scores
    np.testing.assert_allclose(scores["score"], 0.5, atol=0.03)
    assert scores.loc["target_naive", "train"] == 1
    assert scores["seen"].isna().all()


def test_folds_follow_groups_and_time_inside_and_out(frame):
    for split, is_fair in [
        ({"group": "card"}, lambda a, b: not set(frame["card"][a]) & set(frame["card"][b])),
        ({"time": "day"}, lambda a, b: frame["day"][a].max() < frame["day"][b].min()),
    ]:
        found = problem(frame, **split)
        assert len(found.folds) == 5
        for train, test in found.folds:
            assert is_fair(train, test)
            assert all(is_fair(train[a], train[b]) for a, b in found.training(train).folds)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_holding_out_reaches_the_unseen_share(frame, share):
    for train, test in problem(frame, hold_out=share).folds:
        assert sorted([*train, *test]) == list(range(900))
        assert (~frame["shop"][test].isin(frame["shop"][train])).mean() == pytest.approx(
            share, abs=0.04
        )


@pytest.mark.parametrize(
    ("asked", "chance", "good"),
    [
        ({"target": "paid", "smoothing": None}, 0.5, 0.8),
        ({"target": "size"}, 0.5, 0.72),
        ({"target": "size", "positive": "large"}, 0.5, 0.8),
        ({"target": "amount", "above": 1}, 0.5, 0.8),
        ({"target": "amount"}, 0, 0.5),
    ],
)
def test_each_kind_of_target(frame, asked, chance, good):
    scores = catlab.compare(
        frame, columns=["shop"], arms=["none", "target"], folds=3, **asked
    ).scores
    assert scores.loc["none", "score"] == pytest.approx(chance, abs=0.03)
    assert scores.loc["target", "score"] > good


def test_the_entity_encoding_learns(frame):
    scores = catlab.compare(frame, target="paid", columns=["shop"], arms=["entity"], folds=2).scores
    assert scores.loc["entity", "score"] > 0.78


def test_missing_is_a_level_and_index_labels_change_nothing():
    shops = pd.Series(["a", None, np.nan, pd.NA] * 5 + ["new"], dtype=object)
    frame = pd.DataFrame({"shop": shops, "paid": ["yes", "no"] * 10 + [None]})
    for each in (frame, frame.set_axis([7] * 21)):
        found = problem(each)
        assert encoded_table(found, "frequency", each)["shop_frequency"].tolist() == [
            5,
            15,
            15,
            15,
        ] * 5 + [0]
        assert found.notes == ["Left out for having no target: 1 row."]


def test_the_join_rule():
    found = join(
        pd.Series([7, "7.0", "007", None, "x", "=a"], name="k"),
        pd.Series(["=a", "7", None, 7]),
        "file",
    )
    assert found.positions.tolist() == [1, 1, -1, -1, -1, 0]
    assert "50.0% of rows" in found.note
    assert "repeated in 1 row" in found.note
    with pytest.raises(CatlabError, match=r'No key matches.*"a".*"b"'):
        join(pd.Series(["a"], name="k"), pd.Series(["b"], name="id"), "file")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"target": "amount", "above": 99}, "only one class"),
        ({"target": "shop", "columns": ["card"]}, "80 classes"),
        (
            {"target": "shop", "columns": ["card"], "positive": "s1", "folds": 20},
            "too few for 20 folds",
        ),
        ({"positive": "maybe"}, 'no level "maybe"'),
        ({"columns": ["paid"]}, "cannot also be"),
        ({"features": ["nope"]}, "no column"),
        ({"group": "size"}, "need as many groups"),
        ({"time": "card"}, "dates or numbers"),
        ({"group": "card", "time": "day"}, "one split"),
        ({"encodings": ["embedding"]}, "needs the embedding"),
    ],
)
def test_a_bad_question_gets_its_cause(frame, asked, message):
    with pytest.raises(CatlabError, match=message):
        problem(frame, **asked)


def test_an_embedding_trained_on_the_target_is_refused(frame):
    table = load_table(frame)
    embedding = Embedding(table.ids, np.zeros((900, 2)), trained_on=["shop", "paid"])
    with pytest.raises(CatlabError, match="has seen the answers"):
        Problem(table, Question("paid"), embedding)


def test_the_attributes_never_include_the_target(frame):
    table = load_table(frame[["card", "paid"]])
    results = run_comparison(
        Problem(table, Question("paid", encodings=["attributes"]), attributes=table)
    )
    assert results.mean("attributes") < 0.6


def test_a_giveaway_is_warned_of(frame):
    notes = catlab.compare(
        frame, target="paid", columns=["shop"], features=["amount"], arms=["none"]
    ).notes
    [warning] = [note for note in notes if "all but equals the target" in note]
    assert warning.startswith('"amount"')


def test_the_amazon_figures():
    expected = {"frequency": 0.801, "target_naive": 0.835, "target": 0.858, "target_counts": 0.864}
    path = shared("data/amazon_employee_access.csv")
    scores = catlab.compare(path, target="ACTION", arms=list(expected)).scores["score"]
    assert scores.to_dict() == pytest.approx(expected, abs=0.02)
    assert scores["target"] - scores["target_naive"] >= 0.01
