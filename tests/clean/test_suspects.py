"""The checks that need no model, on tables where the mistakes are known."""

import numpy as np
import pandas as pd
import plotly.data
import pytest

from catlab.clean.checking import find_suspects
from catlab.clean.rules import Rules
from catlab.clean.suspects import counted_suspects
from catlab.table.reading import load_table
from tests.clean.hospitals import clean_hospitals, with_typos

STATES = {"Bergen": "West", "Stavanger": "West", "Tromso": "North", "Bodo": "North", "Oslo": "East"}


def people(rows=400):
    rng = np.random.default_rng(0)
    city = pd.Series(rng.choice(list(STATES), rows))
    start = pd.Timestamp("2024") + pd.to_timedelta(rng.integers(700, size=rows), "D")
    end = start + pd.to_timedelta(rng.integers(1, 15, rows), "D")
    columns = {
        "age": rng.integers(18, 80, rows),
        "income": rng.lognormal(10, 1.5, rows).round(2),
        "degree": rng.choice(["Bachelors", "Masters", "Doctorate"], rows),
        "city": city,
        "state": city.map(STATES),
        "phone": [f"{a}-{b}" for a, b in rng.integers(1000, 9999, (rows, 2))],
        "start": start.strftime("%d/%m/%Y"),
        "end": end.strftime("%d/%m/%Y"),
        "product": "LPG",
    }
    return pd.DataFrame(columns).astype("str")


def suspects(frame, top=100):
    return find_suspects(load_table(frame), None, top).fillna({"suggestion": ""})


@pytest.mark.parametrize("rows", [12, 30, 400, 5_000])
def test_a_clean_table_with_a_long_tail_has_no_suspect(rows):
    assert suspects(people(rows)).empty


@pytest.mark.parametrize(
    ("column", "value", "kind", "suggestion"),
    [
        ("age", "390", "unit", "39"),
        ("age", "999", "filler", ""),
        ("age", "-1", "filler", ""),
        ("age", "437", "outlier", ""),
        ("age", "4o", "stray text", "40"),
        ("income", "-999", "filler", ""),
        ("degree", "Bachelros", "spelling", "Bachelors"),
        ("degree", "masters", "spelling", "Masters"),
        ("product", "LGP", "spelling", "LPG"),
        ("phone", "1234.5678", "shape", "1234-5678"),
        ("start", "01/01/1900", "filler", ""),
        ("start", "soon", "stray text", ""),
    ],
)
def test_one_slip_is_the_only_suspect(column, value, kind, suggestion):
    frame = people()
    frame.loc[7, column] = value
    found = suspects(frame)[["row", "column", "value", "kind", "suggestion"]]
    assert found.to_numpy().tolist() == [[7, column, value, kind, suggestion]]


@pytest.mark.parametrize("rows", [12, 30])
def test_a_small_table_shows_an_age_of_999(rows):
    frame = people(rows)
    frame.loc[7, "age"] = "999"
    assert suspects(frame)[["row", "column"]].to_numpy().tolist() == [[7, "age"]]


def test_a_whole_group_that_lies_apart_is_no_mistake():
    millions = np.append(np.random.default_rng(0).uniform(20, 90, 29), 0.3).repeat(10).round(1)
    frame = pd.DataFrame({"country": np.arange(30).repeat(10), "millions": millions})
    assert suspects(frame.assign(country="country " + frame["country"].astype(str))).empty
    assert len(suspects(frame[["millions"]])) == 10


def test_the_amounts_of_a_column_of_mostly_zeros_are_no_outliers():
    assert suspects(pd.DataFrame({"loss": [0] * 1_900 + [155, *range(1_400, 2_600, 15)]})).empty


def test_a_flag_column_shows_a_value_far_from_0_and_1():
    assert suspects(pd.DataFrame({"married": [0, 1] * 50 + [1000]}))["row"].tolist() == [100]


def test_a_broken_dependency_names_its_evidence():
    frame = people()
    rows = frame.index[frame["city"] == "Oslo"]
    frame.loc[rows[0], "state"] = "West"
    [cell] = suspects(frame).to_dict("records")
    assert (cell["row"], cell["column"], cell["suggestion"]) == (rows[0], "state", "East")
    assert cell["reason"] == f'the other {len(rows) - 1} rows of city "Oslo" have state "East"'


def test_an_end_before_its_start_is_moved_after_it():
    frame = people()
    frame.loc[7, ["start", "end"]] = "20/06/2024", "02/06/2024"
    [cell] = suspects(frame).to_dict("records")
    assert (cell["row"], cell["column"], cell["kind"]) == (7, "end", "order")
    days = (pd.to_datetime(cell["suggestion"], format="%d/%m/%Y") - pd.Timestamp("2024-06-20")).days
    assert 1 <= days <= 14


