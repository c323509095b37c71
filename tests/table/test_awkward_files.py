"""Files that are easy to misread in silence."""

import io
import re
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.styles import PatternFill

from catlab.cli import main
from catlab.errors import CatlabError
from catlab.table.columns.column import Conventions
from catlab.table.reading import load_table
from catlab.table.review import review
from tests.support import read, rows_of, shared

RNG = np.random.default_rng(0)


def stock(changes):
    lines = ["n,item,left", *(f"{n},thing {n % 7},{n % 3}" for n in range(100))]
    return "\n".join(changes.get(line, text) for line, text in enumerate(lines, start=1))


@pytest.mark.parametrize(
    "closing", [{62: '60,pipe 3",0'}, {13: '11,pipe 3",0'}, {30: '28,"nail, big",1'}]
)
def test_a_stray_quote_does_not_swallow_rows(closing):
    with pytest.raises(CatlabError, match="Line 12 opens a quote"):
        read(stock({12: '10,"Oak plank,2'} | closing))


@pytest.mark.parametrize(
    "cell", ["one\ntwo", "12 Main St, Flat 4\nSpringfield, IL", "a, b, c\n" * 30 + "end"]
)
def test_real_cells_of_several_lines_load(cell):
    table = read(stock({12: f'10,"{cell}",2'}))
    assert (len(table), table["item"].cells[10]) == (100, cell)


TOWNS = {
    "cp1251": ["Москва", "Нижний Новгород", "Екатеринбург", "Ростов-на-Дону"],
    "cp1250": ["Łódź", "Bielsko-Biała", "Częstochowa", "Świętochłowice"],
    "gb18030": ["北京市朝阳区", "上海市浦东新区", "广州市天河区", "深圳市南山区"],
    "shift_jis": ["東京都の新宿区", "大阪府さかい市", "北海道さっぽろ市", "ヨコハマ"],
    "cp1252": ["São Paulo", "Zürich", "Besançon", "Málaga"],
}


@pytest.mark.parametrize("encoding", TOWNS)
def test_legacy_encodings(encoding):
    rows = [[town, str(n)] for n, town in enumerate(TOWNS[encoding] * 10)]
    data = "\n".join(["town,n", *map(",".join, rows)]).encode(encoding)
    assert rows_of(read(data)) == rows


def test_the_encoding_can_be_chosen():
    data = "town,n\nŁódź,1\n".encode("cp1250")
    assert rows_of(read(data, encoding="cp1252")) == [["£ódŸ", "1"]]
    for wrong in ["utf-8", "klingon", "base64"]:
        with pytest.raises(CatlabError, match=f'encoding "{wrong}"'):
            read(data, encoding=wrong)


def test_inspect_prints_a_name_that_the_pipe_cannot_hold(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_bytes("город,n\na,1\nb,2\n".encode("koi8-r"))
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["inspect", str(tmp_path / "t.csv"), "--encoding", "koi8-r"]) == 0
    assert "город".encode() in pipe.buffer.getvalue()


def test_sample_refuses_one_name_for_both_files(tmp_path):
    path = tmp_path / "both.csv"
    assert main(["sample", "-o", str(path), "--transactions", str(path)]) == 2
    assert not path.exists()


def test_nested_parquet_columns_get_roles():
    columns = {
        "list": [["a", "b"], ["b"], None],
        "struct": [{"k": 1}, {"k": 2}, {"k": 1}],
        "map": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int8())),
        "deep": [[[1], [2]], [[3]], []],
    }
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    table = read(buffer.getvalue())
    assert list(table.columns) == list(columns)
    assert all(reason for _, reason in table.judgements.values())
    assert (table.roles["list"], table.roles["struct"]) == ("tags", "categorical")
    assert table["list"].tags.matrix.toarray().tolist() == [[1, 1], [0, 1], [0, 0]]


def small_book():
    book = openpyxl.Workbook()
    for row in [["a", "b"], *([n % 4, n + 0.125] for n in range(30))]:
        book.active.append(row)
    return book


