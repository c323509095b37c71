"""The exported decoder, read with nothing but NumPy, against the decoder itself."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from catlab.table.reading import load_table
from catlab.vae.decoding.decoder import Decoder, decoder_steps
from catlab.vae.inputs import fit_inputs
from catlab.vae.presets import PRESETS
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import Trainer


def outputs_of(layers, z):
    seen = [z]
    for layer in layers:
        x = seen[-1] @ np.array(layer["kernel"]) + layer["bias"]
        x = x * expit(x) if layer["activation"] == "silu" else np.maximum(x, layer["slope"] * x)
        seen.append(x + seen[-layer["adds"]] if layer["adds"] else x)
    return seen[-1]


def read_column(column, outputs):
    """One row's chance of each of `labels`, and its cell."""
    own, shares = outputs[column["outputs"]], np.array(column["shares"])
    if column["kind"] == "level":
        chances = expit(own) / expit(own).sum() if column["sigmoids"] else softmax(own)
        chances = np.maximum(chances - column["softening"] * shares, 0)
        return chances / chances.sum(), column["texts"][chances.argmax()]

    number, centres = own[-1], np.array(column["centres"])
    if column["reading"] == "sigmoid":
        chances, number = softmax(np.log(shares) + number * centres), expit(number)
    elif column["reading"] == "gaussian":
        chances = softmax(np.log(shares) - column["precision"] * (centres - number) ** 2 / 2)
    else:
        chances = softmax(own[:-1])
    cell = abs(np.array(column["scaled"]) - number).argmin()
    only = column["only_values"][chances.argmax()]
    if column["reading"] == "bins" and chances.max() > column["sure"] and only >= 0:
        cell = only
    is_blank = column["has_blank"] and chances[-1] > 0.5
    return chances, "" if is_blank else column["texts"][cell]


def untrained_decoder(preset):
    """With levels, a pile of zeros, blanks and dates, and some points to decode."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "town": rng.choice(["a", "b", "c", None], 200),
            "gain": rng.exponential(size=200).round(2) * (rng.random(200) < 0.3),
            "age": np.where(rng.random(200) < 0.5, rng.normal(40, 9, 200).round(1), np.nan),
            "day": pd.date_range("2020-01-01", periods=200)[rng.integers(200, size=200)],
        }
    )
    table = load_table(frame)
    inputs = fit_inputs(table, preset)
    trainer = Trainer(inputs, VAESettings(preset, latent_size=2).for_table(200, {}), 1)
    model = trainer.snapshot(inputs.encode(table), table)
    for array in model.arrays.values():  # untrained, but with no layer near 0
        array += rng.normal(0, 0.1, array.shape).astype(np.float32)
    return Decoder(model), rng.normal(0, 2, (60, 2)).astype(np.float32)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_steps_decode_as_the_decoder_does(preset):
    decoder, z = untrained_decoder(preset)
    steps = json.loads(json.dumps(decoder_steps(decoder), allow_nan=False))
    outputs, rows = outputs_of(steps["layers"], z), decoder.rows(z).written
    assert [each["name"] for each in steps["columns"]] == ["town", "gain", "age", "day"]
    for plain, column in zip(steps["columns"], decoder.columns, strict=True):
        chances, cells = zip(*(read_column(plain, each) for each in outputs), strict=True)
        np.testing.assert_allclose(chances, decoder.predict(z, column).chances, atol=1e-4)
        assert len(chances[0]) == len(plain["labels"])
        assert list(cells) == rows[column.name].astype("str").fillna("").tolist()
