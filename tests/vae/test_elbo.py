"""The step-by-step view's numbers are Keras's, and its lines are those that train."""

import inspect
import textwrap
from dataclasses import replace

import numpy as np
import pytest

from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.elbo import SOURCES, RowPass, keras_lines
from catlab.vae.inputs import fit_inputs
from catlab.vae.presets import PRESETS
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import Trainer


@pytest.fixture(scope="module")
def table():
    frame = synthetic_merchants(200).iloc[:, 2:11]
    frame["opened"] = [f"2024-{1 + row % 12:02}-{1 + row % 27:02}" for row in range(200)]
    frame["sells"] = ["tea|cake", "cake", "jam|tea", "tea|jam|cake"] * 50
    frame.loc[1, ["numerical_1", "category_1"]] = None
    return load_table(frame, roles={"sells": "tags"})


@pytest.mark.parametrize("preset", PRESETS)
def test_a_row_s_loss_is_that_of_keras(table, preset):
    settings = VAESettings(preset, latent_size=3, weights={"numerical_2": 2, "category_1": 0.5})
    settings = settings.for_table(len(table), table.roles)
    trainer = Trainer(fit_inputs(table, preset, settings.weights), settings, 10)
    data = trainer.inputs.encode(table)
    trainer.fit(data)
    decoder = Decoder(trainer.snapshot(data, table))
    ways = [RowPass.of(decoder, table, row, draw) for row in (0, 1) for draw in range(4)]
    for way in ways:
        [reconstruction], [kl] = trainer.vae.losses_per_row(*way.batch, way.noise[None])
        assert way.reconstruction.sum() == pytest.approx(float(reconstruction), rel=1e-4, abs=1e-4)
        assert way.kl.sum() == pytest.approx(float(kl), rel=1e-4, abs=1e-5)
        total = float(reconstruction + settings.kl_weight * kl)
        assert way.negative_elbo == pytest.approx(total, rel=1e-4, abs=1e-4)
    assert any(way.reconstruction.any() for way in ways)

    still = replace(ways[0], noise=0 * ways[0].noise)
    np.testing.assert_array_equal(still.z, still.posterior[0])
    marked = ways[0].distributions().query("is_true").set_index("column")["choice"]
    assert marked["category_1"] == table["category_1"].cells[0]

    vae, recipe = trainer.vae, settings.recipe
    scoring = getattr(vae.likelihood, "per_part", vae.likelihood.__call__)
    for step, method in [
        ("encode", vae.encode),
        ("decode", vae.decode),
        ("reconstruction", scoring),
    ]:
        assert keras_lines(recipe, step) == textwrap.dedent(inspect.getsource(method)).strip()
    assert keras_lines(recipe, "sample") in inspect.getsource(vae.losses_per_row)
    assert all(keras_lines(recipe, step) for step in SOURCES)
