"""Rows that the decoder makes hold only levels that their column had."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from catlab import VAEEmbedder
from catlab.table.columns import levels
from catlab.table.reading import load_table
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.reconstruction import interpolate, reconstruct
from catlab.vae.decoding.sampler import SampleSettings, sample
from catlab.vae.embedder import model_of
from catlab.vae.saving import dump_model, load_model

RARE_ROWS = dict.fromkeys(range(1_000, 1_300), 1) | dict.fromkeys(range(2_000, 2_100), 3)
GROUPS = np.r_[np.repeat([1, 2, 3], 200), np.repeat(list(RARE_ROWS), list(RARE_ROWS.values()))]
SHOPS = pd.DataFrame({"group": GROUPS, "chain": np.where(GROUPS < 4, "yes", "no")})


@pytest.fixture(scope="module")
def vae(tmp_path_factory):
    path = tmp_path_factory.mktemp("pooled") / "model.catlab"
    VAEEmbedder(epochs=15, latent_size=4, roles={"group": "categorical"}).fit(SHOPS).save(path)
    return VAEEmbedder.load(path)


@pytest.mark.parametrize("source", ["rows", "prior"])
def test_samples_draw_a_pooled_level_by_its_rows(vae, source):
    groups = vae.sample(4_000, source=source)["group"]
    assert set(groups) <= set(GROUPS)
    assert groups.dtype.kind == "i"
    rare = groups[groups >= 1_000]
    assert rare.nunique() > 300
    assert (rare >= 2_000).mean() == pytest.approx(0.5, abs=0.05)


def test_decoded_interpolated_and_reconstructed_rows_hold_real_levels(vae):
    vectors, decoder = vae.transform(SHOPS), Decoder(model_of(vae))
    decoded = vae.inverse_transform(vectors)["group"]
    assert set(decoded) == {1, 2, 3, 2_000}
    between = interpolate(decoder, vectors[0], vectors[-1]).rows["group"]
    assert set(between) <= set(map(str, GROUPS))
    cells = reconstruct(decoder, load_table(SHOPS), 600)
    assert (cells[0].value, cells[0].decoded, cells[0].came_back) == ("1000", "2000", False)


def test_a_model_without_the_pooled_names_also_gives_real_levels(vae):
    model = load_model(dump_model(model_of(vae)))
    vars(model.inputs.each[0].levels)["pooled"] = {}
    for each in model, replace(model, population=None):
        assert set(sample(Decoder(each), SampleSettings()).typed["group"]) == {1, 2, 3}


def test_of_very_many_pooled_levels_a_fair_sample_is_kept(monkeypatch):
    monkeypatch.setattr(levels, "POOLED_KEPT", 200)
    pooled = pd.Series(levels.Levels.fit(pd.Categorical(GROUPS), min_rows=10).pooled)
    assert pooled.sum() == 200
    assert pooled[pooled.index >= "2000"].sum() == pytest.approx(100, abs=20)
