from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from catlab.table.kinds import KINDS
from catlab.table.reading import load_table
from catlab.vae.charts import card_order, quality_card
from catlab.vae.inputs import fit_inputs
from catlab.vae.quality import (
    Quality,
    directions_spanned,
    judge_quality,
    pca_baseline,
    why_not_ahead,
)
from catlab.vae.settings import VAESettings


def quality_of(error=0.01, **columns):
    scores = pd.DataFrame.from_dict(columns, "index", columns=["vae", "pca", "error", "weight"])
    return Quality(scores, error, 1_000, 8, 8, 8)


def test_the_verdict_gives_the_trade_and_the_weighted_balance():
    columns = {
        "town": (0.9, 0.7, 0.02, 1),
        "size": (0.5, 0.8, 0.02, 1),
        "kind": (0.6, 0.63, 0.05, 1),
    }
    plain, weighed = quality_of(**columns), quality_of(**columns | {"town": (0.9, 0.7, 0.02, 4)})
    assert plain.verdict.startswith(
        'The VAE keeps "town" (0.90 against 0.70) better. '
        'Plain PCA keeps "size" (0.80 against 0.50) better.'
    )
    assert "PCA is ahead: 0.71 against the VAE's 0.67" in plain.verdict
    assert "it is a tie" in quality_of(0.05, **columns).verdict
    assert "your weights, the VAE is ahead: 0.78" in weighed.verdict
    assert card_order(plain) == ["town", "kind", "size"]
    card = quality_card(weighed, ["size", "absent", "town"])
    assert card["layout"]["yaxis"]["ticktext"] == ["size", "absent", "town ×4"]
    size, _, town = card["layout"]["yaxis"]["tickvals"]
    assert [line["y"] for line in card["data"][:2]] == [[town, town, None], [size, size, None]]


def test_the_card_shows_long_names_whole():
    names = ["How much do you personally identify as a Midwesterner, all in all?", "x" * 70, "age"]
    card = quality_card(quality_of(**dict.fromkeys(names, (0.9, 0.7, 0.02, 1))), names)
    lines = [each.split("<br>") for each in card["layout"]["yaxis"]["ticktext"]]
    assert [" ".join(lines[0]), "".join(lines[1]), *lines[2]] == names
    needed = [(len(one) + len(other)) / 2 for one, other in pairwise(lines)]
    assert (np.diff(card["layout"]["yaxis"]["tickvals"]) >= needed).all()


@pytest.mark.parametrize(
    ("preset", "size", "active", "cause"),
    [
        ("standard", 256, 9, "PCA loses nothing"),
        ("standard", 16, 9, "room for most of a row"),
        ("standard", 2, 2, "bends little"),
        ("deep", 2, 1, "uses 1 of its 2 dimensions"),
        ("deep", 2, 2, "has not paid"),
    ],
)
def test_a_tie_is_put_down_to_its_cause(model, preset, size, active, cause):
    quality = replace(quality_of(a=(0.5, 0.5, 0.1, 1)), latent_size=size, active_dimensions=active)
    assert cause in why_not_ahead(quality, replace(model, settings=VAESettings(preset)))


def test_pca_with_a_little_noise_ties_with_pca(model, merchants):
    rival = pca_baseline(model.inputs, merchants, np.arange(len(merchants)), 16)
    noisy = rival + np.random.default_rng(0).normal(0, 0.02, rival.shape)
    quality = judge_quality(model, merchants, noisy)
    assert quality.winner == "tie"
    assert (quality.winners == "tie").mean() > 0.8


def test_pca_gets_the_tags_and_the_text():
    frame = pd.DataFrame({"kit": ["a|b", "a", "c"], "name": ["red", "reds", "blue"]})
    table = load_table(frame, roles={"kit": "tags", "name": "text"})
    for left_out in frame:
        inputs = fit_inputs(table, "standard", {left_out: 0})
        first, second, third = pca_baseline(inputs, table, np.arange(3), 8)
        assert 0 < np.linalg.norm(first - second) < np.linalg.norm(first - third)


def test_tags_score_their_jaccard_index_beyond_chance():
    table = load_table(pd.DataFrame({"kit": ["a|b", "b|c", "d"] * 999}), roles={"kit": "tags"})
    queries = np.arange(0, len(table), 3)
    score = KINDS["tags"].preservation(table["kit"], np.arange(len(table)))
    chance = (1 + 1 / 3 + 0) / 3
    for step, jaccard in enumerate([1, 1 / 3, 0]):
        found = score(queries, np.tile(queries[:, None] + step, 10)).mean()
        assert found == pytest.approx((jaccard - chance) / (1 - chance), abs=0.03)


def test_the_directions_spanned_are_counted_and_not_the_axes():
    rng = np.random.default_rng(0)
    assert directions_spanned(rng.normal(size=(500, 3)) @ rng.normal(size=(3, 64))) == 3
    assert directions_spanned(np.ones((30, 64))) == 0
