import numpy as np
import pandas as pd
import pytest

from catlab import CatlabError, VAEEmbedder
from catlab.table.columns.scales import MAX_VALUES, QuantileBins
from catlab.vae.decoding import reconstruction
from catlab.vae.decoding.decoder import DecodedRows, Decoder
from catlab.vae.decoding.latent_use import Posteriors
from catlab.vae.decoding.realism import likeness, strength
from catlab.vae.decoding.sampler import SampleSettings, sample
from catlab.vae.history import History, Point
from catlab.vae.inputs import fit_inputs
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import tf
from catlab.vae.training.loop import Trainer
from tests.shops import STATE_OF, clean_shops
from tests.support import FIXTURES


@pytest.fixture
def embedder(masked, tmp_path):
    (tmp_path / "model.catlab").write_bytes(dump_model(masked))
    return VAEEmbedder.load(tmp_path / "model.catlab")


def untrained(table, preset):
    """With every weight moved from its start, so that no term is 0 by chance."""
    settings = VAESettings(preset, latent_size=8).for_table(len(table), {})
    trainer, rng = Trainer(fit_inputs(table, preset), settings, 10), np.random.default_rng(0)
    for weights in trainer.vae.trainable_variables:
        weights.assign_add(rng.normal(0, 0.05, weights.shape).astype(np.float32))
    return trainer


@pytest.mark.parametrize("preset", ["standard", "deep", "classic", "masked"])
def test_a_saved_model_decodes_as_keras_does(shops, preset):
    trainer = untrained(shops, preset)
    batch = trainer.inputs.encode(shops)
    model = load_model(dump_model(trainer.snapshot(batch, shops)))
    mean, log_variance = (each.numpy() for each in trainer.vae.encode(*map(tf.constant, batch)))
    np.testing.assert_allclose(model.mean(batch), mean, atol=1e-4)
    np.testing.assert_allclose(model.log_variance(batch), log_variance, atol=1e-4)
    np.testing.assert_allclose(model.decode(mean), trainer.vae.decode(mean), atol=1e-4)

    # However wild the point, each cell is one that the table had, and keeps its type.
    rows = Decoder(model).rows(30 * np.random.default_rng(0).normal(size=(50, 8)))
    for name, cells in rows.written.items():
        assert set(cells.dropna()) <= {*shops[name].texts, *shops[name].levels.categories}
    assert [rows.typed[name].dtype.kind for name in ["staff", "price", "opened"]] == list("ifM")


def test_a_hidden_or_blank_cell_teaches_the_encoder_nothing_and_a_blank_is_not_scored(shops):
    trainer = untrained(shops, "masked")
    codes, numbers = trainer.inputs.encode(shops)
    noise = np.random.default_rng(0).normal(size=(len(shops), trainer.vae.noise_size))
    noise[:, 9:] = -5  # every cell is hidden
    loss, kl = trainer.vae.losses_per_row(*map(tf.constant, [codes, numbers, noise.astype("f")]))
    assert np.ptp(kl) < 1e-4
    assert np.min(loss) > 0
    blank = [np.full_like(codes, -1), numbers, noise.astype("f")]
    assert not np.any(trainer.vae.losses_per_row(*map(tf.constant, blank))[0])


def test_training_stops_once_hidden_cells_are_guessed_no_better():
    history = History(20, stops_early=True)
    stalled = []
    for epoch, hidden in enumerate([9, 7, 5, 6, 6, 7, 7, 8, 8, 9], 1):
        history.epochs.append(Point(epoch, 0, 0, 0, 0, -epoch, hidden, 0))
        stalled.append(history.has_stalled)
    assert history.best.epoch == 3
    assert stalled == [False] * 9 + [True]


def test_rows_come_back_in_their_own_units(embedder):
    clean = clean_shops()
    back = embedder.inverse_transform(embedder.transform(clean))
    assert list(back) == list(clean)[1:]
    assert (back["state"] == clean["state"]).mean() > 0.97
    assert (back["kind"] == clean["kind"].astype(float)).all()
    assert back["staff"].dtype == np.int64
    assert (back["staff"] - clean["staff"].astype(int)).abs().mean() < 4
    prices = clean["price"].str.replace("[$,]", "", regex=True).astype(float)
    assert (back["price"] / prices).median() == pytest.approx(1, abs=0.05)
    assert back["price"].between(prices.min(), prices.max()).all()
    assert back["opened"].between("2020-01-01", "2021-12-01").all()
    assert embedder.inverse_transform(np.zeros((0, 64))).shape == (0, 7)


