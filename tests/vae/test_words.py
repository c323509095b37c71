"""Tags, text, spelling and weights."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from benchmarks.embedding import film_scores, respelt_share
from catlab.errors import CatlabError
from catlab.table.columns.spelling import can_be_misspelt
from catlab.table.reading import load_table
from catlab.vae.inputs import fit_inputs
from catlab.vae.quality import judge_quality
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from tests.support import read, shared


def numbers_of(cells, role):
    table = load_table(pd.DataFrame({"c": cells}), roles={"c": role})
    return fit_inputs(table, "standard").encode(table).numbers


def test_tags_keep_the_distances_between_their_sets_whatever_the_order():
    found = pdist(numbers_of(["a|b", "b | a|a", "a", "c|a|b", "d", None], "tags"))
    sets = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1], [0] * 4])
    expected = pdist(sets / np.sqrt(sets.sum(axis=1, keepdims=True).clip(1)))
    np.testing.assert_allclose(found / found.max(), expected / expected.max(), atol=1e-5)


def test_texts_lie_by_those_spelt_alike_in_any_script():
    texts = [
        "Café du Nord",
        "CAFE DU NORD 2",
        "Красная площадь",
        "красная площ.",
        "東京都",
        "東京都庁",
    ]
    numbers = numbers_of(texts, "text")
    distances = np.linalg.norm(numbers[:, None] - numbers, axis=2)
    assert distances.argsort(axis=1)[:, 1].tolist() == [1, 0, 3, 2, 5, 4]


@pytest.mark.parametrize(
    ("role", "cells"),
    [
        ("text", [None] * 40),
        ("tags", ["|"] * 40),
        ("text", list("ab" * 20)),
        ("text", [f"{n} " + "word " * 20_000 for n in range(40)]),
        ("tags", ["|".join(f"t{n}-{k}" for k in range(300)) for n in range(40)]),
        ("tags", ["|".join(map(str, range(10_000)))] * 39 + ["1"]),
    ],
    ids=["blank", "no tag", "one character", "long", "12,000 tags", "10,000 in a cell"],
)
def test_extreme_cells_give_a_few_numbers_in_bounded_memory(role, cells):
    table = load_table(pd.DataFrame({"c": cells, "x": np.arange(40) / 2}), roles={"c": role})
    tracemalloc.start()
    inputs = fit_inputs(table, "standard")
    numbers = inputs.encode(table).numbers
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(numbers).all()
    assert 1 <= numbers.shape[1] <= 49
    assert peak < 100e6
    assert not any(each.is_news for each in inputs.novelties(table))


def test_blank_text_alone_is_refused():
    table = read("c,k\n,1\n,2\n").with_roles({"c": "text", "k": "ignored"})
    with pytest.raises(CatlabError, match="nothing to learn from"):
        fit_inputs(table, "standard")


@pytest.mark.parametrize("codes", [["M_ID_0a1b", "M_ID_0a1c"], ["117", "1170"], ["KJFK", "KJAX"]])
def test_the_spelling_of_a_code_counts_for_nothing(codes):
    assert not can_be_misspelt(codes)
    inputs = fit_inputs(load_table(pd.DataFrame({"a_code": codes * 5})), "standard")
    assert inputs.nudges(load_table(pd.DataFrame({"a_code": [codes[0] + "0"]}))) == []


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"city_id": -1}, 'weight of "city_id" must be a number from 0 to 100'),
        ({"city_id": float("nan")}, "must be a number"),
        ({"town": 2}, '"town" has a weight, but is not a column'),
        ({"merchant_id": 2}, "not an input of this model"),
        ([2], "Weights map column names to numbers"),
    ],
)
def test_a_bad_weight_gets_a_message(merchants, weights, message):
    with pytest.raises(CatlabError, match=message):
        train(merchants, VAESettings(weights=weights))


def test_a_weight_moves_both_the_vae_and_its_rival(merchants, model, vectors):
    weights = {"city_id": 5, "category_4": 0}
    weighed, _ = train(merchants, VAESettings(epochs=12, latent_size=16, weights=weights))
    assert "category_4" not in weighed.inputs.columns
    before = judge_quality(model, merchants, vectors)
    after = judge_quality(weighed, merchants, weighed.embed(merchants))
    gain = (after.scores - before.scores).loc["city_id"]
    assert min(gain["vae"], gain["pca"]) > 0.05
    assert "Counting your weights" in after.verdict
    scores = after.scores["vae"]
    assert after.mean("vae") == pytest.approx(
        (scores.sum() + 4 * scores["city_id"]) / (len(scores) + 4)
    )


def test_classic_reads_neither_tags_nor_text():
    inputs = fit_inputs(load_table(shared("data/movielens_movies.csv")), "classic")
    assert [(each.column, each.role, each.width) for each in inputs.each] == [
        ("genres", "categorical", 951)
    ]


def test_films_lie_by_films_of_their_genres_and_time():
    path = shared("data/movielens_movies.csv")
    table = load_table(path)
    model, _ = train(table, VAESettings())
    vectors = model.embed(table)
    distinct, jaccard, gap = film_scores(pd.read_csv(path), vectors)
    assert distinct >= 9_500
    assert jaccard >= 0.8
    assert gap <= 10
    card = judge_quality(model, table, vectors).scores["vae"]
    assert card["genres"] == pytest.approx((jaccard - 0.17) / (1 - 0.17), abs=0.03)  # less chance
    assert card["title"] > 0.03


def test_respelt_answers_land_by_their_own():
    survey = pd.read_csv(shared("data/midwest_survey.csv"), dtype="str").iloc[:, 1:4]
    model, _ = train(load_table(survey), VAESettings(epochs=10))
    assert (
        respelt_share(survey, survey.columns[0], lambda rows: model.embed(load_table(rows))) > 0.7
    )
    typed = ["midwestern ", "Midwest", "Great Lakes", "great lake", "South", "Narnia"]
    rows = survey.iloc[[0] * len(typed)].assign(**{survey.columns[0]: typed})
    vectors = model.embed(load_table(rows))
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    assert distances.argsort(axis=1)[:4, 1].tolist() == [1, 0, 3, 2]
