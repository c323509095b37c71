from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from catlab.vae.history import (
    MAX_FRAMES,
    History,
    Point,
    frame_rows,
    frame_steps,
    frame_type,
    make_frame,
)
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train


def places_of(frame):
    return frame["places"] * frame["unit"]


def test_recording_changes_neither_the_model_nor_its_losses(merchants, trained, vectors):
    frames = []
    settings = VAESettings(epochs=12, latent_size=16)
    model, history = train(merchants, settings, keep_frame=frames.append)
    np.testing.assert_array_equal(model.embed(merchants), vectors)
    losses = [[point.loss for point in each.curve] for each in (history, trained[1])]
    np.testing.assert_allclose(*losses, rtol=1e-9)
    epochs = [float(frame["epoch"]) for frame in frames]
    assert (epochs[0], epochs[-1], sorted(set(epochs))) == (0, 12, epochs)


def test_a_planes_last_frame_is_the_models_mean_and_sigma(merchants):
    frames = []
    model, _ = train(merchants, VAESettings("deep", epochs=2), keep_frame=frames.append)
    rows = model.inputs.encode(merchants).take(frame_rows(len(merchants)))
    np.testing.assert_allclose(places_of(frames[-1]), model.mean(rows), atol=1e-3)
    sigma = frames[-1]["sigma"]
    np.testing.assert_allclose(sigma, np.exp(model.log_variance(rows) / 2)[: len(sigma)], 1e-3)


def test_more_dimensions_are_a_pca_that_does_not_flip():
    """The cloud spins, and its two widest directions change places on the way."""
    cloud = np.random.default_rng(0).normal(size=(300, 5))
    frames = [None]
    for share in np.linspace(0, 1, 40):
        cos, sin = np.cos(7 * share), np.sin(7 * share)
        vectors = cloud * [2 + share, 3 - share, 0.3, 0.2, 0.1] + 4
        vectors[:, [0, 3]] = vectors[:, [0, 3]] @ [[cos, sin], [-sin, cos]]
        frames.append(make_frame(share, vectors, previous=frames[-1]))
        pca = PCA(2).fit(vectors)
        np.testing.assert_allclose(
            pdist(places_of(frames[-1])), pdist(pca.transform(vectors)), atol=2e-3
        )
        assert frames[-1]["explained"] == pytest.approx(pca.explained_variance_ratio_.sum())
    assert max(abs(one - other).max() for one, other in pairwise(map(places_of, frames[1:]))) < 0.2


@pytest.mark.parametrize("size", [2, 8])
def test_rows_in_one_place_make_a_frame(size):
    frame = make_frame(1, np.zeros((3, size)))
    assert not places_of(frame).any()


@pytest.mark.parametrize("steps", [1, 7, 600, 10**7])
def test_frames_reach_the_end_of_any_run_within_a_fixed_size(steps):
    due = frame_steps(steps)
    assert due[0] > 0
    assert due[-1] == steps
    assert (len(due) + 1) * frame_type(10**6).itemsize <= MAX_FRAMES * 8_100


def test_the_rows_shown_are_spread_over_a_sorted_table():
    rows = frame_rows(300_000)
    assert len(set(rows)) == 2_000
    assert np.ptp(np.bincount(rows // 30_000)) < 20
    assert sorted(frame_rows(5)) == [0, 1, 2, 3, 4]


def test_a_thinned_curve_keeps_its_points_as_it_grows():
    curve = [Point(step / 10, *[0] * 7) for step in range(1, 10_001)]
    early, whole = (History(1_000, curve[:end]).thinned_curve() for end in (777, None))
    assert early[:-1] == whole[: len(early) - 1]
    assert (early[-1], whole[-1]) == (curve[776], curve[-1])
    assert len(whole) < 160