def test_a_number_is_judged_within_its_group():
    rng = np.random.default_rng(0)
    grams = {"mouse": 20, "cat": 4_000, "horse": 500_000}
    animal = pd.Series(rng.choice(list(grams), 150))
    frame = pd.DataFrame(
        {"animal": animal, "grams": animal.map(grams) * rng.uniform(0.8, 1.2, 150)}
    )
    row = frame.index[animal == "mouse"][0]
    frame.loc[row, "grams"] = 4_100.5
    [cell] = suspects(frame.round(1)).to_dict("records")
    assert cell["row"] == row
    assert 'animal "mouse"' in cell["reason"]


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("Store 12", "Store 13"),
        ("Type A", "Type B"),
        ("Phase II", "Phase III"),
        ("female", "male"),
        ("Married-civ-spouse", "Married-AF-spouse"),
        ("grade A+", "grade A-"),
    ],
)
def test_a_rare_level_with_a_meaning_of_its_own_is_no_typo(common, rare):
    assert suspects(pd.DataFrame({"level": [common] * 200 + ["something"] * 50 + [rare]})).empty


def test_a_level_of_many_rows_is_no_typo():
    assert suspects(pd.DataFrame({"country": ["Iceland"] * 58 + ["Ireland"] * 13})).empty


def test_most_typos_of_a_table_of_dependencies_are_found_and_mended():
    clean = clean_hospitals()
    assert suspects(clean).empty
    dirty = with_typos(clean)
    wrong = (dirty != clean).sum().sum()
    found = suspects(dirty, wrong)
    truth = clean.stack()[list(zip(found["row"], found["column"], strict=True))].to_numpy()
    assert (found["value"] != truth).sum() > 0.93 * wrong
    assert (found["suggestion"] == truth).sum() > 0.88 * wrong


def test_an_ignored_column_is_not_checked():
    frame = people()
    frame.loc[7, "age"] = "999"
    assert find_suspects(load_table(frame, roles={"age": "ignored"}), None, 10).empty


@pytest.mark.parametrize(
    "columns",
    [
        {"a": []},
        {"a": [1]},
        {"a": [None] * 40, "b": ["x"] * 40},
        {"a": [1e308, -1e308, 0, 5e-324] * 10, "b": [0, 0, 0, 1] * 10},
        {"a": ["(", "[\\", "^$", "日本"] * 10, "b": [[1], [2], {"k": 1}, None] * 10},
    ],
)
def test_odd_tables_have_no_suspect(columns):
    assert suspects(pd.DataFrame(columns)).empty


def kinds_in(frame):
    found = counted_suspects(Rules(load_table(frame)))
    return {cell: (each.kind, each.suggestion) for cell, each in found.items()}


def test_a_pile_of_zeros_far_below_a_measurement_is_a_filler():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "pressure": rng.normal(72, 12, 700).round(),
            "children": rng.poisson(2, 700),
            "gain": rng.lognormal(8, 1, 700).round(),
        }
    )
    frame.loc[:59, ["pressure", "gain"]] = 0
    assert kinds_in(frame) == {(row, "pressure"): ("filler", "") for row in range(60)}


def test_zeros_that_another_column_explains_are_true():
    hours = np.r_[np.zeros(50), np.random.default_rng(0).normal(38, 5, 300).round()]
    assert kinds_in(pd.DataFrame({"hours": hours, "job": np.where(hours, "yes", "no")})) == {}


@pytest.mark.parametrize(
    ("scale", "stray", "meant"), [(100, "41.2%", "41.2"), (100, "$41.2", "41.2"), (1, "40%", "0.4")]
)
def test_a_stray_sign_among_plain_numbers(scale, stray, meant):
    cells = [*(np.random.default_rng(0).random(200) * scale).round(1).astype(str), stray]
    [(cell, (_, suggestion))] = kinds_in(pd.DataFrame({"x": cells})).items()
    assert (cell, suggestion) == ((200, "x"), meant)


def test_a_real_fall_in_a_series_is_no_mistake_but_a_slip_of_units_is():
    frame = plotly.data.gapminder()[["country", "year", "lifeExp", "gdpPercap"]]
    assert kinds_in(frame) == {}
    frame.loc[3, "gdpPercap"] *= 100
    assert list(kinds_in(frame)) == [(3, "gdpPercap")]
