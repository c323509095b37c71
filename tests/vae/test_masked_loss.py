"""The masked VAE's loss, against the same sums done one cell at a time in NumPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import norm

from catlab.table.columns.levels import UNKNOWN
from catlab.table.reading import load_table
from catlab.vae.inputs import fit_inputs
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import Trainer

ROWS, LATENT = 40, 3


def cell_loss(inputs, position, outputs, row):
    """Of one cell, before the user's weight, from the decoder's outputs for its row."""
    each, codes, numbers = list(inputs.spans())[position]
    code, shares = row.codes[0, codes.start], each.categories[0].shares
    if code == UNKNOWN:
        return 0.0
    start = inputs.offsets[codes.start]
    chance = softmax(outputs[start : start + len(shares)])[code]
    cross_entropy = -np.log(0.95 * chance + 0.05 * shares[code])
    if each.role == "categorical":
        return 6 * cross_entropy
    miss = outputs[sum(inputs.sizes) + numbers.start] - row.numbers[0, numbers.start]
    return cross_entropy + 16 / 2 * miss**2 / each.variance


@pytest.mark.parametrize("weights", [{}, {"pet": 3, "age": 0.5}], ids=["plain", "weighted"])
def test_the_loss_is_the_weighted_sum_over_hidden_cells(weights):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("abc"), ROWS) for name in ("pet", "home")})
    frame = frame.assign(age=rng.normal(size=ROWS)).mask(rng.random((ROWS, 3)) < 0.1)
    table = load_table(frame)
    inputs = fit_inputs(table, "masked", weights)
    settings = VAESettings("masked", latent_size=LATENT, weights=weights).for_table(ROWS, {})
    batch, trainer = inputs.encode(table), Trainer(inputs, settings, 10)
    for variable in trainer.vae.trainable_variables:
        variable.assign(rng.normal(0, 0.1, variable.shape))
    model = trainer.snapshot(batch, table)
    noise = rng.normal(size=(ROWS, LATENT + 1 + 3)).astype(np.float32)

    losses, kls = np.zeros((2, ROWS))
    for at in range(ROWS):
        share, *draws = norm.cdf(noise[at, LATENT:])
        hidden = np.array(draws) < 0.05 + 0.4 * share**2
        row = batch.take([at])
        visible = inputs.hide(row, hidden[None])
        mean, sd = model.mean(visible), np.exp(model.log_variance(visible) / 2)
        [outputs] = model.decode(mean + sd * noise[at, :LATENT])
        for position in np.flatnonzero(hidden):
            weight = weights.get(inputs.columns[position], 1)
            losses[at] += weight * cell_loss(inputs, position, outputs, row)
        kls[at] = (-np.log(sd) + (sd**2 + mean**2 - 1) / 2).sum()

    assert np.count_nonzero(losses) > 10
    found = trainer.vae.losses_per_row(*batch, noise)
    np.testing.assert_allclose(found, [losses, kls], rtol=1e-3, atol=1e-4)
