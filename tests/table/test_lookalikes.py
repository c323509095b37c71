"""Which levels are proposed for merging."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.table.lookalikes import decide, propose, regroup
from catlab.table.reading import load_table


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


CITIES = {"GOIANIA": 30, "Goiânia": 4, "GOIANA": 3, "Goiana": 1, "Gyn": 2}


def test_a_slip_is_proposed_apart_from_differences_of_case_and_accent():
    groups = propose(table_of(CITIES))["x"]
    assert [(list(group.counts), group.is_slip) for group in groups] == [
        (["GOIANIA", "Goiânia"], False),
        (["GOIANA", "Goiana"], False),
        (["GOIANIA", "GOIANA"], True),
    ]


def test_a_slip_takes_its_own_spellings_along_and_brings_them_back():
    _, small, slip = propose(table_of(CITIES))["x"]
    both = decide({}, [small, slip], True)
    assert both == decide({}, [slip, small], True)
    assert both == {"x": {"GOIANA": "GOIANIA", "Goiana": "GOIANIA"}}
    assert decide(both, [slip], False) == {"x": {"Goiana": "GOIANA"}}


def test_one_spelling_is_added_to_a_group_or_taken_out():
    merges = {"x": {"Goiânia": "GOIANIA", "Goiana": "GOIANA"}, "y": {"a": "A"}}
    assert regroup(merges, "x", "GOIANIA", ["Gyn"]) == {
        "x": {"Gyn": "GOIANIA", "Goiana": "GOIANA"},
        "y": {"a": "A"},
    }


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans() | st.sets(st.sampled_from([*CITIES])))))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_no_order_of_choices_leaves_a_chain_or_a_box_that_does_not_answer(choices):
    groups, merges = propose(table_of(CITIES))["x"], {}
    for at, choice in choices:
        if isinstance(choice, bool):
            merges = decide(merges, [groups[at]], choice)
            assert groups[at].is_merged(merges) == choice
        else:
            merges = regroup(merges, "x", groups[at].level, sorted(choice - {groups[at].level}))
        own = merges.get("x", {})
        assert not set(own) & set(own.values())
