from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, log_softmax

from catlab.errors import CatlabError
from catlab.table.reading import load_table
from catlab.vae.architecture import layers
from catlab.vae.history import diagnose
from catlab.vae.inputs import fit_inputs
from catlab.vae.model import NETWORKS, Layer, Network
from catlab.vae.presets import PRESETS
from catlab.vae.quality import judge_quality
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.adam import Adam, schedule
from catlab.vae.training.backend import keras, tf
from catlab.vae.training.likelihoods import SoftmaxAndGaussian
from catlab.vae.training.loop import KERAS_MODELS, Trainer, train
from catlab.vae.training.network import VAE
from tests.support import read

SMALL = VAESettings(epochs=12, latent_size=16)


@pytest.mark.parametrize("preset", ["classic", "standard"])
def test_losses_and_vectors_equal_the_dense_formulas(merchants, preset):
    settings = VAESettings(preset, latent_size=8).for_table(len(merchants), {})
    inputs = fit_inputs(merchants, preset)
    batch, trainer = inputs.encode(merchants), Trainer(inputs, settings, 10)
    trainer.fit(batch)
    vae, noise = trainer.vae, np.random.default_rng(0).normal(size=(len(merchants), 8))

    def dense(layer, x):
        return x @ layer.kernel.numpy() + layer.bias.numpy()

    def activate(x):
        return np.where(x > 0, x, vae.leak * x)

    hot = [np.eye(size)[codes] for size, codes in zip(inputs.sizes, batch.codes.T, strict=True)]
    x = np.hstack([*hot, batch.numbers])
    hidden = activate(x @ vae.arrays()["hidden_kernel"] + vae.hidden_bias.numpy())
    to_variance = np.exp if preset == "classic" else expit
    mean, sd = dense(vae.to_mean, hidden), np.sqrt(to_variance(dense(vae.to_log_variance, hidden)))
    output = dense(vae.to_output, activate(dense(vae.from_latent, mean + sd * noise)))
    if preset == "classic":
        expected = -(x * np.log(expit(output)) + (1 - x) * np.log(expit(-output))).sum(axis=1)
    else:
        *logits, guesses = np.split(output, np.cumsum(inputs.sizes), axis=1)
        precision, softening = PRESETS[preset].number_precision, PRESETS[preset].softening
        expected = precision / 2 * ((guesses - batch.numbers) ** 2).sum(axis=1)
        for one_hot, each in zip(hot, logits, strict=True):
            wanted = (1 - softening) * one_hot + softening * one_hot.mean(axis=0)
            entropy = -(wanted * log_softmax(each, axis=1)).sum(axis=1)
            shares = one_hot.mean(axis=0)
            spread = np.sqrt(max(-shares @ np.log(shares), 0.5))
            expected += spread / max(1 - shares @ shares, 0.1) * entropy

    reconstruction, kl = vae.losses_per_row(*batch, noise.astype(np.float32))
    np.testing.assert_allclose(reconstruction, expected, rtol=1e-4)
    np.testing.assert_allclose(
        kl, (-np.log(sd) + (sd**2 + mean**2 - 1) / 2).sum(axis=1), atol=1e-3, rtol=1e-4
    )
    model = trainer.snapshot(batch, merchants)
    np.testing.assert_allclose(model.embed(merchants) / model.arrays["axis_scale"], mean, atol=1e-4)
    assert sum(layer.parameters for layer in layers(inputs, settings)) == vae.count_params()


class DeeperVAE(VAE):
    def __init__(self, inputs, settings):
        super().__init__(inputs, settings)
        self.extra = keras.layers.Dense(128, keras.activations.tanh)
        self.extra.build((None, 128))

    def decode(self, z):
        return self.to_output(self.extra(self.from_latent(z)))

    def arrays(self):
        kernel, bias = self.extra.get_weights()
        return super().arrays() | {"extra_kernel": kernel, "extra_bias": bias}


class DeeperNetwork(Network):
    def layers(self, width, hidden, settings):
        return super().layers(width, hidden, settings) | {"extra": Layer("tanh", hidden, hidden)}

    def hidden_layers(self, model, half, x):
        if half == "decoder":
            return np.tanh(model.dense("extra", x))
        return super().hidden_layers(model, half, x)


def test_a_preset_brings_its_own_network(monkeypatch):
    network = DeeperNetwork()

    def build(inputs, settings):
        network.built = DeeperVAE(inputs, settings)
        return network.built

    monkeypatch.setitem(NETWORKS, "deeper", network)
    monkeypatch.setitem(KERAS_MODELS, "deeper", build)
    monkeypatch.setitem(PRESETS, "standard", replace(PRESETS["standard"], network="deeper"))
    trained, _ = train(read("a,b\nx,p\ny,q\nx,q\n"), VAESettings(epochs=1, latent_size=2))
    model, z = load_model(dump_model(trained)), np.float32([[1, -2]])
    np.testing.assert_allclose(model.decode(z), network.built.decode(z), atol=1e-5)
    parameters = sum(layer.parameters for layer in layers(model.inputs, model.settings))
    assert parameters == network.built.count_params()
    with pytest.raises(CatlabError, match="damaged"):
        load_model(dump_model(replace(model, arrays=model.arrays | {"extra_bias": z})))


