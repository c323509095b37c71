"""A printed rule, applied with pandas to the table, gives the printed share."""

import operator

import numpy as np
import pandas as pd
import pytest

from catlab.maps.rules import Rule, Rulebook
from catlab.table.columns.conditions import CUT_ROWS
from catlab.table.reading import load_table
from tests.support import shared

SIGNS = {">": operator.gt, "≤": operator.le, "≥": operator.ge, "<": operator.lt}


def holds(frame, rule):
    """The rule read as a person would, from its text alone."""
    cells = frame[rule.column]
    sign, _, text = rule.condition.partition(" ")
    if sign == "is":
        return cells.isna()
    if sign == "=":
        return cells == (float(text) if cells.dtype.kind in "if" else text)
    if sign == "contains":
        return cells.str.contains(text.strip('"'), case=False, regex=False)
    if sign in ("has", "lacks"):
        return cells.map(lambda cell: text in cell.split("|")) == (sign == "has")
    return SIGNS[sign](
        cells, {"M": pd.Timestamp, "m": pd.Timedelta}.get(cells.dtype.kind, float)(text)
    )


def check(frame, groups):
    rulebook = Rulebook(load_table(frame))
    found = [rulebook.profile(groups == group) for group in np.unique(groups)]
    assert all(found)
    for group, profile in enumerate(found):
        for rule in profile:
            met = holds(frame, rule)
            shares = met[groups == group].mean(), met[groups != group].mean()
            assert (rule.inside, rule.outside) == pytest.approx(shares), str(rule)
    return found


def test_every_condition_knows_its_rows():
    frame = pd.DataFrame(
        {
            "price": [*np.linspace(0.5, 9, 79), None],
            "day": [*pd.date_range("2024-01-01", periods=79), None],
            "town": ["Oslo", "Bergen", "Oslo", None] * 20,
            "tags": ["a|b", "b|c", "a", "c|a|d"] * 20,
            "title": [f"The {['Early', 'Late'][n % 2]} Story {n}" for n in range(79)] + [None],
        }
    )
    table = load_table(frame)
    assert len(set(table.roles.values())) == 5
    for column, conditions in Rulebook(table).columns.items():
        for at, count in enumerate(conditions.count(slice(None))):
            printed = holds(frame, Rule(column, str(conditions.condition(at)), 0, 0))
            assert (list(conditions.met(at)), count) == (list(printed), printed.sum())


@pytest.mark.parametrize(
    ("name", "separator", "column"),
    [("elo_merchants_sample.csv", ",", "numerical_1"), ("bank-additional.csv", ";", "nr.employed")],
)
def test_rules_on_real_tables(name, separator, column):
    frame = pd.read_csv(shared(f"data/{name}"), sep=separator)
    inside = (frame[column] <= frame[column].quantile(0.3)).to_numpy()
    rule = next(each for each in check(frame, inside.astype(int))[1] if each.column == column)
    assert rule.inside == 1
    assert rule.outside < 0.02


def test_rules_on_times_years_tags_and_text():
    random = np.random.default_rng(0)
    at = np.sort(random.random(400))
    frame = pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta((at * 90).round(), "D"),
            "moment": pd.Timestamp("2024-01-01") + pd.to_timedelta((at * 9e3).round(), "s"),
            "time": pd.to_timedelta((at * 86_000).round(), "s"),
            "year": (2010 + 10 * at).astype(int),
            "tiny": 1 + at * 1e-9,
            "tags": ["|".join(random.permutation(["a", "b", "c" if x < 0.5 else "d"])) for x in at],
            "title": [f"The {'Early' if x < 0.5 else 'Late'} Story {x:.9f}" for x in at],
        }
    )
    later = check(frame, (frame["year"] > 2014).to_numpy(int))[1]
    assert {rule.column for rule in later if rule.gap > 0.8} == set(frame)
    assert {"year > 2014", "tags has d", 'title contains "late"'} <= set(map(str, later))


def test_cuts_are_well_placed_in_a_long_table_that_repeats_itself():
    rows = np.arange(CUT_ROWS + 10_000)
    frame = pd.DataFrame({"price": rows % 2 * 100 + rows % 97 / 4})
    [[_], [dearest]] = check(frame, (frame["price"] > 112).to_numpy(int))
    assert dearest.gap > 0.95


def test_a_rule_says_when_it_counts_merged_levels():
    table = load_table(pd.DataFrame({"state": ["Ohio", "ohio", "Iowa"]}))
    merged = table.with_merges({"state": {"ohio": "Ohio"}})
    (rule,) = Rulebook(merged).profile(np.array([True, True, False]))
    assert (str(rule), rule.inside) == ("state = Ohio (with its look-alikes)", 1)
