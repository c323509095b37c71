import json

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from catlab.ngrams import MAX_LENGTH, Ngrams, main_axes

NAMES = ["midwest", "mid west", "the midwest", "south", "deep south", "southern", "new england"]


def test_the_weights_are_scikit_learns():
    oracle = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4)).fit(NAMES)
    ngrams, texts = Ngrams.fit(NAMES), [*NAMES, "southwest", "zzz", ""]
    columns = [oracle.vocabulary_[gram] for gram in ngrams.grams]
    assert len(columns) == len(oracle.vocabulary_)
    expected = oracle.transform(texts).toarray()[:, columns]
    np.testing.assert_allclose(ngrams.transform(texts).toarray(), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("names", "typed"),
    [
        (["São Paulo", "Rio Branco", "Paulo Afonso", "Rio Claro", "São Luís"], "SAO PAULO "),
        (["Москва", "Казань", "Московский", "Казанский"], "москва"),
        (["北京大学", "上海银行", "北京大饭店", "上海大学"], "北京大学院"),
    ],
)
def test_a_respelling_is_nearest_to_its_name_in_any_language(names, typed):
    ngrams = Ngrams.fit(names)
    assert (ngrams.transform(names) @ ngrams.transform([typed]).T).toarray().argmax() == 0


def test_a_row_is_the_same_alone_and_after_storing():
    ngrams = Ngrams.fit(NAMES)
    axes = main_axes(ngrams.transform(NAMES), 3)
    stored = Ngrams(json.loads(json.dumps(ngrams.grams)), ngrams.idf, 2, 4)
    alone = np.vstack([stored.transform([name]) @ axes for name in NAMES])
    np.testing.assert_array_equal(alone, ngrams.transform(NAMES) @ axes)
    assert alone.shape == (len(NAMES), 3)


@pytest.mark.parametrize("texts", [[], ["", " "]])
def test_blank_texts_give_no_columns(texts):
    ngrams = Ngrams.fit(texts)
    assert (ngrams.transform(["a", "new"]) @ main_axes(ngrams.transform(texts), 5)).shape == (2, 0)


def test_only_the_start_of_a_long_text_is_read():
    long = "midwest " * 12_500
    rows = Ngrams.fit([*NAMES, long]).transform([long, long[:MAX_LENGTH]]).toarray()
    np.testing.assert_array_equal(rows[0], rows[1])