def test_where_the_pool_is_likeliest_a_pooled_level_is_decoded_and_filled(masked):
    city = Decoder(masked).columns[0]
    outputs = np.zeros((1, len(city.outputs)))
    outputs[0, masked.inputs.each[0].levels.pooled_code] = 9
    rows = DecodedRows({city: city.predict(outputs).cells})
    assert rows.written["city"][0] == rows.typed["city"][0] == "hamlet a"
    guess, sure = city.commit(city.predict(outputs))
    assert city.texts[guess[0]] == "hamlet a"
    assert sure[0] == pytest.approx(1 / 3, abs=0.01)  # there are three hamlets


@pytest.mark.parametrize("bad", [np.zeros((2, 3)), np.full((1, 64), np.nan), [["a"]], np.zeros(64)])
def test_vectors_that_do_not_fit_are_refused(embedder, bad):
    with pytest.raises(CatlabError, match="Z"):
        embedder.inverse_transform(bad)


def test_the_same_seed_gives_the_same_dreams(embedder):
    samples = embedder.sample(300)
    pd.testing.assert_frame_equal(samples, embedder.sample(300))
    assert not samples.equals(embedder.sample(300, seed=1))
    assert len(samples) == 300
    assert "shop_id" not in samples
    assert (samples["city"].map(STATE_OF) == samples["state"]).mean() > 0.5  # chance is 0.25
    with pytest.raises(CatlabError, match="whole number"):
        embedder.sample(0)


def test_copies_and_pairs_are_counted_as_pandas_counts_them(masked, shops):
    decoder, read = Decoder(masked), masked.inputs.read(shops)
    samples = sample(decoder, SampleSettings(200))
    for column, cells in samples.cells.items():
        cells[:3] = column.cells_of(read[column.name])[:3]
    found = likeness(decoder, samples, shops)
    assert found.copies == 3
    assert any({pair.first.name, pair.second.name} == {"kind", "price"} for pair in found.pairs)
    state = next(each for each in found.columns if each.name == "state")
    for shares, frame in zip(state.shares, [shops.cells, samples.written], strict=True):
        cells = frame["state"].astype("str").fillna("(blank)")
        assert shares == pytest.approx(cells.value_counts(normalize=True)[state.labels])
    assert strength(np.eye(3) / 3) == pytest.approx(1)
    assert strength(np.outer([0.2, 0.8], [0.5, 0.5])) == pytest.approx(0)


def test_a_row_comes_back_and_an_interpolation_joins_two(masked, shops):
    decoder, vectors = Decoder(masked), masked.embed(shops)
    state = next(
        cell for cell in reconstruction.reconstruct(decoder, shops, 0) if cell.column == "state"
    )
    assert state.value == state.decoded == shops.cells["state"][0]

    other = int(np.argmax(shops.cells["state"] != state.value))
    line = reconstruction.interpolate(decoder, vectors[0], vectors[other])
    assert line.rows["state"].iloc[[0, -1]].tolist() == shops.cells["state"][[0, other]].tolist()
    assert line.progress["state"].iloc[[0, -1]].tolist() == [0, 1]


def test_the_dimensions_add_up_to_the_kl_of_training(trained, merchants):
    model, history = trained
    assert Posteriors.of(model, merchants).kl.sum() == pytest.approx(history.best.kl, rel=0.1)


@pytest.mark.parametrize("sigma", [0.3, 1])
def test_one_row_at_the_centre_covers_what_the_chi_squared_law_says(sigma):
    one = Posteriors(np.zeros((1, 2)), np.full((1, 2), sigma))
    assert one.covered == pytest.approx(1 - np.exp(-((2 * sigma) ** 2) / 2), abs=0.03)


def test_a_format_1_model_embeds_but_says_that_it_cannot_decode():
    embedder = VAEEmbedder.load(FIXTURES / "format-1" / "model.catlab")
    vectors = embedder.transform(FIXTURES / "format-1" / "shops.csv")
    for decode in (lambda: embedder.inverse_transform(vectors), lambda: embedder.sample(1)):
        with pytest.raises(CatlabError, match="Train it again"):
            decode()


def test_quantile_bins_keep_the_ends_the_spikes_and_the_commonest_spelling():
    values = np.r_[np.arange(3_000.0), 7, np.inf, np.nan]
    texts = pd.Index([*map(str, range(3_000)), "7.0", "inf", "n/a"])
    quantiles = QuantileBins.fit(texts, values, np.r_[np.ones(3_000, int), 2_000, 5, 5])
    assert len(quantiles.values) <= MAX_VALUES
    assert (quantiles.values[0], quantiles.values[-1]) == (0, 2_999)
    spike = quantiles.texts.index("7.0")
    assert quantiles.shares[spike] == pytest.approx(0.4, abs=0.01)
    assert quantiles.bins.count(quantiles.bins[spike]) == 1
    assert QuantileBins.fit(texts[-2:], values[-2:], np.array([5, 5])) is None
