"""A cell's text depends on its own value, and not on the rows or the container that it comes in."""

import datetime as dt
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab import CategoryEncoder, VAEEmbedder
from catlab.table.parsing.cell_text import other_spellings
from catlab.table.reading import load_table, read_table
from tests.table.test_reading import workbook

MIDNIGHT = dt.datetime(2024, 1, 1)
STEPS = [0, 43_200 * 10**9, 86_400 * 10**9, -3_600 * 10**9, 10**10, 5 * 10**8, 5_000, 5]  # in ns
TICKS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def spans(unit):
    return [pd.Timedelta(step).as_unit(unit) for step in STEPS if step % TICKS[unit] == 0]


def moments(unit, zone=None):
    return [pd.Timestamp(MIDNIGHT, tz=zone).as_unit(unit) + span for span in spans(unit)]


# Distinct values, and the pandas type that holds them. None lets each batch infer its own.
KINDS = {
    "int": ([0, 7, -3, 2 * 10**16, 2**60], None),
    "nullable int": ([0, 7, 2**60 + 1], "Int64"),
    "float": ([0.0, 1.0, 0.3, 0.1 + 0.2, 2e16, 1e-7, 1e300, np.inf], None),
    "float32": (list(np.float32([0.1, 1, 1e7, 2e16])), "float32"),
    "nullable float32": (list(np.float32([0.1, 1, 1e7])), "Float32"),
    "bool": ([True, False], None),
    "text": (["a", "007", "1.50", "2024-01-01 00:00:00"], None),
    "decimal": ([Decimal(text) for text in ("1.5", "1.25", "100", "0", "0.0000001")], None),
    "date": ([dt.date(2024, 1, 1), dt.date(999, 1, 1)], None),
    "time": ([dt.time(0), dt.time(12, 30), dt.time(1, 2, 3, 500_000)], None),
    "old datetime": ([dt.datetime(999, 1, 1), MIDNIGHT, MIDNIGHT.replace(hour=12)], None),
    "period": (list(pd.period_range("2024-01", periods=3, freq="M")), None),
    "mixed": ([2, 2.5, 2e16, "a", True, MIDNIGHT, dt.timedelta(1), Decimal("7.10")], None),
    **{f"datetime {unit}": (moments(unit), f"datetime64[{unit}]") for unit in TICKS},
    **{f"zoned {unit}": (moments(unit, "Europe/Oslo"), None) for unit in TICKS},
    **{f"timedelta {unit}": (spans(unit), f"timedelta64[{unit}]") for unit in TICKS},
}


def texts_of(source):
    table = read_table(source) if isinstance(source, bytes) else load_table(source)
    return [None if pd.isna(text) else text for text in table.cells.iloc[:, 0]]


def containers(values, kind):
    series = pd.Series(values, dtype=KINDS[kind][1], name="x")
    yield from (series, pd.Series(values, dtype=object), series.astype("category"))
    as_objects = kind == "nullable int" and series.hasnans  # or pandas would round them to floats
    yield series.to_numpy(object if as_objects else None).reshape(-1, 1)
    if kind != "mixed":
        table, file = pa.table({"x": pa.array(series)}), io.BytesIO()
        pq.write_table(table, file)
        yield from (table, file.getvalue())
        if kind != "period":
            yield from (pl.from_arrow(table), table.to_pandas(types_mapper=pd.ArrowDtype))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(data=st.data())
def test_a_cell_has_the_text_that_it_has_alone(kind, data):
    values = KINDS[kind][0]
    alone = [texts_of(pd.Series([value], dtype=object))[0] for value in values]
    assert len(set(alone)) == len(values)
    chosen = data.draw(st.lists(st.sampled_from(range(len(values))), min_size=1, unique=True))
    blanks = [None] * data.draw(st.integers(0, 1))
    for source in containers([values[at] for at in chosen] + blanks, kind):
        assert texts_of(source) == [alone[at] for at in chosen] + blanks, type(source)


