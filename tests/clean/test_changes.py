import datetime
import io
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from catlab.clean.changes import changed_frame, changed_parquet
from catlab.table.reading import load_table, read_table
from tests.clean.test_rewriting import changes

DAYS = ["2024-01-01", "2024-01-02", "2024-01-09"]
# The last value of each is blanked, and then written back from its text.
COLUMNS = [
    (pd.Series([True, True, False], dtype="boolean"), "False"),
    (pd.Series([True, False, True], dtype=object), "True"),
    (pd.Series([1, 2**60 + 1, 7], dtype="Int64"), "7"),
    (pd.Series([1, 2, 7], dtype="int8[pyarrow]"), "7"),
    (pd.Series([0.1, 2, 2.5], dtype="float32"), "2.5"),
    (pd.Series([" x", "y", " x"], dtype="str"), "x"),
    (pd.Series(pd.Categorical(["lo", "hi", "lo"], ["lo", "mid", "hi"], ordered=True)), "lo"),
    (pd.Series(pd.Categorical([1, 2, 3])), "3"),
    (pd.Series(pd.to_datetime(DAYS)), "2024-01-09"),
    (pd.Series(pd.to_datetime(DAYS).tz_localize("Europe/Oslo")), "2024-01-08 23:00:00Z"),
    (pd.Series(map(datetime.date.fromisoformat, DAYS)), "2024-01-09"),
    (pd.Series([datetime.time(1), datetime.time(2), datetime.time(3, 30)]), "03:30:00"),
    (pd.Series(pd.to_timedelta([1, 2, 3], "h")), "0 days 03:00:00"),
    (pd.Series([Decimal("1.50"), Decimal("22.25"), Decimal("3.10")]), "3.1"),
]


@pytest.mark.parametrize(("values", "text"), COLUMNS, ids=[str(each.dtype) for each, _ in COLUMNS])
def test_a_frame_and_a_parquet_file_keep_their_types_and_index(values, text):
    whole = pd.DataFrame({" v": values, "n": [1, 2, 3]}).set_axis([5, 5, 2])
    given = whole.copy()
    given.iloc[2, 0] = None
    filled = changed_frame(given, load_table(given), changes((2, "v", text)))
    pd.testing.assert_frame_equal(filled, whole)
    assert given.iloc[:, 0].isna().sum() == 1

    data = given.to_parquet()
    filled = pq.read_table(
        io.BytesIO(changed_parquet(data, read_table(data), changes((2, "v", text))))
    )
    assert filled.schema.equals(pq.read_schema(io.BytesIO(data)), check_metadata=True)
    assert filled.to_pydict() == pa.Table.from_pandas(whole).to_pydict()


def test_a_type_changes_only_for_a_value_that_it_cannot_hold():
    frame = pd.DataFrame({"a": [1, 2], "b": [1, 2], "c": [1, 2], "d": None, "e": float("nan")})
    edits = changes((0, "a", "x"), (0, "b", "1.5"), (0, "c", None), (0, "d", "x"), (0, "e", "3"))
    expected = {"a": ["x", "2"], "b": [1.5, 2], "c": [None, 2], "d": ["x", None], "e": [3, None]}
    assert pa.table(changed_frame(frame, load_table(frame), edits)).to_pydict() == expected
    data = frame.to_parquet()
    written = changed_parquet(data, read_table(data), edits)
    assert pq.read_table(io.BytesIO(written)).to_pydict() == expected
    assert pd.read_parquet(io.BytesIO(written))["a"].tolist() == ["x", "2"]
