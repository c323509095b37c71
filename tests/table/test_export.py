import csv
import io

import pandas as pd
import pytest

from catlab.errors import CatlabError
from catlab.table.export import file_stem, side_by_side, to_bytes, write_table
from tests.support import read

TEXTS = ["=1+1", "@cmd", "+A1", "-x", "'=quoted", "-5", "-1,5", "it's"]
FRAME = pd.DataFrame({"=name": TEXTS, "value": [-1.5] * 8})


def test_csv_neutralises_formulas_and_leaves_numbers():
    header, *rows = csv.reader(io.StringIO(to_bytes(FRAME, ".csv").decode()))
    assert header == ["'=name", "value"]
    expected = ["'=1+1", "'@cmd", "'+A1", "'-x", "''=quoted", "-5", "-1,5", "it's"]
    assert rows == [[text, "-1.5"] for text in expected]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_catlab_reads_its_own_export_exactly(suffix):
    assert list(read(to_bytes(FRAME, suffix))["=name"].cells) == TEXTS


def test_parquet_is_exact():
    assert pd.read_parquet(io.BytesIO(to_bytes(FRAME, ".parquet"))).equals(FRAME)


def test_a_failed_write_leaves_no_file(tmp_path):
    for path in (tmp_path / "out.txt", tmp_path / "nowhere" / "out.csv"):
        with pytest.raises(CatlabError, match="Cannot write"):
            write_table(FRAME, path)
    assert list(tmp_path.iterdir()) == []


def test_names():
    assert file_stem("../![x](y) é") == "x_y_é"
    assert list(side_by_side(pd.Series([1], name="x"), pd.Series([2], name="x"))) == ["x_2", "x"]