def saved(book, size_tag=None):
    buffer, changed = io.BytesIO(), io.BytesIO()
    book.save(buffer)
    if size_tag is None:
        return buffer.getvalue()
    with zipfile.ZipFile(buffer) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<dimension [^>]*>", size_tag, old.read(name)))
    return changed.getvalue()


def test_a_coloured_blank_cell_does_not_widen_a_sheet():
    book = small_book()
    book.active["XFD5"].fill = PatternFill("solid", fgColor="FFFF00")
    assert read(saved(book)).cells.shape == (30, 2)


@pytest.mark.parametrize("size_tag", [b"", b'<dimension ref="A1:B2"/>'])
def test_memory_is_guarded_whatever_the_size_tag_says(size_tag):
    book = small_book()
    book.active["ZZ1000000"] = "x"
    with pytest.raises(CatlabError, match="limit of 400,000,000 cells"):
        read(saved(book, size_tag))


def test_a_hidden_sheet_is_read_only_if_chosen():
    book = small_book()
    hidden = book.create_sheet("lookup")
    hidden.sheet_state = "hidden"
    for n in range(100):
        hidden.append([f"k{n}", "x", "y"])
    assert read(saved(book)).cells.shape == (30, 2)
    assert read(saved(book), sheet="lookup").cells.shape[1] == 3


def test_a_workbook_s_numbers_have_no_decimal_mark_to_settle():
    column = read(saved(small_book()))["b"].read_by(Conventions(thousands="."))
    assert column.numbers()[1] == 1.125


def test_unix_times_from_before_2001_are_dates():
    path = shared("data/movielens_ratings.csv")
    table = load_table(path)
    assert table.roles["timestamp"] == "date"
    np.testing.assert_array_equal(table.quantity("timestamp"), pd.read_csv(path)["timestamp"])


def test_durations_are_quantities():
    seconds = RNG.permutation(80_000)[:50]
    spans = pd.to_timedelta(seconds, "s")
    table = load_table(pd.DataFrame({"span": spans, "clock": spans.astype("str").str[-8:]}))
    for name in table.columns:
        assert (table.roles[name], list(table.quantity(name))) == ("numeric", list(seconds))


def test_a_database_s_nulls_are_missing():
    table = read("x,k\n" + "1.5,a\n\\N,b\n2,a\n" * 10)
    assert table.roles["x"] == "numeric"
    assert np.isnan(table.quantity("x")).tolist() == [False, True, False] * 10


INDUSTRIES = [722511, 722410, 721110, 445110, 447110, 448140, 452210, 541110, 621210, 812112]


@pytest.mark.parametrize(
    ("name", "values", "role", "doubt"),
    [
        ("industry", [*INDUSTRIES, 238220, 531210], "categorical", True),
        ("x", [1999, 2499, 4999, 9999, 14999], "numeric", True),
        ("x", [12990, 15490, 18750, 24990], "numeric", True),
        ("x", range(30_000, 90_000, 2_500), "numeric", False),
        ("x", range(41_200, 42_500, 10), "numeric", False),
        ("x", range(1990, 2030, 5), "numeric", False),
        ("x", range(12), "numeric", False),
        ("price", INDUSTRIES, "numeric", False),
    ],
)
def test_codes_that_end_in_zero(name, values, role, doubt):
    table = load_table(pd.DataFrame({name: RNG.choice(values, 1_000)}))
    assert table.roles[name] == role
    assert any("codes or amounts" in note for note in review(table)) == doubt
    assert review(table.with_roles({name: "numeric" if role != "numeric" else "categorical"})) == []


@pytest.mark.parametrize(
    ("other", "values"),
    [(["1,5", "2,25", "3"], [2136, 2992, 208]), (["1,5", "2.25", "3"], [2.136, 2.992, 208])],
)
def test_a_point_in_a_semicolon_file_follows_the_file_and_is_said(other, values):
    rows = map(";".join, zip(["2.136", "2.992", "208"], other, strict=True))
    table = read("\n".join(["amount;rate", *rows]))
    assert table.quantity("amount").tolist() == values
    assert '"2.136" can be read two ways' in review(table)[0]
