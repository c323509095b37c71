import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from catlab import CatlabError, VAEEmbedder
from catlab.embedding.backend import tf

CANNOT_APPLY = {}


@pytest.fixture(autouse=True)
def eagerly():
    """One step on a few rows is over long before its graph would have been built."""
    tf.config.run_functions_eagerly(True)
    yield
    tf.config.run_functions_eagerly(False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_own_checks():
    embedder = VAEEmbedder(epochs=1, latent_size=2, batch_size=512)
    results = check_estimator(embedder, expected_failed_checks=CANNOT_APPLY, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(CANNOT_APPLY)
    assert sum(r["status"] == "passed" for r in results) >= 40


@pytest.mark.filterwarnings("ignore:The latent space collapsed")
def test_an_array_is_matched_by_position_and_another_width_is_refused(merchants, tmp_path):
    frame = merchants.cells.astype("str")[:50]
    VAEEmbedder(epochs=1, batch_size=64).fit(frame).save(tmp_path / "model.catlab")
    embedder = VAEEmbedder.load(tmp_path / "model.catlab")
    np.testing.assert_array_equal(embedder.transform(frame.to_numpy()), embedder.transform(frame))
    for other in (frame.iloc[:, 1:], frame.assign(more=1)):
        with pytest.raises(CatlabError, match="is expecting 22 features"):
            embedder.transform(other.to_numpy())
