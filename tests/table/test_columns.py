"""Numbers, dates, codes and roles."""

import numpy as np
import pandas as pd
import pytest

from catlab.errors import CatlabError
from catlab.table import merchants
from catlab.table.columns.kind import typed_values
from catlab.table.kinds import KINDS
from catlab.table.reading import load_table
from catlab.table.review import review
from catlab.table.synthetic import synthetic_merchants
from tests.support import read

RNG = np.random.default_rng(0)


def column_of(texts, separator="\t", **options):
    return read(f"x{separator}k\n" + "".join(f"{text}{separator}k\n" for text in texts), **options)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,5", "105", "2,25"], [1.5, 105, 2.25]),
        (["1,5", "2.25", "3,125"], [1.5, 2.25, 3.125]),
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["1.234.567", "2.000", "7"], [1234567, 2000, 7]),
        (["1 234,5", "2\u00a0000", "3'000"], [1234.5, 2000, 3000]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["R$ 12,50", "3,10 €", "£7"], [12.5, 3.1, 7]),
        (["45%", "2.5 %", "100%"], [45, 2.5, 100]),
        (["−1.5", "2.5-", "1e3", "+.5"], [-1.5, -2.5, 1000, 0.5]),
        (["３", "1２.5", "7"], [3, 12.5, 7]),
        (["0,125", "1,250", "3"], [0.125, 1.25, 3]),
        (["1.5", "inf", "-inf", "NaN", ""], [1.5, np.inf, -np.inf, np.nan, np.nan]),
    ],
)
def test_numbers_as_people_write_them(texts, values):
    table = column_of(texts)
    assert table.roles["x"] == "numeric"
    np.testing.assert_array_equal(table["x"].numbers(), values)


@pytest.mark.parametrize(
    ("spelling", "role"),
    [("1{}.5", "numeric"), ("2024-03-1{}", "date"), ("1{}/03/2024", "date"), ("1:1{}", "numeric")],
)
def test_a_digit_of_another_script_costs_only_its_own_cell(spelling, role):
    texts = [spelling.format(digit) for digit in "0123456789" * 3 + "٣"]
    table = column_of(texts)
    column = table["x"]
    assert table.roles["x"] == role
    assert column.texts[KINDS[role].unreadable(column)].tolist() == texts[-1:]


@pytest.mark.parametrize("codes", [["13", "1３"], ["1.5", "1.٣5"]])
def test_a_code_with_a_digit_of_another_script_keeps_its_spelling(codes):
    assert typed_values(column_of(codes)["x"]).tolist() == codes


def test_an_ambiguous_number_is_said_and_can_be_settled():
    texts = ["1,234", "2,500", "12"]
    guessed = column_of(texts)
    assert guessed["x"].numbers().tolist() == [1234, 2500, 12]
    assert '"1,234" can be read two ways' in review(guessed)[0]
    settled = column_of(texts, decimal=",")
    assert settled["x"].numbers().tolist() == [1.234, 2.5, 12]
    assert review(settled) == []


def test_other_columns_settle_a_thousands_point():
    table = read("a;b\n1.234;1,5\n2.500;2,25\n12;3\n")
    assert table["a"].numbers().tolist() == [1234, 2500, 12]


def test_stray_words_are_missing_and_reported_with_their_lines():
    texts = [f"{n}.5" for n in range(40)]
    texts[3], texts[30] = "n/a", "see note"
    table = column_of(texts)
    assert np.flatnonzero(np.isnan(table["x"].numbers())).tolist() == [3, 30]
    assert 'except for 2 cells, such as "n/a", on lines 5 and 32' in review(table)[0]


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["007", "7", "007"], ["007", "7", "007"]),
        (["1", "1.0", " 1 ", "1.10", "1.1"], ["1", "1", "1", "1.10", "1.1"]),
        (["NA", "None", "DE", "?", ""], ["NA", "None", "DE", None, None]),
        (["3", "NA", "4"], ["3", None, "4"]),
        (["12345678901234567891", "12345678901234567892"], None),
    ],
)
def test_codes_stay_codes(texts, levels):
    found = column_of(texts)["x"].levels
    assert [None if pd.isna(level) else level for level in found] == (levels or texts)


def test_a_column_keeps_its_type_past_row_one_million():
    table = read("zone_code\n" + "7\n8\n" * 500_001 + "007\n7.0\nA7\n")
    counts = table["zone_code"].levels.value_counts().to_dict()
    assert counts == {"7": 500_002, "8": 500_001, "007": 1, "A7": 1}


