"""A kind of column needs only its own file and its entry in the registry."""

import numpy as np
import pandas as pd
import pytest

from catlab import CategoryEncoder, VAEEmbedder
from catlab.table.columns.facets import Filter
from catlab.table.columns.levels import one_hot
from catlab.table.kinds import KINDS
from catlab.table.reading import load_table
from catlab.table.review import review, summarise
from tests.table import colour

RGB = np.random.default_rng(0).integers(256, size=(120, 3), dtype=np.uint8)
PAINTS = pd.DataFrame(
    {
        "paint_id": range(len(RGB)),
        "shade": [f"#{each.tobytes().hex()}" for each in RGB],
        "finish": ["matt", "gloss"] * (len(RGB) // 2),
    }
)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(KINDS, "colour", colour.KIND)


def test_it_is_recognised_coloured_and_filtered():
    table = load_table(PAINTS)
    assert [each.role for each in summarise(table)] == ["id", "colour", "categorical"]
    assert review(table) == []
    facet, lightness = table.facet("shade"), RGB.mean(axis=1) / 255
    assert facet.colours().ranks.argmax() == lightness.argmax()
    np.testing.assert_array_equal(facet.keeps(Filter(low=0.5)), lightness >= 0.5)


def test_it_is_trained_on_saved_and_loaded(tmp_path):
    embedder = VAEEmbedder(epochs=1).fit(PAINTS)
    embedder.save(tmp_path / "model")
    vectors = VAEEmbedder.load(tmp_path / "model").transform(PAINTS)
    np.testing.assert_array_equal(vectors, embedder.transform(PAINTS))
    assert len(np.unique(vectors, axis=0)) == len(PAINTS)


def test_as_an_attribute_it_tells_about_new_categories(tmp_path):
    ids = np.arange(100).repeat(5)
    encoder = CategoryEncoder(attributes=PAINTS, on="paint_id")
    encoder.fit(pd.DataFrame({"paint_id": ids}), RGB[ids, 0] > 127).save(tmp_path / "encoder")
    new = CategoryEncoder.load(tmp_path / "encoder").transform(PAINTS[["paint_id"]][100:])
    assert np.corrcoef(np.asarray(new)[:, 0], RGB[100:, 0])[0, 1] > 0.8


@pytest.mark.parametrize("codes", [[2, -1, 0], [[0, 3], [-1, 2], [-1, -1]], []])
def test_one_hot_sets_each_code_and_nothing_for_minus_one(codes):
    expected = [[float(at in np.atleast_1d(row)) for at in range(4)] for row in codes]
    assert one_hot(np.array(codes, int), 4).toarray().tolist() == expected
