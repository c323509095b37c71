import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from catlab.errors import CatlabError
from catlab.maps import tsne
from catlab.maps.projections import fit_pca, lda_map
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.neighbours import nearest_others, neighbours_kept
from catlab.table.columns.colours import Groups

RNG = np.random.default_rng(0)


def tsne_map(vectors, **settings):
    plan = plan_tsne(vectors, TSNESettings(**settings))
    return place_all(vectors, plan, fit_tsne(vectors, plan)), plan


def test_pca_equals_the_svd():
    vectors = RNG.normal(size=(200, 6)) * [5, 4, 3, 2, 1, 1] + 100
    u, s, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    projection = fit_pca(vectors)
    np.testing.assert_allclose(np.abs(projection(vectors)), np.abs(u * s)[:, :3], atol=1e-8)
    np.testing.assert_allclose(projection.explained, (s**2 / (s**2).sum())[:3])


@pytest.mark.parametrize("vectors", [np.ones((50, 4)), np.eye(2), np.ones((1, 3))])
def test_pca_of_next_to_nothing(vectors):
    places = fit_pca(vectors)(vectors)
    assert places.shape == (len(vectors), 3)
    assert np.isfinite(places).all()


def test_neighbours_equal_brute_force_even_among_twins():
    points = np.vstack([RNG.normal(size=(100, 5)), np.zeros((30, 5))])
    rows = np.arange(len(points))
    distances, found = nearest_others(points, rows)
    everything = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    np.testing.assert_allclose(distances, np.sort(everything)[:, :10], atol=1e-7)
    np.testing.assert_allclose(distances, everything[rows[:, None], found], atol=1e-7)


def test_neighbours_kept_equals_the_overlap_of_sets():
    vectors = RNG.normal(size=(300, 4))
    true, flat = (np.argsort(cdist(each, each))[:, 1:11] for each in (vectors, vectors[:, :2]))
    overlap = np.mean([len(set(a) & set(b)) for a, b in zip(true, flat, strict=True)]) / 10
    assert neighbours_kept(vectors, vectors[:, :2]) == pytest.approx(overlap, abs=0.002)


@pytest.mark.parametrize("has_open_tsne", [True, False])
def test_rows_outside_the_sample_land_in_their_own_cluster(monkeypatch, has_open_tsne):
    if not has_open_tsne:
        monkeypatch.setattr(tsne, "find_spec", lambda name: None)
    vectors, blob = make_blobs(900, 10, centers=5, random_state=0)
    places, plan = tsne_map(vectors, points=200)
    assert len(plan.rows) == 200
    _, near = nearest_others(places, np.arange(900))
    assert (blob[near] == blob[:, None]).all()
    np.testing.assert_array_equal(tsne_map(vectors, points=200)[0], places)


@pytest.mark.parametrize(("different", "copies", "perplexity"), [(12, 1, "3.67"), (4, 300, "1")])
def test_few_or_repeated_rows_lower_the_perplexity(different, copies, perplexity):
    places, plan = tsne_map(
        np.tile(RNG.normal(size=(different, 8)).astype(np.float32), (copies, 1))
    )
    assert f"lowered to {perplexity}," in plan.notes[0]
    assert np.isfinite(places).all()
    np.testing.assert_allclose(places[-different:], places[:different], atol=1e-2)


@pytest.mark.parametrize("vectors", [np.eye(3), np.ones((500, 8))])
def test_too_few_different_rows_get_a_message(vectors):
    with pytest.raises(CatlabError, match="at least 4 different rows"):
        tsne_map(vectors)


def test_exaggeration_tightens_the_clusters():
    vectors, blob = make_blobs(200, 10, centers=4, cluster_std=3, random_state=0)
    loose, tight = (tsne_map(vectors, exaggeration=each)[0] for each in (1, 4))
    assert silhouette_score(tight, blob) > silhouette_score(loose, blob) + 0.05


def test_an_edited_row_is_not_held_by_its_old_place():
    vectors = np.array([[0.0], *[[3.0 + step / 100] for step in range(10)]])
    places = np.array([[-50.0, -50.0], *RNG.normal(size=(10, 2))])
    found = tsne.TSNEMap("t-SNE", places, ["", ""], "")
    assert np.abs(found.locate(np.array([0.5]), vectors, row=0)).max() < 2


@pytest.mark.parametrize("groups", [2, 4])
def test_lda_finds_a_faint_column_and_claims_none_that_is_absent(groups):
    codes, vectors = RNG.integers(groups, size=900), RNG.normal(size=(900, 60))
    vectors[:, 0] = 0.1 * codes + RNG.normal(0, 0.01, 900)  # far too faint for PCA

    def score(codes):
        found = lda_map(vectors, Groups("c", codes, list("abcd")))
        np.testing.assert_allclose(found.locate(vectors[5], vectors), found.places[5], atol=1e-6)
        return int(re.search(r"it puts (\d+)%", found.note)[1]) / 100

    assert score(codes) > 0.9
    assert score(RNG.permutation(codes)) == pytest.approx(1 / groups, abs=0.08)
