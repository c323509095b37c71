import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import catlab

ASKED = {"target": "paid", "columns": ["shop"], "arms": ["frequency"], "folds": 2}


@pytest.mark.parametrize("as_text", [True, False])
def test_the_encoded_table_joins_back_on_the_callers_index(frame, as_text):
    frame = frame.sample(frac=0.8, random_state=0).rename_axis("order")
    encoded = catlab.compare(frame, **ASKED).encode("frequency", as_text=as_text)
    pd.testing.assert_index_equal(encoded.index, frame.index)
    joined = frame.join(encoded["shop_frequency"])
    assert (joined["shop_frequency"] == joined.groupby("shop")["shop"].transform("size")).all()
    if as_text:
        assert encoded["day"].tolist() == frame["day"].astype(str).tolist()
    else:
        pd.testing.assert_frame_equal(encoded.iloc[:, :-1], frame)


def test_the_callers_columns_keep_their_labels_and_their_place(frame):
    frame = frame.assign(shop_frequency=" mine ").rename(columns={"day": 7})
    encoded = catlab.compare(frame, **ASKED).encode("frequency", as_text=False)
    pd.testing.assert_frame_equal(encoded.iloc[:, :-1], frame)
    assert encoded.columns.is_unique


def test_a_files_numbers_come_back_as_numbers(frame, tmp_path):
    frame.to_csv(tmp_path / "rows.csv", index=False)
    encoded = catlab.compare(tmp_path / "rows.csv", **ASKED).encode("frequency", as_text=False)
    np.testing.assert_allclose(encoded[["day", "amount"]], frame[["day", "amount"]])


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow_give_what_pandas_gives(frame, convert):
    shops = frame.groupby("shop", as_index=False)["amount"].mean()
    vectors = shops.rename(columns={"amount": "z0"})
    ours, theirs = (
        catlab.compare(
            kind(frame),
            **ASKED | {"arms": ["embedding"]},
            attributes=kind(shops),
            embedding=kind(vectors),
        )
        for kind in (pd.DataFrame, convert)
    )
    pd.testing.assert_series_equal(ours.scores["score"], theirs.scores["score"])
    pd.testing.assert_frame_equal(ours.encode("attributes"), theirs.encode("attributes"))
