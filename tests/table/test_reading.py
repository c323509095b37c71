"""Each way of saving a table gives the same table as its clean twin."""

import csv
import gzip
import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catlab.errors import CatlabError
from catlab.table.formats.limits import APP_LIMITS
from catlab.table.reading import load_table, read_table
from catlab.table.review import review
from tests.support import read, rows_of, shared

HEADER = ["shop_id", "town", "price", "visits"]
TOWNS = ["São Paulo", "Zürich", "NA", "Oslo"]
ROWS = [[f"S{i:03}", TOWNS[i % 4], f"{i * 1.5 + 0.25}", str(i * i % 7)] for i in range(12)]
LINES = [",".join(row) for row in [HEADER, *ROWS]]
CLEAN = "\n".join(LINES) + "\n"


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


TYPED = [[a, b, float(c), int(d)] for a, b, c, d in ROWS]
TWINS = {
    "semicolon": CLEAN.replace(",", ";"),
    "tab": CLEAN.replace(",", "\t"),
    "pipe": CLEAN.replace(",", "|"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308", 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 4),
    "no final line end": CLEAN.rstrip(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n \t \n", 3) + "  \n,,,\n",
    "title": "Shops, by town\n\n" + CLEAN,
    "title with no gap": "Shops, by town, 2024\n" + CLEAN,
    "padded title": "Shops,,,\nExported:,2024-01-01,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator under the header": LINES[0] + "\n" + ",\n".join(LINES[1:]) + ",",
    "spaces": CLEAN.replace(",", " , "),
    "all quoted": "\n".join('"' + line.replace(",", '", "') + '"' for line in LINES),
    "gz": gzip.compress(CLEAN.encode()),
    "zip": zipped(**{"a/shops.csv": CLEAN, "__MACOSX/._shops.csv": "x", "README.txt": "x"}),
    "parquet": pd.DataFrame(TYPED, columns=HEADER, index=[5] * 12).to_parquet(),
    "xlsx": workbook(
        notes=[["Read me"]], data=[["Shops"], [], *([None, *r] for r in [HEADER, *TYPED])]
    ),
}


@pytest.mark.parametrize("form", TWINS)
def test_same_as_the_clean_twin(form):
    table = read(TWINS[form])
    assert table.roles == {
        "shop_id": "id",
        "town": "categorical",
        "price": "numeric",
        "visits": "numeric",
    }
    assert rows_of(table) == ROWS


def test_no_header_is_noticed_and_can_be_corrected():
    table = read("\n".join(LINES[1:]))
    assert list(table.columns) == ["column_1", "column_2", "column_3", "column_4"]
    assert rows_of(table) == ROWS
    assert "Line 1 looks like data" in table.notes[0]
    assert rows_of(read("\n".join(LINES[1:]), header_row=1)) == ROWS[1:]
    assert rows_of(read(CLEAN, header_row=0)) == [HEADER, *ROWS]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,,a_2\n1,2,3,4\n5,6,7,8\n", ["a", "a_3", "column_3", "a_2"]),
        ("a,b,\nx,y,z\nu,v,w\np,q,r\n", ["a", "b", "column_3"]),
        ("land,2019,2020\nx,5,6\ny,7,8\n", ["land", "2019", "2020"]),
        (",0,1,id\n0,0.5,0.1,a\n1,0.2,0.3,b\n", ["column_1", "0", "1", "id"]),
        ("red,big\nred,small\nblue,big\n", ["column_1", "column_2"]),
        ("Sales, 2024\n\nshop,sum\nx,1\ny,2\nz,3\n", ["shop", "sum"]),
        ("a,b\nr1,x,1\nr2,y,2\n", ["column_1", "a", "b"]),
        ("a,b\nx,1\n\ny,oops\nz,3\nw,4\nv,5\n", ["a", "b"]),
        ("only\nx\ny\n", ["only"]),
    ],
)
def test_column_names(text, names):
    assert list(read(text).columns) == names


def test_an_unnamed_index_stays_out_of_the_model():
    table = read(pd.DataFrame(TYPED, columns=HEADER).to_csv())
    assert table.inputs == ["town", "price", "visits"]
    assert table.id_name == "shop_id"


def test_short_and_long_rows_are_kept_and_reported_by_line():
    lines = [*LINES[:3], "", 'S900,"Two\nlines"', *LINES[3:], "S901,Oslo,1.5,2,extra"]
    table = read("\n".join(lines))
    assert len(table) == 14
    assert rows_of(table)[2] == ["S900", "Two\nlines", "", ""]
    assert "Too few cells in 1 row, on line 5" in table.notes[0]
    assert "Too many cells in 1 row, on line 17" in table.notes[1]


def test_a_clean_file_has_no_notes():
    assert review(read(CLEAN)) == []


