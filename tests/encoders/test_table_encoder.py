import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

from catlab import CategoryEncoder, CatlabError, TableEncoder


@pytest.fixture(scope="module")
def table():
    rng, rows = np.random.default_rng(0), 120
    frame = pd.DataFrame(
        {
            "customer_id": [f"c{row}" for row in range(rows)],
            "age": rng.integers(18, 90, rows),
            "shop": [f"{a}ton {b}" for a in "ABCDEFGHIJ" for b in ("bakery", "garage")] * 6,
            "price": np.where(np.arange(rows) == 3, np.nan, rng.random(rows)),
            "size": rng.choice(["S", "M", None], rows),
            "member": rng.random(rows) < 0.5,
            "day": pd.Timestamp("2023-12-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D"),
            "country": "UK",
        }
    )
    return frame, frame["shop"].str.endswith("garage") * 10 + rng.normal(size=rows)


@pytest.fixture(scope="module")
def fitted(table):
    encoder = TableEncoder().set_output(transform="pandas")
    return encoder, encoder.fit_transform(*table)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_own_checks():
    check_estimator(TableEncoder())


def test_each_role_gets_its_treatment_in_the_tables_order(table, fitted):
    (frame, y), (encoder, encoded) = table, fitted
    assert list(encoded)[:2] == ["age", "shop_informed"]
    np.testing.assert_array_equal(encoded[["age", "price"]], frame[["age", "price"]])
    np.testing.assert_array_equal(encoded[["size_M", "size_S"]], pd.get_dummies(frame["size"]))
    np.testing.assert_array_equal(encoded["size_missing"], frame["size"].isna())
    np.testing.assert_array_equal(encoded.filter(like="member"), frame[["member"]])
    for part in "year", "month", "day", "day_of_week":
        np.testing.assert_array_equal(encoded[f"day_{part}"], getattr(frame["day"].dt, part))
    assert "day_hour" not in encoded
    np.testing.assert_allclose(
        encoded.filter(like="shop"), CategoryEncoder().fit_transform(frame[["shop"]], y)
    )
    [note] = encoder.notes_
    assert '"customer_id" (nearly every' in note and '"country" (the same' in note


def test_a_row_is_encoded_alike_alone_from_a_file_and_after_saving(table, fitted, tmp_path):
    encoder, new = fitted[0], table[0].head(5).assign(shop="Newton garage", size="XL")
    expected = encoder.transform(new)
    assert (expected["shop_informed"] > 8).all() and not expected.filter(like="size").any(axis=None)

    encoder.save(tmp_path / "table.catenc")
    new.to_csv(tmp_path / "new.csv", index=False)
    loaded = TableEncoder.load(tmp_path / "table.catenc")
    assert (loaded.get_params(), loaded.roles_) == (encoder.get_params(), encoder.roles_)
    for rows in new.iloc[:, ::-1], tmp_path / "new.csv", pl.from_pandas(new), new.to_numpy():
        np.testing.assert_allclose(loaded.transform(rows), expected)
    np.testing.assert_allclose(loaded.transform(new.iloc[[3]]), expected.iloc[[3]])
    with pytest.raises(CatlabError, match="saved TableEncoder"):
        CategoryEncoder.load(tmp_path / "table.catenc")


def test_a_file_is_read_as_a_frame_is(table, fitted, tmp_path):
    table[0].to_csv(tmp_path / "table.csv", index=False, sep=";", decimal=",")
    encoded = TableEncoder().fit_transform(tmp_path / "table.csv", table[1])
    np.testing.assert_allclose(encoded, fitted[1])


def test_roles_are_corrected_and_no_target_is_needed(table):
    encoder = TableEncoder(roles={"age": "categorical", "price": "ignored"}).fit(table[0])
    names = list(encoder.get_feature_names_out())
    assert "age_component_0" in names and "shop_component_0" in names
    assert not {"age", "price"} & set(names)


def test_weights_reach_the_informed_columns(table):
    (frame, y), weights = table, np.arange(120) % 7
    np.testing.assert_allclose(
        TableEncoder().fit_transform(frame[["shop"]], y, sample_weight=weights),
        CategoryEncoder().fit_transform(frame[["shop"]], y, sample_weight=weights),
    )


def test_mistakes_are_named(table, fitted):
    frame, y = table
    with pytest.warns(UserWarning, match="were in training"):
        fitted[0].transform(frame)
    with pytest.raises(CatlabError, match='lacks "age"'):
        fitted[0].transform(frame.drop(columns="age"))
    for roles, message in [({"sise": "text"}, 'no column "sise"'), ({"age": "x"}, "not a role")]:
        with pytest.raises(CatlabError, match=message):
            TableEncoder(roles).fit(frame, y)
    with pytest.raises(CatlabError, match="no column to encode"):
        TableEncoder().fit(frame[["customer_id", "country"]], y)
