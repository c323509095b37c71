"""Which levels are proposed for merging."""

import pandas as pd
import pytest

from catlab.tables.lookalikes import decide, propose
from catlab.tables.reading import load_table


def table_of(counts):
    cells = [level for level, rows in counts.items() for _ in range(rows)]
    return load_table(pd.DataFrame({"x": cells}), roles={"x": "categorical"})


@pytest.mark.parametrize(
    "twin",
    ["SÃO PAULO", "Sao Paulo", "São-Paulo.", "SãoPaulo", "São Palo", "São Pualo", "São Paolo"],
)
def test_a_respelling_is_proposed_with_its_count(twin):
    (group,) = propose(table_of({twin: 2, "São Paulo": 9, "Lima": 5}))["x"]
    assert (group.level, group.counts) == ("São Paulo", {"São Paulo": 9, twin: 2})


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        *[("Iran", "Iraq"), ("Zambia", "Gambia"), ("Austria", "Australia"), ("A+", "A-")],
        *[("C", "C++"), ("1.5 kg", "15 kg"), ("1", "-1"), ("<=50K", ">50K"), ("1-2", "12")],
        *[("Type A", "Type B"), ("Phase II", "Phase III"), ("store101", "store102")],
    ],
)
def test_levels_that_mean_something_else_are_not(common, rare):
    assert propose(table_of({common: 20, rare: 1})) == {}


def test_two_common_words_are_no_slip():
    assert propose(table_of({"Bolton": 20, "Boston": 15})) == {}


def test_each_group_is_accepted_or_rejected_by_itself():
    table = table_of({"Ohio": 5, "ohio": 1, "Iowa": 3, "IOWA": 1})
    ohio, iowa = propose(table)["x"]
    merges = decide(decide({}, [ohio, iowa], True), [ohio], False)
    assert merges == {"x": {"IOWA": "Iowa"}}
    assert (ohio.is_merged(merges), iowa.is_merged(merges)) == (False, True)
    assert propose(table.with_merges(merges)) == propose(table)
