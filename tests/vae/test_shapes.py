"""Default training holds on tables of any shape, whatever the caller has set in Keras."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_expit

from catlab import CategoryEncoder, VAEEmbedder
from catlab.table.reading import load_table
from catlab.vae.history import History, Point, diagnose
from catlab.vae.inputs import fit_inputs
from catlab.vae.saving import dump_model, load_model
from catlab.vae.training import likelihoods
from catlab.vae.training.backend import keras
from catlab.vae.training.masked import _smoothing
from tests.support import FIXTURES


def three_factors(rows, columns):
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(rows, 3))
    cells = factors @ rng.normal(size=(3, columns)) + 2 * rng.normal(size=(rows, columns))
    return pd.DataFrame(cells.round(3)).add_prefix("x")


@pytest.mark.filterwarnings("error:The loss diverged")
@pytest.mark.parametrize("shape", [(40, 300), (250, 400)])
def test_wide_tables_train_and_keep_about_what_pca_keeps(shape):
    frame = three_factors(*shape)
    vae = VAEEmbedder()
    vectors, losses = vae.fit_transform(frame), vae.history_["val_loss"]
    assert losses.iloc[-1] < 1.1 * losses.min()
    assert losses.max() < 2 * losses[0]
    card = vae.quality(frame)
    assert card["vae"].mean() > card["pca"].mean() - 0.05
    assert vectors.shape[1] < len(frame)


@pytest.mark.filterwarnings("error:The loss diverged")
def test_the_masked_preset_trains_on_a_wide_table():
    losses = (
        VAEEmbedder(preset="masked", epochs=12).fit(three_factors(40, 300)).history_["val_loss"]
    )
    assert losses.min() < losses[0]


@pytest.mark.parametrize(
    ("losses", "diverged"),
    [([700, 387, 2_000, 9_130], True), ([700, 387, 3_000, 400], True), ([9_130, 387, 500], False)],
)
def test_a_loss_is_judged_against_its_lowest_so_far(losses, diverged):
    points = [Point(at, 0, 1, 1, 1, loss, loss, 1) for at, loss in enumerate(losses)]
    said = diagnose(History(len(points), points, points), active_dimensions=2)
    assert ["diverged" in each for each in said] == [True] * diverged


@pytest.mark.parametrize(
    ("file", "bound"), [("format-2/model", None), ("format-3/deep", log_expit)]
)
def test_an_older_model_keeps_its_variance(file, bound):
    model = load_model(dump_model(load_model(FIXTURES / f"{file}.catlab")))
    model.arrays["log_variance_kernel"][:], model.arrays["log_variance_bias"][:] = 0, 3
    rows = model.inputs.encode(load_table(FIXTURES / "format-2/shops.csv"))
    np.testing.assert_allclose(model.log_variance(rows), bound(3) if bound else 3, rtol=1e-5)


def test_what_the_bins_share_grows_with_the_columns_and_not_with_their_square():
    def peak(columns):
        inputs = fit_inputs(load_table(three_factors(100, columns)), "masked")
        tracemalloc.start()
        _smoothing(inputs)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(80) < 6 * peak(20)


@pytest.mark.parametrize("preset", ["standard", "masked"])
def test_a_wide_tables_sparse_products_equal_the_dense_ones(preset, monkeypatch):
    frame = three_factors(60, 3).assign(shop=list("abc") * 20)
    dense = VAEEmbedder(preset=preset, epochs=1).fit_transform(frame)
    monkeypatch.setattr(likelihoods, "MAX_DENSE", 0)
    found = VAEEmbedder(preset=preset, epochs=1).fit_transform(frame)
    np.testing.assert_allclose(found, dense, atol=1e-3)


@pytest.mark.parametrize("preset", ["standard", "masked"])
def test_the_callers_precision_changes_nothing_and_is_kept(preset):
    frame = three_factors(60, 3).assign(shop=list("abc") * 20)
    vae = VAEEmbedder(preset=preset, epochs=2)
    expected = vae.fit_transform(frame)
    keras.config.set_dtype_policy("mixed_float16")
    keras.config.set_floatx("float64")
    try:
        vectors = vae.fit_transform(frame)
        if preset == "standard":
            encoded = CategoryEncoder("entity").fit_transform(frame[["shop"]], frame["x0"])
            assert np.isfinite(encoded).all()
        kept = keras.config.dtype_policy().name, keras.config.floatx()
    finally:
        keras.config.set_dtype_policy("float32")
        keras.config.set_floatx("float32")
    assert kept == ("mixed_float16", "float64")
    np.testing.assert_array_equal(vectors, expected)
