import codecs
import gzip

import pandas as pd
import pytest

from catlab.clean.changes import rewritten
from catlab.errors import CatlabError
from catlab.table.formats.text import ReadOptions
from catlab.table.reading import read_table


def changes(*cells):
    return pd.DataFrame(cells, columns=["row", "column", "value"]).astype({"value": "str"})


# Each has its one changed cell between « and », as it was and as it becomes.
@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Title\r\n\r\na;b\r\n x;1,5\r\n-;2,5\r\n«¦ x»;3,0\r\n\r\n", (2, "a", "x")),
        ("39, Private, 1\n50,« ?¦ State», 2\n38, Private, 3", (1, "column_2", "State")),
        ('"a","b"\n"x",1\n«NA¦"y"»,2\n"x",3\n', (1, "a", "y")),
        ('a,b\n"one\nline, two",1\n"say ""hi""",«¦1»\nz,3\n', (1, "b", "1")),
        ('a,b\nx,1\n«¦"p, ""q"""»,2\nx,3\n', (1, "a", 'p, "q"')),
        ("a,b,c\rx,1,2\ry«¦,,2»\rz,3,4\r", (1, "c", "2")),
        (",a,b,\n,x,1,\n,y,«¦7»,\n,z,3,\n", (1, "b", "7")),
        ("a|b\n'=x|1\n«¦'=x»|2\ny|3\n", (1, "a", "=x")),
        ("a\tb\nx\t1\ny\t«-999¦»\nz\t3\n\x1a", (1, "b", None)),
        ("a,b\nx,1\n«¦ø»,2\nx,3\n", (1, "a", "ø")),
    ],
)
def test_only_the_changed_cell_differs(text, change):
    head, rest = text.split("«")
    cell, tail = rest.split("»")
    before, after = (f"{head}{each}{tail}".encode() for each in cell.split("¦"))
    assert rewritten(before, ReadOptions(), changes()) == before
    assert rewritten(before, ReadOptions(), changes(change)) == after
    assert rewritten(gzip.compress(before), ReadOptions(), changes(change)) == after


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_the_encoding_and_its_mark_are_kept(mark, encoding):
    text = "città;n\r\nSão Paulo;1\r\n{};2\r\nBesançon;3\r\n"
    before, after = (mark + text.format(each).encode(encoding) for each in ("", "Málaga"))
    options = ReadOptions(encoding=None if mark else encoding)
    assert rewritten(before, options, changes((1, "città", "Málaga"))) == after


def test_a_value_that_the_encoding_lacks_is_refused():
    with pytest.raises(CatlabError, match="cp1252, cannot hold"):
        rewritten(b"a,b\nx,1\n,2\n", ReadOptions(encoding="cp1252"), changes((1, "a", "東")))


def test_a_spreadsheet_counts_blank_lines_but_not_the_breaks_in_a_cell():
    table = read_table(b'Title\n\na,b\n"one\r\ntwo\nthree",1\nx,2\n\ny,3\n')
    assert table.spreadsheet_lines.tolist() == [4, 5, 7]


def test_a_formula_that_is_written_stays_text_and_the_user_s_own_cells_stay_as_they_are():
    data = b"n,note\n1,=1+1\n2,\n3,\n4,\n"
    changes = pd.DataFrame({"row": [1, 2, 3], "column": "note", "value": ["=1+1", "@a", "-2"]})
    assert rewritten(data, ReadOptions(), changes) == b"n,note\n1,=1+1\n2,'=1+1\n3,'@a\n4,-2\n"
