import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax
from sklearn.neighbors import NearestNeighbors

from catlab import VAEEmbedder
from catlab.table.reading import load_table
from catlab.vae.architecture import layers
from catlab.vae.inputs import fit_inputs
from catlab.vae.losses import BIN_WEIGHT
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import tf
from catlab.vae.training.deep import DeepVAE
from tests.support import shared


@pytest.mark.parametrize(
    ("preset", "given", "size"), [("deep", None, 2), ("deep", 64, 64), ("standard", None, 64)]
)
def test_the_latent_size_is_the_presets_unless_given(preset, given, size):
    settings = VAESettings(preset, latent_size=given)
    assert settings.for_table(100, {}).latent_size == size
    assert settings.for_table(100, {}).without_defaults(100, {}) == settings


def test_the_loss_is_the_formula_and_the_encoder_reads_no_bin_but_the_blanks():
    rng = np.random.default_rng(0)
    price = np.where(rng.random(200) < 0.2, np.nan, rng.normal(size=200))
    table = load_table(pd.DataFrame({"town": rng.choice(list("abc"), 200), "price": price}))
    inputs, settings = (
        fit_inputs(table, "deep", {"town": 3}),
        VAESettings("deep").for_table(200, {}),
    )
    vae, (codes, ranks) = DeepVAE(inputs, settings), inputs.encode(table)
    outputs = rng.normal(size=(200, inputs.width)).astype(np.float32)

    towns, bins, guess = np.split(outputs, [3, -1], axis=1)
    rows, has_price = np.arange(200), ~np.isnan(price)
    expected = (
        -3 * log_softmax(towns, axis=1)[rows, codes[:, 0]]
        - BIN_WEIGHT * log_softmax(bins, axis=1)[rows, codes[:, 1]]
        + has_price * (guess - ranks)[:, 0] ** 2 / ranks[has_price].var()
    )
    loss = vae.likelihood(*map(tf.constant, [outputs, codes, ranks]))
    np.testing.assert_allclose(loss, expected, rtol=1e-3)

    in_first_bin = codes * np.int32([1, 0])
    before, after = (vae.encode(each, ranks)[0].numpy() for each in (codes, in_first_bin))
    np.testing.assert_array_equal((before == after).all(axis=1), has_price)
    assert layers(inputs, settings)[0].inputs == 3 + 1 + 1  # the towns, a blank and a rank


def test_a_plane_keeps_more_groups_apart_than_it_has_axes():
    rng = np.random.default_rng(0)
    group = rng.integers(8, size=400)
    frame = pd.DataFrame(3 * np.eye(8)[group] + rng.normal(0, 0.1, (400, 8))).add_prefix("x")
    frame[frame < 1] = 0
    embedder = VAEEmbedder(preset="deep", epochs=60)
    z = embedder.fit_transform(frame)
    near = NearestNeighbors(n_neighbors=10).fit(z).kneighbors(return_distance=False)
    assert z.shape == (400, 2)
    assert (group[near] == group[:, None]).mean() > 0.98
    assert ((embedder.inverse_transform(z) > 0) == (frame > 0)).all(axis=1).mean() > 0.98


@pytest.mark.filterwarnings("ignore::UserWarning")  # the notes on its cells
def test_both_dimensions_live_on_a_table_of_few_columns():
    payments = pd.read_csv(shared("data/open_payments_sample.csv"), dtype="str", nrows=900)
    assert VAEEmbedder(preset="deep").fit_transform(payments).std(axis=0).min() > 0.5
