import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import catlab
from catlab.comparison import jobs as encode_job
from catlab.comparison.export import encoded_rows, encoded_table
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.encoders import fitted as encoded_module
from catlab.table.export import to_bytes, write_batches
from catlab.table.reading import load_table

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


@pytest.mark.parametrize("encoding", ["one_hot", "target"])
def test_batches_add_up_to_the_whole_table(frame, encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(
        encoded_module, "BATCH_BYTES", {"one_hot": 30_000, "target": 3_000}[encoding]
    )
    monkeypatch.setattr(
        encode_job, "CSV_BATCH_CELLS", {"one_hot": 30_000, "target": 3_000}[encoding]
    )
    frame.loc[::7, "paid"] = None
    table, path = load_table(frame), tmp_path / "encoded.parquet"
    problem = Problem(table, Question("paid", columns=["shop"], learner="linear"))
    write_batches(encoded_rows(problem, encoding).batches_beside(table.typed), path)
    assert pq.read_metadata(path).num_row_groups > 1
    whole = encoded_table(problem, encoding, table.cells)
    pd.testing.assert_frame_equal(pd.read_parquet(path).iloc[:, 6:], whole.iloc[:, 6:])
    csv = encode_job.encoded_csv(path, table)
    assert csv == to_bytes(whole, ".csv")
    assert encode_job.csv_size(path) == pytest.approx(len(csv), rel=0.1)  # numbers gain quotes
    zipped = zipfile.ZipFile(io.BytesIO(encode_job.zipped_csv(path, table, "a.csv")))
    assert zipped.read("a.csv").decode("utf-8-sig") == csv.decode()


def test_one_hot_takes_little_room_on_disk_and_in_memory(tmp_path):
    shops = np.random.default_rng(0).integers(0, 400, 60_000)
    table = load_table(pd.DataFrame({"shop": [f"s{each}" for each in shops], "y": shops % 2}))
    problem, path = Problem(table, Question("y", learner="linear")), tmp_path / "encoded.parquet"
    tracemalloc.start()
    write_batches(encoded_rows(problem, "one_hot").batches_beside(table.typed), path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    as_floats = 60_000 * 401 * 8
    assert path.stat().st_size < as_floats / 100
    assert peak < as_floats / 3
    assert (pd.read_parquet(path).iloc[:, 2:].sum(axis=1) == 1).all()
