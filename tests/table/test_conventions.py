"""A cell is read the same whichever other cells come with it."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from catlab.errors import CatlabError
from catlab.table.columns.column import Conventions
from catlab.table.export import side_by_side
from catlab.table.formats.layout import match_names
from catlab.table.kinds import KINDS
from catlab.table.reading import load_table


def column_of(texts):
    return load_table(pd.DataFrame({"x": texts}))["x"]


def read(column, role):
    if role == "tags":
        return [list(column.tags.names[row > 0]) for row in column.tags.matrix.toarray()]
    readings = {"numeric": column.numbers, "date": column.seconds}
    values = readings[role]() if role in readings else column.levels
    return [None if pd.isna(value) else value for value in values]


@pytest.mark.parametrize(
    ("role", "texts", "expected"),
    [
        ("categorical", ["1", "2", "NA", "A"], ["1", "2", "NA", "A"]),
        ("categorical", ["1", "2.0", "NA", r"\N"], ["1", "2", None, None]),
        ("numeric", ["1.234", "5,5", "2.5"], [1.234, 5.5, 2.5]),
        ("numeric", ["1.234", "5,5", "7"], [1234, 5.5, 7]),
        ("numeric", ["1,234", "5.5"], [1234, 5.5]),
        ("numeric", ["12:30", "1:00:00", "-0:01"], [750, 3600, -1]),
        ("numeric", ["12:30", "1:05 PM", "12:10 am"], [45_000, 47_100, 600]),
        (
            "numeric",
            ["2 days 00:00:01.5", "1 day", "-1 days +23:00:00"],
            [172_801.5, 86_400, -3600],
        ),
        ("date", ["01/02/1970", "01/13/1970"], [86_400, 12 * 86_400]),
        ("date", ["964982703", "1445714835"], [964_982_703, 1_445_714_835]),
        ("tags", ["b; a,c", "a,c", "b;b", None], [["a,c", "b"], ["a,c"], ["b"], []]),
        (
            "tags",
            ['["a|b", "c"]', "['c', 'd']", "{c,e}", "[]"],
            [["a|b", "c"], ["c", "d"], ["c", "e"], []],
        ),
    ],
)
def test_a_cell_alone_reads_as_in_its_column(role, texts, expected):
    whole = column_of(texts)
    assert read(whole, role) == expected
    saved = Conventions(**json.loads(json.dumps(asdict(KINDS[role].conventions(whole)))))
    assert [read(column_of([text]).read_by(saved), role)[0] for text in texts] == expected


def test_a_float_is_a_float_whatever_the_fit_s_decimal_mark():
    assert column_of([1.234]).read_by(Conventions(thousands=".")).numbers() == [1.234]


def test_unknown_conventions_are_refused():
    with pytest.raises(CatlabError, match="not a way to read"):
        Conventions(date_unit="weeks")


def test_merges_change_the_levels_and_not_the_cells():
    table = load_table(pd.DataFrame({"x": ["Ohio", "ohio", "Iowa"]}))
    merged = table.with_merges({"x": {"ohio": "Ohio"}, "gone": {"a": "b"}})
    assert list(merged["x"].levels) == ["Ohio", "Ohio", "Iowa"]
    assert merged.cells.equals(table.cells)
    assert list(column_of(["ohio"]).read_by(merged.conventions("x")).levels) == ["Ohio"]
    assert merged.with_merges({}).merges == {}


def test_headers_are_matched_whatever_their_case():
    assert match_names(["a", "A", "city_id", "b", "c"], ["A", "City ID", "B", "b_"]) == {
        "A": "A",
        "city_id": "City ID",
    }
    table = load_table(pd.DataFrame({"CITY": ["x", "y"], "n": [1.5, 2]})).matched_to(["city"])
    assert table.roles == {"city": "categorical", "n": "numeric"}


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table])
def test_polars_and_arrow_keep_their_names(make):
    source = make({"city": ["a", None], "n": [2**60 + 1, None], "tags": [["x", "y"], None]})
    if make is pl.DataFrame:
        source = source.with_columns(pl.col("city").cast(pl.Categorical))
    cells = load_table(source).cells
    assert cells.iloc[0].to_dict() == {"city": "a", "n": str(2**60 + 1), "tags": '["x", "y"]'}
    assert cells.iloc[1].isna().all()


def test_types_come_back():
    frame = pd.DataFrame(
        {
            "city_id": [7, 8, 7],
            "zip": ["007", "7", "8"],
            "price": [1.5, np.nan, 2],
            "sold": [True, False, True],
            "day": pd.to_datetime(["2024-01-31", "2024-02-01", None]),
        }
    )
    pd.testing.assert_frame_equal(load_table(frame).typed.astype({"zip": "str"}), frame)


def test_the_chosen_part_keeps_its_names():
    theirs, ours = pd.DataFrame({"y": [1], "y_2": [2]}), pd.DataFrame({"x": [3], "y": [4]})
    assert list(side_by_side(theirs, ours, keep=0)) == ["y", "y_2", "x", "y_3"]


def test_an_edited_row_is_read_as_its_table_is():
    table = load_table(pd.DataFrame({"grade": ["1", "NA", "A"], "x": ["1.234", "5,5", "7"]}))
    row = table.edited(1, {"x": "2.500"})
    assert list(row["grade"].levels) == ["NA"]
    assert list(row.quantity("x")) == [2500]
