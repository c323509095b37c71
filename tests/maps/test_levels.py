import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy.spatial.distance import cdist

from catlab import VAEEmbedder
from catlab.cli import main
from catlab.errors import CatlabError
from catlab.maps.charts import Overlay
from catlab.maps.levels import LevelMap, level_figure
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.saving import dump_model

CITY = "city_id"


def test_python_and_the_command_give_each_levels_mean(model, tmp_path):
    shops, saved = synthetic_merchants(600), tmp_path / "m.catlab"
    saved.write_bytes(dump_model(model))
    shops.to_csv(file := tmp_path / "shops.csv", index=False)
    embedder = VAEEmbedder.load(saved)
    found = embedder.level_vectors(file, CITY)
    rows = pd.DataFrame(model.embed(load_table(file))).groupby(shops[CITY].astype(str))
    assert list(found)[:4] == [CITY, "rows", "z0", "z1"]
    assert dict(zip(found[CITY], found["rows"], strict=True)) == rows.size().to_dict()
    assert found["rows"].is_monotonic_decreasing
    np.testing.assert_allclose(found.iloc[:, 2:], rows.mean().loc[found[CITY]], atol=1e-5)

    output = tmp_path / "cities.parquet"
    main(["embed", str(file), "--model", str(saved), "--by", CITY, "-o", str(output)])
    pd.testing.assert_frame_equal(pd.read_parquet(output), found)
    with pytest.raises(CatlabError, match='no column "town"'):
        embedder.level_vectors(file, "town")


def test_the_nearest_levels_and_what_they_share(merchants, vectors):
    found = LevelMap.of(merchants, CITY, vectors)
    cities = pd.Series(merchants[CITY].levels).astype("str")
    names = found.facet.names[: len(found)]
    assert set(names) == set(cities.value_counts().loc[lambda rows: rows >= 5].index)
    means = pd.DataFrame(vectors).groupby(cities).mean().loc[names] - vectors.mean(axis=0)
    order = cdist(means, means, "cosine").argsort()
    assert found.nearest(3)["level"].tolist() == [found.names[each] for each in order[3, 1:6]]

    states = pd.Series(merchants["state_id"].levels).astype("str").groupby(cities)
    usual = states.agg(lambda each: each.mode()[0]).loc[names].to_numpy()
    said = found.what_it_shows("state_id", trained_on=["state_id"])
    assert f"For {(usual[order[:, 1]] == usual).mean():.0%} of these levels" in said
    assert "The VAE was given" in said
    assert "The VAE was given" not in found.what_it_shows("state_id", trained_on=[])


@pytest.mark.parametrize("column", [CITY, "most_recent_sales_range"])
@pytest.mark.parametrize("colour", ["state_id", "avg_sales_lag3"])
def test_each_level_has_one_dot(merchants, vectors, column, colour):
    found = LevelMap.of(merchants, column, vectors)
    figure = level_figure(found, merchants.facet(colour).colours(), Overlay(row=1), 400)
    go.Figure(figure)
    drawn = [level for trace in figure["data"] for level in trace.get("customdata", [])]
    assert sorted(drawn) == list(range(len(found)))