def test_none_nan_and_na_are_one_missing_level():
    frame = pd.DataFrame({"x": pd.Series(["a", None, np.nan, pd.NA, 7, "7"], dtype=object)})
    assert load_table(frame)["x"].levels.codes.tolist() == [0, -1, -1, -1, 1, 1]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %b %Y"),
        *("%B %d, %Y", "%d-%b-%y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_dates_in_the_usual_spellings(spelling):
    days = pd.to_datetime(["2023-12-04", "2024-01-31", "2024-02-03"])
    table = column_of(days.strftime(spelling))
    assert table.roles["x"] == "date"
    assert table["x"].seconds().tolist() == [day.timestamp() for day in days]
    assert review(table) == []


def test_an_ambiguous_date_order_is_said():
    table = column_of(["01/02/2024", "03/04/2024"])
    assert table["x"].seconds()[0] == pd.Timestamp("2024-02-01").timestamp()
    assert "read day first" in review(table)[0]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("resource", RNG.choice(RNG.integers(10_000, 300_000, 40), 500), "categorical"),
        ("store_id", RNG.integers(1, 9, 500), "categorical"),
        ("x", [f"{n:03}" for n in RNG.integers(0, 20, 500)], "categorical"),
        ("x", RNG.integers(0, 2, 500), "categorical"),
        ("children", RNG.poisson(2, 500), "numeric"),
        ("built", RNG.integers(1950, 2025, 500), "numeric"),
        ("salary", RNG.integers(30, 90, 500) * 1_000, "numeric"),
        ("steps", RNG.normal(5_000, 40, 500).round(), "numeric"),
        ("x", RNG.integers(10_000, 900_000, 500), "numeric"),
        ("customerID", RNG.permutation(500) * 7, "id"),
        ("x", [f"user{n}" for n in range(500)], "id"),
        ("x", [f"this is remark number {n} of many" for n in range(500)], "text"),
        ("x", ["same"] * 500, "ignored"),
        ("x", [None] * 500, "ignored"),
    ],
)
def test_roles(name, values, role):
    assert load_table(pd.DataFrame({name: values})).roles[name] == role


def test_the_merchants_schema_survives_renaming_and_rearranging():
    frame = synthetic_merchants(60).drop(columns=["state_id", "numerical_2"]).iloc[:, ::-1]
    renamed = frame.rename(columns=lambda name: name.upper().replace("_", " ")).assign(extra=1.5)
    table = load_table(renamed)
    assert [*table.roles.values()] == [merchants.ROLES[name] for name in frame] + ["ignored"]


def test_changing_roles():
    table = read("a_id,b,c\n1,x,2\n2,y,3\n3,z,5\n")
    assert table.with_roles({"b": "id"}).roles == {"a_id": "ignored", "b": "id", "c": "numeric"}
    assert table.with_roles({"a_id": "ignored"}).ids.to_dict() == {0: 0, 1: 1, 2: 2}
    for roles, message in [
        ({"b": "numeric"}, "no numbers"),
        ({"q": "id"}, "no column"),
        ({"b": "x"}, "not a role"),
    ]:
        with pytest.raises(CatlabError, match=message):
            table.with_roles(roles)


@pytest.mark.parametrize("twin", ["OSLO", "Oslo.", "Os-lo"])
def test_levels_that_look_alike_are_kept_apart_and_pointed_out(twin):
    table = column_of(["Oslo", "Lima", twin])
    assert len(table["x"].levels.categories) == 3
    assert f'look alike, such as "Oslo" and "{twin}"' in review(table)[0]


def test_a_stray_nul_stays_in_its_cell():
    assert column_of(["a\0b", *["Lima", "Oslo"] * 50])["x"].cells[0] == "a\0b"


@pytest.mark.parametrize(
    "numbers",
    [
        (45322, 45323),
        (20240131, 20240201),
        (1706659200, 1706745600),
        (1706659200000, 1706745600000),
    ],
)
def test_numbers_are_dates_only_in_a_column_named_like_one(numbers):
    table = load_table(pd.DataFrame({"order_date": numbers, "x": numbers}))
    assert table.roles == {"order_date": "date", "x": "numeric"}
    assert table["order_date"].seconds().tolist() == [1706659200, 1706745600]