def test_separator_and_sheet_can_be_chosen():
    assert read("price\n1,5\n2,5\n3,5\n", separator=";")["price"].numbers().tolist() == [
        1.5,
        2.5,
        3.5,
    ]
    book = workbook(big=[HEADER, *TYPED], small=[["a"], ["x"], ["y"]])
    assert rows_of(read(book, sheet="small")) == [["x"], ["y"]]
    with pytest.raises(CatlabError, match=r'no sheet "nope".*"big" and "small"'):
        read(book, sheet="nope")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "header but no rows"),
        (b"a,b\n1,x\n", "only one row"),
        (b"a,b\n1,x\n1.0,x\n1,x\n", "same in every row"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b'{\n "a": 1,\n "b": 2\n}', "not a table"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b"Dear all\nSo, well, yes, no\nBye, then\nA, b, c\nEnd\nx, y, z, w, v\n", "not a table"),
        (b'a,b\n1,"x\n2,y\n3,z\n', "Line 2 opens a quote"),
        (TWINS["gz"][:-20], "damaged"),
        (TWINS["zip"][:-30], "damaged"),
        (TWINS["parquet"][:-30], "damaged"),
        (zipped(**{"a.csv": CLEAN, "b.csv": CLEAN}), '"a.csv" and "b.csv"'),
        (zipped(**{"a.png": "x"}), "no table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(data, message):
    with pytest.raises(CatlabError, match=message):
        read(data).check_usable()


BIG = CLEAN.encode() + b"\n" * 2_000_000


@pytest.mark.parametrize(
    ("data", "limit", "message"),
    [
        (BIG, {"megabytes": 1}, "limit is 1 MB"),
        (gzip.compress(BIG), {"unpacked_megabytes": 1}, "unpacks to more than the limit of 1 MB"),
        (zipped(**{"a.csv": BIG}), {"unpacked_megabytes": 1}, "limit of 1 MB"),
        *[(TWINS[form], {"rows": 11}, "11 rows") for form in ("tab", "parquet", "xlsx")],
        *[(TWINS[form], {"columns": 3}, "3 columns") for form in ("tab", "parquet", "xlsx")],
        (TWINS["tab"], {"cells": 40}, "40 cells"),
        (TWINS["tab"], {"cell_length": 8}, "Line 2 .* 8 characters"),
        ("a,b\n1," + "x" * 200_000, {}, "Line 2 .* 100,000 characters"),
    ],
    ids=range(12),
)
def test_a_refusal_names_the_limit(data, limit, message):
    with pytest.raises(CatlabError, match=message):
        read_table(
            data.encode() if isinstance(data, str) else data, limits=replace(APP_LIMITS, **limit)
        )


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ZZ1000000"] = "x"
    book.save(buffer)
    with pytest.raises(CatlabError, match="limit of 400,000,000 cells"):
        read(buffer.getvalue())


def test_short_utf_8_with_symbols_is_not_taken_for_windows_1252():
    assert rows_of(read("x\tk\n3,10 €\t−1\n£7\tü\n")) == [["3,10 €", "−1"], ["£7", "ü"]]


CELLS = st.text('abXY09 ,;|\t"\né€ß.-', max_size=7).map(str.strip)


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=6, max_size=15),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_random_tables_in_random_dialects_read_back_equal(
    cells, sep, encoding, end, quoting, title
):
    rows = [[str(number), *pair, "São João"] for number, pair in enumerate(cells)]
    lines = ["A title"] * title
    for row in [["n", "first", "second", "place"], *rows]:
        line = io.StringIO()
        csv.writer(line, delimiter=sep, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    table = read(end.join(lines).encode(encoding))
    assert list(table.columns) == ["n", "first", "second", "place"]
    assert rows_of(table) == rows


@pytest.mark.parametrize(
    ("name", "shape", "roles"),
    [
        ("elo_merchants_sample.csv", (7_589, 22), "iccc" + "nn" + "ccc" + "n" * 9 + "cccc"),
        ("elo_transactions_sample.csv", (25_314, 14), "ccccncccnndccc"),
        ("amazon_employee_access.csv", (32_769, 10), "c" * 10),
        ("adult.data", (32_561, 15), "ncncncccccnnncc"),
        ("bank-additional.csv", (4_119, 21), "n" + "c" * 9 + "nnnncnnnnnc"),
        ("anp_lpg_prices.csv", (18_652, 16), "c" * 10 + "-dn--c"),
    ],
)
def test_real_tables(name, shape, roles):
    table = load_table(shared(f"data/{name}"))
    assert (len(table), len(table.columns)) == shape
    assert "".join("-" if role == "ignored" else role[0] for role in table.roles.values()) == roles


def test_real_prices_and_postcodes():
    path = shared("data/anp_lpg_prices.csv")
    table, plain = load_table(path), pd.read_csv(path, sep=";", dtype=str)
    prices = plain["Valor de Venda"].str.replace(",", ".").astype(float)
    np.testing.assert_array_equal(table["Valor de Venda"].numbers(), prices)
    assert list(table["Cep"].levels) == list(plain["Cep"])
    assert plain["Cep"].str.startswith("0").any()


@pytest.mark.parametrize(
    ("encoding", "town"), [("ascii", "Oslo"), ("utf-8", "São Paulo"), ("cp1252", "São Paulo")]
)
@pytest.mark.parametrize("remark", ["it\x19s \x1a here", "a \x1cfine\x1d day \x13 yes"])
def test_control_characters_stay_in_their_cells(encoding, town, remark):
    text = "town,remark\n" + f"{town},{remark}\nLima,não há\n" * 5
    table = read_table(text.encode(encoding, "ignore"))
    assert table.cells.iloc[0].tolist() == [town, remark]


def test_the_end_of_file_mark_of_dos_is_no_row():
    assert read_table(CLEAN.encode() + b"\x1a").cells.equals(read(CLEAN).cells)


@pytest.mark.parametrize(("low", "high"), [(0, 256), (1, 256), (0, 128), (1, 32)])
def test_random_bytes_are_not_a_table(low, high):
    with pytest.raises(CatlabError, match="not a table"):
        read_table(np.random.default_rng(0).integers(low, high, 2_000, np.uint8).tobytes())