def test_a_workbook_spells_a_value_as_a_frame_does():
    values = [7, 2.5, 2e16, True, MIDNIGHT, MIDNIGHT.replace(hour=12), dt.time(12, 30)]
    values += [dt.date(2024, 2, 1), dt.timedelta(hours=30), dt.timedelta(2)]
    book = workbook(sheet=[["x", "n"], *([value, 1] for value in values)])
    assert texts_of(book) == texts_of(pd.Series(values, dtype=object))


@pytest.mark.parametrize("kind", ["int", "decimal", "datetime ns", "zoned ms", "timedelta us"])
def test_an_encoder_knows_a_row_alone_or_beside_a_blank(kind):
    values = KINDS[kind][0]
    encoder = CategoryEncoder("one_hot").fit(pd.DataFrame({"x": values * 3}))
    together = encoder.transform(pd.DataFrame({"x": values}))
    assert len(np.unique(together, axis=0)) == len(values)
    for value, expected in zip(values, together, strict=True):
        for batch in ([value], [value, None]):
            assert encoder.transform(pd.DataFrame({"x": batch}))[0].tolist() == expected.tolist()


@pytest.mark.filterwarnings("ignore:.*with a blank")
def test_an_embedder_knows_a_row_alone_or_beside_a_blank():
    kinds = ["int", "decimal", "datetime ns", "zoned us", "timedelta ns"]
    rows = [{kind: KINDS[kind][0][at] for kind in kinds} for at in range(5)]
    embedder = VAEEmbedder(epochs=1, latent_size=2, roles=dict.fromkeys(kinds, "categorical"))
    together = embedder.fit_transform(pd.DataFrame(rows * 20))
    for row, expected in zip(rows, together, strict=False):
        for batch in ([row], [row, {}]):
            vector = embedder.transform(pd.DataFrame(batch))[0]
            np.testing.assert_allclose(vector, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("level", "value"),
    [
        ("2024-01-01 00:00:00", MIDNIGHT),
        ("2024-01-01T00:00", MIDNIGHT),
        ("2024-01-01 12:00:00.000", MIDNIGHT.replace(hour=12)),
        ("2024-01-01 00:00:00.500000+00:00", pd.Timestamp("2024-01-01 00:00:00.5Z")),
        ("1 days 00:00:00.000000", dt.timedelta(1)),
        ("-1 days +23:00:00.000000", dt.timedelta(hours=-1)),
        ("-1 day, 23:00:00", dt.timedelta(hours=-1)),
        ("1:00:00", dt.timedelta(hours=1)),
        ("2e+16", 2e16),
        ("1.2345678901234568e+17", 1.2345678901234568e17),
        ("-0", 0.0),
        ("0.1", np.float32(0.1)),
        ("1.50", Decimal("1.50")),
        ("1E+3", Decimal("1E+3")),
    ],
)
def test_a_level_spelt_otherwise_is_found_from_its_value(level, value):
    (text,) = texts_of(pd.Series([value]))
    assert other_spellings([level, "a"], are_numbers=True)[text] == level


def test_no_level_is_taken_for_another():
    levels = ["1.10", "007", "2024-01-01", "2024-01-01 00:00:00", "2024-13-45 00:00"]
    assert other_spellings(levels, are_numbers=False) == {}
    assert other_spellings(["007"], are_numbers=True) == {}


def test_an_encoder_finds_the_levels_that_a_text_file_or_an_earlier_release_spelt():
    texts = {"at": ["2024-01-01 00:00:00", "2024-01-01 12:00:00"], "id": ["2e+16", "7"]}
    values = pd.DataFrame({"at": pd.to_datetime(texts["at"]), "id": [2e16, 7]})
    encoder = CategoryEncoder("one_hot").fit(pd.DataFrame(texts))
    assert encoder.transform(values).tolist() == encoder.transform(pd.DataFrame(texts)).tolist()
