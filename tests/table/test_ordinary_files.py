"""Cells and layouts as people and their programs really write them, each with its right value."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import catlab
from catlab.errors import CatlabError
from catlab.table.columns.column import Conventions
from catlab.table.formats.limits import APP_LIMITS
from catlab.table.reading import load_table, read_table
from catlab.table.review import review
from tests.support import read, rows_of, shared

NOW = datetime.date.today().year


def table_of(cells, name="x"):
    return load_table(pd.DataFrame({name: cells}))


def notes_of(table):
    return " ".join(review(table))


def moments(table, name="x"):
    assert table.roles[name] == "date"
    return pd.to_datetime(table.facet(name).values, unit="s")


def years_from_now(*steps):
    return [f"13/03/{(NOW + step) % 100:02}" for step in steps]


@pytest.mark.parametrize(
    ("name", "cells", "years"),
    [
        ("x", years_from_now(-87, -42, -25), [NOW - 87, NOW - 42, NOW - 25]),
        ("date of birth", years_from_now(-98, -30), [NOW - 98, NOW - 30]),
        ("x", years_from_now(-3, 2), [NOW - 3, NOW + 2]),
        ("maturity", years_from_now(1, 30), [NOW + 1, NOW + 30]),
        ("dob", ["13-Mar-60", "Feb 29, 64"], [1960, 1964]),
    ],
)
def test_two_digits_get_their_century(name, cells, years):
    assert moments(table_of(cells, name), name).year.tolist() == years


@pytest.mark.parametrize(
    ("cell", "written", "utc"),
    [
        ("2024-05-01T21:00:00-07:00", "2024-05-01 21:00", "2024-05-02 04:00"),
        ("2024-05-01 01:00+0530", "2024-05-01 01:00", "2024-04-30 19:30"),
        ("2024/03/14 5:12:01 PM GMT+2", "2024-03-14 17:12:01", "2024-03-14 15:12:01"),
        ("2024/03/14 5:12:01\u202fp.m. GMT-3:30", "2024-03-14 17:12:01", "2024-03-14 20:42:01"),
        ("2024/03/14 5:12:01 PM EST", "2024-03-14 17:12:01", None),
        ("Thu, 14 Mar 2024 17:12:01 +0200", "2024-03-14 17:12:01", "2024-03-14 15:12:01"),
        ("March 14th, 2024", "2024-03-14", None),
        *((each, "2000-07-01", None) for each in ("2000-Q3", "2000Q3", "Q3 2000", "3Q2000")),
        *((each, "2000-07-01", None) for each in ("2000M07", "Jul-00", "2000-S2")),
        ("2024-W05", "2024-01-29", None),
    ],
)
def test_a_date_is_read_as_it_is_written(cell, written, utc):
    table = table_of([cell, "1999-01-01"])
    assert moments(table)[0] == pd.Timestamp(written)
    assert table.quantity("x")[0] == pd.Timestamp(utc or written).timestamp()


@pytest.mark.parametrize("spelling", ["%m/%d/%Y", "%d/%m/%Y"])
@pytest.mark.parametrize(("step", "rows", "day"), [("MS", 12, 1), ("QS", 9, 1), ("MS", 30, 5)])
def test_rows_a_month_apart_are_months(spelling, step, rows, day):
    dates = pd.date_range("2015-01-01", periods=rows, freq=step) + pd.Timedelta(days=day - 1)
    assert moments(table_of(dates.strftime(spelling))).tolist() == dates.tolist()


@pytest.mark.parametrize(
    ("cells", "tags"),
    [
        (["4,5", "2", "1,2,5"] + ["2", "4,5"] * 30, "1245"),
        (["1,2", "1,3", "2,3", "2,4", "3,5", "4,5", "1"] * 3, "12345"),
    ],
)
def test_ticked_boxes_are_tags(cells, tags):
    table = table_of(cells)
    assert (table.roles["x"], list(table["x"].tags.names)) == ("tags", list(tags))


@pytest.mark.parametrize("cells", [["0,5", "1,5", "2", "3,5", "4,5"], ["1,3", "1,7", "2,3", "3,3"]])
def test_stars_and_grades_are_no_ticked_boxes(cells):
    assert table_of(cells * 9).roles["x"] == "numeric"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ["038.9", "38.9", "250.10", "250.1"]),
        ("diag_1", ["250.0", "250.00", "250", "401.9"]),
        ("version", ["1.1", "1.10", "1.2", "2.0"]),
    ],
)
def test_codes_with_a_point_stay_apart(name, cells):
    table = table_of(cells * 10, name)
    assert (table.roles[name], list(table[name].levels.categories)) == ("categorical", cells)


@pytest.mark.parametrize(
    ("name", "cells"), [("x", ["05.3", "12.0", "07.5"]), ("age_at_diagnosis", ["5.5", "61.25"])]
)
def test_measurements_are_no_codes(name, cells):
    assert table_of(cells * 10, name).roles[name] == "numeric"


@pytest.mark.parametrize("mark", [":", "..", ".", "–", "—", "…", "#DIV/0!", "#VALUE!", "n.a."])
def test_marks_for_missing_numbers(mark):
    table = table_of(["1.5", mark, "2.5", mark] * 10)
    assert table.roles["x"] == "numeric"
    np.testing.assert_array_equal(table.quantity("x")[:3], [1.5, np.nan, 2.5])


@pytest.mark.parametrize(
    ("spellings", "factor"),
    [
        (["{} p", "{} e", "{}", "{} bp"], 1),
        (["{} p", "{} e"], 1),
        (["{}", "{}", "{}", "{} d", "{}*"], 1),
        (["{} kmpl"], 1),
        (["{}kg", "{} Kg", "{} kgs", "{}"], 1),
        (["{} m2"], 1),
        (["{} °C"], 1),
        (["{}m"], 1),
        (["{} K"], 1),
        (["<{}", "{}", "{}", ">= {}"], 1),
        (["{}k"], 1e3),
        (["${}M"], 1e6),
    ],
)
def test_numbers_with_a_unit_a_flag_or_a_bound(spellings, factor):
    values = np.arange(60) * 1.5 + 0.3
    cells = [spellings[at % len(spellings)].format(f"{each:.1f}") for at, each in enumerate(values)]
    table = table_of(cells)
    assert table.roles["x"] == "numeric"
    np.testing.assert_allclose(table.quantity("x"), values * factor)
    assert "Only the number is read" in notes_of(table)
    for at in range(len(spellings)):
        alone = table_of([cells[at]]).read_by({"x": table.conventions("x")})
        assert alone["x"].numbers() == pytest.approx([values[at] * factor])


def test_thousands_and_millions_in_one_column():
    assert table_of(["950", "12.3k", "1.2M", "2B"]).quantity("x").tolist() == [
        950,
        12300,
        12e5,
        2e9,
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"] * 20,
        ["0", "1", "2", "3+"] * 20,
        [f"{row}{seat}" for row in range(1, 20) for seat in "ABC"] * 2,
        ["1st", "2nd", "3rd", "4th"] * 9,
    ],
)
def test_names_that_start_with_a_number_stay_levels(cells):
    table = table_of(cells)
    assert (table.roles["x"], review(table)) == ("categorical", [])


@pytest.mark.parametrize("others", [2, 40])
@pytest.mark.parametrize(("usual", "other"), [("{} kg", "{} lb"), ("${}", "€{}")])
def test_mixed_units_get_a_message(usual, other, others):
    table = table_of([*map(usual.format, range(60)), *map(other.format, range(others))] * 2)
    assert f'mixes units, as in "{usual.format(0)}" and "{other.format(0)}"' in notes_of(table)


def test_na_is_missing_among_words_only_if_the_numbers_show_it():
    text = "land,size\nNA,1.5\nNa,{}\nPT,3\n"
    assert read(text.format("NA"))["land"].levels.isna().tolist() == [True, False, False]
    assert read(text.format(""))["land"].levels.tolist() == ["NA", "Na", "PT"]


@pytest.mark.parametrize(("name", "role"), [("week", "numeric"), ("Day", "numeric"), ("no", "id")])
def test_a_count_of_time_is_no_id(name, role):
    assert table_of(range(1, 105), name).roles[name] == role


def test_days_that_pile_up_at_the_end_of_a_study_are_no_codes():
    days = np.minimum(np.random.default_rng(0).integers(8_500, 13_000, 2_800), 11_504)
    assert table_of(days, "death").roles["death"] == "numeric"


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        *(("New York", each) for each in ("New\xa0York", "Ｎｅｗ　Ｙｏｒｋ", "New  York\u200b")),
        *[("TRUE", "True"), ("false", "FALSE")],
    ],
)
def test_one_level_in_two_spellings(usual, other):
    table = table_of([other, usual, usual, "m²"])
    assert table["x"].levels.tolist() == [usual, usual, usual, "m²"]
    later = table_of([other]).read_by({"x": table_of([usual, "m²"]).conventions("x")})
    assert later["x"].levels.tolist() == [usual]


def test_conventions_that_hold_none_of_these_decisions_read_cells_as_written():
    def plainly(*cells):
        return table_of(cells)["x"].read_by(Conventions())

    assert plainly("a\xa0b", "TRUE", "True").levels.tolist() == ["a\xa0b", "TRUE", "True"]
    assert np.isnan(plainly("1.5 p", "<2", "3k").numbers()).all()
    dates = plainly("2024-05-01T21:00:00-07:00", *years_from_now(13)).local_seconds()
    assert [(each.year, each.hour) for each in pd.to_datetime(dates, unit="s")] == [
        (2024, 4),
        (NOW + 13, 0),
    ]


ROWS = [[f"Shop {n}", ["Lyon", "Oslo"][n % 2], str(10 + n * n), f"{n}.5"] for n in range(12)]
BODY = "".join(",".join(row) + "\n" for row in ROWS)
HEADER = "shop,town,sales,area\n"
IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(4))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (HEADER + BODY + "Total,,626,72\n", "Line 14 is left out, as totals"),
        (HEADER + BODY + ",,626,72\n", "Line 14 is left out, as totals"),
        (HEADER + BODY + "Total,,626,72\nAverage,,52.17,6\n", "Lines 14 and 15 are left out"),
        (HEADER + BODY + "Grand Total,,626,\n\nSource: the tills\n", "Line 16 is left out"),
        (HEADER + ",,EUR,m²\n" + BODY, "Line 2 is left out, as units"),
        (HEADER + "text,text,[k€],(sq ft)\n" + BODY, "Line 2 is left out, as units"),
        (HEADER + f"Name?,Town?,Sales?,Area?\n{IDS}\n" + BODY, "Lines 2 and 3 are left out"),
        (f"Here it is:\n```csv\n{HEADER}{BODY}```\nEnjoy, and ask again\n", "Lines 16 and 17 are"),
        (HEADER + BODY.replace("Shop 5", HEADER + "Shop 5"), "Line 7 is left out"),
        ("A note\n" * 60 + HEADER + BODY, "starts on line 61"),
    ],
    ids=range(10),
)
def test_what_is_not_data_is_left_out(text, note):
    table = read(text)
    assert (list(table.columns), rows_of(table)) == (HEADER.strip().split(","), ROWS)
    assert note in notes_of(table)
    assert "cells in" not in notes_of(table)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY + "Total Recall,Lyon,900,1.5\n",
        HEADER + BODY + "Total,Oslo,30,1.5\n",
        HEADER + BODY + "Shop 12,,,\n",
        HEADER + "Shop 12,Lyon,closed,unknown\n" + BODY,
    ],
    ids=range(4),
)
def test_an_odd_row_of_data_is_kept(text):
    assert len(read(text)) == 13


def test_a_frame_keeps_every_row():
    table = load_table(pd.DataFrame([["", "", "EUR", "m²"], *ROWS, ["Total", "", "626", "72"]]))
    assert len(table) == 14
    assert "Line 1 looks like a row of units" in notes_of(table)
    assert "Line 14 looks like a row of totals" in notes_of(table)


def workbook(rows, merged=(), formats=None):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    book.save(buffer)
    return buffer.getvalue()


def test_cells_merged_down_a_group_hold_its_value():
    rows = [["region", "n"], ["North", 1], [None, 2], [None, 3], ["South", 4], [None, 5], [None, 6]]
    table = read(workbook(rows, ["A2:A4", "A5:A6"]))
    assert [row[0] for row in rows_of(table)] == ["North"] * 3 + ["South"] * 2 + [""]


TWO_ROWS = ["shop", "town", "2024 sales", "2024 area"]


@pytest.mark.parametrize("notes", [0, 40])
def test_a_workbook_s_heading_of_two_rows(notes):
    heading = [["shop", "town", 2024], [None, None, "sales", "area"]]
    top = notes + 1
    merged = [f"A{top}:A{top + 1}", f"B{top}:B{top + 1}", f"C{top}:D{top}"]
    merged += [f"A{line}:D{line}" for line in range(1, top)]
    table = read(workbook([["A note"]] * notes + heading + ROWS, merged))
    assert (list(table.columns), rows_of(table)) == (TWO_ROWS, ROWS)


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("shop,town,2024,\n,,sales,area\n", TWO_ROWS),
        ("Shops,,,\nshop,town,2024,2024\n,,sales,area\n", TWO_ROWS),
        (",,2023,2024\nshop,town,sales,sales\n", ["shop", "town", "2023 sales", "2024 sales"]),
        ("Who,,Size,\nshop,town,a,b\n", ["Who shop", "Who town", "Size a", "Size b"]),
        ("Exported,1 May,,\n" + HEADER, HEADER.strip().split(",")),
    ],
)
def test_a_text_file_s_heading_of_two_rows(heading, names):
    table = read(heading + BODY)
    assert (list(table.columns), rows_of(table)) == (names, ROWS)


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (2134, "00000", "02134"),
        (1310100, r"00000\-000", "01310-100"),
        (2.5, "00.0", "2.5"),
        (datetime.date(1850, 3, 14), "yyyy-mm-dd", "1850-03-14"),
        (datetime.time(6, 30), "h:mm", "06:30:00"),
    ],
)
def test_a_workbook_s_cell_is_read_as_it_is_shown(value, code, text):
    data = workbook([["name", "cell"], ["a", value], ["b", 7]], formats={"B2": code})
    assert rows_of(read(data, header_row=1)) == [["a", text], ["b", "7"]]


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        ("=1+1", "General", "a formula whose result was never saved"),
        *((each, "yyyy-mm-dd", "format of a date") for each in (3e6, 1e300, -1e9)),
        (1e15, "[h]:mm", "format of a date"),
    ],
)
def test_a_workbook_s_cell_that_cannot_be_read_is_named(value, code, cause):
    with pytest.raises(CatlabError, match=f"cell B2 holds .*{cause}"):
        read(workbook([["name", "cell"], ["a", value], ["b", 7]], formats={"B2": code}))


def repeated(text, rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: repeated("x" * 90_000, 6_000), {}),
        (lambda: pa.StructArray.from_arrays([repeated("x" * 90_000, 6_000)], ["a"]), {}),
        (lambda: pa.ListArray.from_arrays([0, 3_000, 6_000], repeated("x" * 90_000, 6_000)), {}),
        (lambda: pa.ListArray.from_arrays([0, 1, 10**7], np.zeros(10**7, np.int8)), {}),
        (
            lambda: pa.chunked_array([pa.array(["x" * 90_000] * 100)] * 60),
            {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        ),
    ],
    ids=["flat", "struct", "list of texts", "long list", "delta"],
)
def test_a_small_parquet_file_that_stands_for_too_much_is_refused(make, options):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"x": make()}), buffer, store_schema=False, **options)
    assert buffer.tell() < 100_000
    with pytest.raises(CatlabError, match="limit of 500 MB"):
        read_table(buffer.getvalue(), limits=APP_LIMITS)


def test_delta_coded_parquet_is_read():
    buffer, coding = io.BytesIO(), {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    pq.write_table(pa.table({"x": ["ab", "abc", None]}), buffer, **coding)
    assert rows_of(read(buffer.getvalue())) == [["ab"], ["abc"], [""]]


@pytest.mark.parametrize(
    ("encoding", "cell"),
    [("cp1252", "Zürich"), ("cp1252", "it’s €5"), ("cp1251", "Москва"), ("cp949", "서울 부산")],
)
def test_a_few_names_far_down_show_the_encoding(encoding, cell):
    text = "n,town\n" + "1,London\n" * 3_000 + f"2,{cell}\n"
    table = read(text.encode(encoding))
    assert table["town"].cells[-1] == cell
    assert f'which gives "{cell}"' in notes_of(table)


@pytest.mark.parametrize("name", ["anp_lpg_prices.csv", "movielens_movies.csv"])
def test_real_tables_saved_for_windows(name):
    text = shared(f"data/{name}").read_text("utf-8-sig").encode("cp1252", "replace")
    assert read(text).cells.equals(read(text.decode("cp1252")).cells)


@pytest.mark.parametrize(
    "use",
    [
        lambda path: catlab.TableEncoder().fit(path),
        lambda path: catlab.CategoryEncoder("frequency", columns=["town"]).fit(path),
        lambda path: catlab.compare(
            path, target="sales", columns=["town"], arms=["frequency"], folds=2
        ),
        lambda path: catlab.check(path),
        lambda path: catlab.VAEEmbedder(epochs=1).fit(path),
    ],
    ids=["TableEncoder", "CategoryEncoder", "compare", "check", "VAEEmbedder"],
)
def test_python_warns_of_what_the_reader_notes(use, tmp_path):
    odd = "Shop 12,lyon,5,1.5\nShop 13,Washington, DC,5,1.5\n"
    (tmp_path / "t.csv").write_text(HEADER + BODY + BODY.replace("Shop", "Stall") + odd)
    with pytest.warns(UserWarning) as said:
        use(tmp_path / "t.csv")
    said = " ".join(str(each.message) for each in said)
    assert '"Lyon" and "lyon"' in said
    assert "Too many cells in 1 row, on line 27" in said


def test_the_table_encoder_takes_the_hour_as_written_and_counts_what_it_cannot_read():
    frame = pd.DataFrame({"at": ["13/05/2024 21:00 -07:00", "14/05/2024 09:00 -07:00"]})
    encoder = catlab.TableEncoder().set_output(transform="pandas").fit(frame)
    with pytest.warns(UserWarning, match="1 row with an unreadable date"):
        hours = encoder.transform(frame.replace("14/05", "05/14", regex=True))["at_hour"]
    np.testing.assert_array_equal(hours, [21, np.nan])


def test_numbers_that_may_be_a_spreadsheet_s_dates_are_pointed_out():
    assert "could be a spreadsheet's dates" in notes_of(table_of(range(45_300, 45_400, 3), "sold"))