def test_the_seed_decides_the_result(merchants, vectors):
    np.testing.assert_array_equal(train(merchants, SMALL)[0].embed(merchants), vectors)
    assert not np.allclose(train(merchants, replace(SMALL, seed=1))[0].embed(merchants), vectors)


def test_the_best_epoch_makes_the_embedding(merchants):
    overfit = VAESettings(
        "classic", 40, 16, 32, kl_weight=0, learning_rate=0.02, validation_share=0.8
    )
    model, history = train(merchants, overfit)
    best = int(history.best.epoch)
    assert best < 30
    ended_there, _ = train(merchants, replace(overfit, epochs=best))
    np.testing.assert_array_equal(model.embed(merchants), ended_there.embed(merchants))


def test_a_long_epoch_has_several_points(merchants):
    settings = VAESettings("classic", epochs=1, batch_size=2, latent_size=4)
    _, history = train(merchants, settings)
    assert len(history.curve) == 4
    assert history.curve[0].epoch < history.curve[-1].epoch == 1
    for point in history.curve:
        assert point.val_loss == pytest.approx(point.val_reconstruction + point.val_kl)


@pytest.mark.parametrize("preset", PRESETS)
def test_adam_steps_as_keras_does(preset):
    settings, rng = VAESettings(preset).for_table(100, {}), np.random.default_rng(0)
    ours, theirs = (
        [keras.Variable(np.ones(5, "f"), name=n) for n in ("kernel", "bias")] for _ in "ab"
    )
    adam, rate = Adam(ours, settings, 30), schedule(settings, 30)
    oracle = keras.optimizers.Adam(weight_decay=settings.recipe.weight_decay)
    oracle.exclude_from_weight_decay(var_names=["bias"])
    for step in range(30):
        gradients = list(tf.constant(rng.normal(size=(2, 5)), tf.float32))
        adam.apply(gradients)
        oracle.learning_rate = rate(step)
        oracle.apply(gradients, theirs)
    np.testing.assert_allclose(np.array(ours) - 1, np.array(theirs) - 1, atol=1e-6)


def test_trouble_is_said_in_words(merchants, trained):
    assert diagnose(trained[1], trained[0].active_dimensions) == []
    model, history = train(merchants, replace(SMALL, kl_weight=1_000, epochs=40))
    assert "collapsed" in diagnose(history, model.active_dimensions)[0]
    with pytest.raises(CatlabError, match=r"diverged.*learning rate"):
        train(merchants, replace(SMALL, learning_rate=10))


@pytest.mark.parametrize("preset", ["classic", "standard"])
@pytest.mark.parametrize(
    "text", ["x,y\n1.5,2\n2.5,3\n9,4\n", "c\na\nb\n"], ids=["numbers", "categories"]
)
def test_the_smallest_tables_train(text, preset):
    table = read(text)
    model, _ = train(table, VAESettings(preset, epochs=2))
    vectors = model.embed(table)
    assert vectors.shape == (len(table), 64)
    assert np.isfinite(vectors).all()
    assert "too few neighbours" in judge_quality(model, table, vectors).verdict


def test_the_quality_card_tells_signal_from_noise(model, merchants, vectors):
    quality = judge_quality(model, merchants, vectors)
    assert quality.scores["vae"].mean() > 0.3
    noise = judge_quality(model, merchants, np.random.default_rng(0).normal(size=vectors.shape))
    assert noise.scores["vae"].max() < 0.1
    assert "PCA is ahead" in noise.verdict


def test_a_missing_column_counts_as_average(model, merchants):
    """The hidden layer's input is linear in the one-hot vector, so its mean is the average row."""
    frame = merchants.cells.iloc[[0, 0]].astype("str").assign(category_4=["N", "Y"])
    linear = replace(model, leak=1.0)
    shares = pd.Series(merchants["category_4"].levels).value_counts(normalize=True)[["N", "Y"]]
    without = load_table(frame.drop(columns="category_4"))
    np.testing.assert_allclose(
        linear.embed(without)[0], shares @ linear.embed(load_table(frame)), atol=1e-4
    )
    news = [each for each in model.inputs.novelties(without) if each.is_news]
    assert [(each.column, each.rows) for each in news] == [("category_4", 2)]


def test_the_softmax_loss_stays_exact_for_logits_that_exp_cannot_take():
    inputs = fit_inputs(read("a,b\nx,p\ny,q\n"), "standard")
    logits, codes = np.float32([[1_000, 998, -2_000, -2_003]]), np.int32([[0, 1]])
    loss = SoftmaxAndGaussian(inputs, PRESETS["standard"])
    no_numbers = np.empty((1, 0), np.float32)
    shifted = np.float32([[2, 0, 3, 0]])  # the same softmaxes
    np.testing.assert_allclose(
        loss(logits, codes, no_numbers), loss(shifted, codes, no_numbers), rtol=1e-3
    )
