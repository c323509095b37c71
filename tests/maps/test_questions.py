import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, Delaunay
from scipy.spatial.distance import cdist

from catlab.errors import CatlabError
from catlab.maps import lookup
from catlab.maps.choices import key_columns
from catlab.maps.projections import inside_polygon
from catlab.maps.rules import Rulebook
from catlab.table.columns.colours import MISSING, OTHER
from tests.support import read


@given(st.integers(0, 1_000))
def test_a_convex_lasso_agrees_with_delaunay(seed):
    rng = np.random.default_rng(seed)
    cloud, points = rng.normal(size=(12, 2)), rng.normal(size=(300, 2))
    inside = inside_polygon(points, cloud[ConvexHull(cloud).vertices])
    np.testing.assert_array_equal(inside, Delaunay(cloud).find_simplex(points) >= 0)


def test_a_concave_lasso():
    corners = np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)])
    points = np.array([(0.5, 1.5), (1.5, 0.5), (1.5, 1.5), (3, 0.5)])
    assert inside_polygon(points, corners).tolist() == [True, True, False, False]


def test_what_sets_a_region_apart(merchants):
    rulebook = Rulebook(merchants)
    top = rulebook.profile(np.asarray(merchants["category_4"].levels == "Y"))[0]
    assert (str(top), top.inside, top.outside) == ("category_4 = Y", 1, 0)
    assert rulebook.profile(np.ones(len(merchants), bool)) == []


def test_colours(merchants):
    assert key_columns(merchants) == ["merchant_category_id", "subsector_id", "city_id"]
    table = read("zone_id,x\n7,1.5\n7,2.5\n8,3.5\n,1e12\n9,\n")
    assert table.facet("zone_id").colours(["8"]).codes.tolist() == [OTHER, OTHER, 1, MISSING, OTHER]
    np.testing.assert_allclose(table.facet("x").colours().ranks, [0, 1 / 3, 2 / 3, 1, np.nan])


def test_neighbours_and_what_they_share(merchants, vectors):
    near = lookup.neighbourhood(vectors, 17)
    assert near.rows.tolist() == np.argsort(cdist(vectors[[17]], vectors)[0])[1:11].tolist()
    shared = lookup.shared_levels(merchants, near, {}).set_index("column")["neighbours"]
    flags = merchants.cells["category_4"]
    assert shared["category_4"] == (flags[near.rows] == flags[17]).mean()


def test_what_if(model, merchants, vectors):
    np.testing.assert_allclose(lookup.what_if(model, merchants, 3, {})[0], vectors[3], atol=1e-4)
    other = merchants.cells.iloc[[9]].astype("str").fillna("").iloc[0].to_dict()
    np.testing.assert_allclose(lookup.what_if(model, merchants, 3, other)[0], vectors[9], atol=1e-4)
    vector, notes = lookup.what_if(model, merchants, 3, {"city_id": "Atlantis"})
    assert np.isfinite(vector).all()
    assert 'a new level, such as "Atlantis"' in notes[0]
    with pytest.raises(CatlabError, match="not a number"):
        lookup.what_if(model, merchants, 3, {"numerical_1": "lots"})
