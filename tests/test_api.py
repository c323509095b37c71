import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import catlab
from catlab import VAEEmbedder
from catlab.table.synthetic import synthetic_merchants

FRAME = synthetic_merchants(400)


def test_the_public_names():
    assert [getattr(catlab, name).__name__ for name in catlab.__all__] == [
        *("CategoryEncoder", "CatlabError", "TableEncoder", "VAEEmbedder"),
        *("check", "compare", "fill", "segment", "simulate"),
    ]


@pytest.mark.filterwarnings("ignore:Column")
def test_it_clones_and_works_in_a_pipeline():
    embedder = VAEEmbedder(epochs=10, latent_size=16, roles={"city_id": "ignored"})
    assert clone(embedder).get_params() == embedder.get_params()
    with pytest.raises(NotFittedError):
        embedder.transform(FRAME)
    y = FRAME["category_4"]
    pipeline = make_pipeline(embedder, LogisticRegression()).fit(FRAME[::2], y[::2])
    assert pipeline.score(FRAME[1::2], y[1::2]) > 0.9
    assert len(embedder.history_) == 10
    frame = embedder.set_output(transform="pandas").transform(FRAME[5:8])
    assert (list(frame.index), list(frame)) == ([5, 6, 7], [f"z{n}" for n in range(16)])


def test_new_rows_saving_and_pickling(tmp_path):
    embedder = VAEEmbedder(epochs=2)
    vectors = embedder.fit_transform(FRAME)
    np.testing.assert_allclose(embedder.transform(FRAME.iloc[[7], ::-1]), vectors[[7]], atol=1e-4)
    with pytest.warns(UserWarning, match="has 2 rows with a new level"):
        assert np.isfinite(
            embedder.transform(FRAME[:2].assign(city_id=9_999, category_4="?!"))
        ).all()
    with pytest.raises(catlab.CatlabError, match="none of the model's columns"):
        embedder.transform(pd.DataFrame({"other": [1]}))
    assert embedder.transform(FRAME[:0]).shape == (0, 64)

    embedder.save(tmp_path / "model.catlab")
    for copy in (VAEEmbedder.load(tmp_path / "model.catlab"), pickle.loads(pickle.dumps(embedder))):
        np.testing.assert_array_equal(copy.transform(FRAME), vectors)
