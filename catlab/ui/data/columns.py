"""What is in the columns: their distributions, their blanks, and which go together."""

from typing import NamedTuple

import streamlit as st

from catlab.arrays import sample_rows
from catlab.cache import bounded_cache
from catlab.files import fingerprint
from catlab.table import associations, charts
from catlab.table.charts import Distribution, distribution
from catlab.table.review import ColumnSummary, review, summarise
from catlab.table.table import Table
from catlab.ui import plot
from catlab.ui.terms import explained
from catlab.wording import count
from catlab.workspace.examples import example_of
from catlab.workspace.record import TableRef
from catlab.workspace.workspace import Workspace

DOTS = 1_500


class Overview(NamedTuple):
    columns: list[ColumnSummary]
    distributions: dict[str, Distribution]
    notes: list[str]


def _as_corrected(ref: TableRef, table: Table) -> str:
    return f"{ref.id}.{fingerprint(ref.roles, ref.merges)}"


@bounded_cache(128, key=_as_corrected)
def overview(ref: TableRef, table: Table) -> Overview:
    distributions = {name: distribution(table, name) for name in table.columns}
    return Overview(summarise(table), distributions, review(table))


@bounded_cache(128, key=_as_corrected)
def _pairs(ref: TableRef, table: Table) -> list[associations.Pair]:
    return associations.strongest_pairs(table)


def related_pairs(workspace: Workspace, ref: TableRef) -> None:
    table = workspace.table(ref)
    if not (pairs := _pairs(ref, table)):
        return
    st.subheader("Which columns go together?", anchor=False)
    about = "The pairs with the strongest association: 0 is unrelated, and 1 means that "
    about += "one column gives the other away."
    if len(table) > associations.ROWS:
        about += f" It is measured on {associations.ROWS:,} random rows."
    if len(associations.related_columns(table)) > associations.MAX_COLUMNS:
        about += f" Only the first {associations.MAX_COLUMNS} columns are compared."
    st.caption(explained(about))
    left, right = st.columns(2, gap="large")
    with right:
        pair = st.selectbox(
            "Pair to draw",
            pairs,
            format_func=lambda pair: f"{pair.first} and {pair.second}",
            label_visibility="collapsed",
        )
        _draw_pair(table, [pair.first, pair.second])
    with left:
        plot.show(charts.pair_strengths(pairs, pair), "pairs")


def _draw_pair(table: Table, names: list[str]) -> None:
    rows = sample_rows(len(table), DOTS)
    first, second = (associations.sampled(table, name, rows) for name in names)
    times = [name for name in names if table.kinds[name].is_time]
    plot.show(charts.pair_scatter(first, second, times), "pair")
    about = (
        f"A dot for each of {DOTS:,} random rows." if len(table) > DOTS else "Each dot is a row."
    )
    levels = [each.nunique() for each in (first, second) if each.dtype == "category"]
    if max(levels, default=0) > charts.LEVELS_ON_AXIS:
        about += f" Only the {charts.LEVELS_ON_AXIS} commonest levels are drawn."
    st.caption(about)


def one_column(workspace: Workspace, ref: TableRef) -> None:
    table, example = workspace.table(ref), example_of(ref.id)
    found = {name: each for name, each in overview(ref, table).distributions.items() if each.counts}
    if not (names := list(found)):
        return
    st.subheader("One column, close up", anchor=False)
    first = next(
        (name for name in [example and example.target, *table.inputs] if name in found), ""
    )
    name = st.selectbox(
        "Column to draw", names, names.index(first or names[0]), label_visibility="collapsed"
    )
    plot.show(charts.column_distribution(name, found[name]), "distribution")
    if left_out := found[name].left_out:
        st.caption(f"The commonest values. Not drawn: {count(left_out, 'other value')}.")


def missing_values(workspace: Workspace, ref: TableRef) -> None:
    table = workspace.table(ref)
    columns = overview(ref, table).columns
    if not (holed := sum(column.missing > 0 for column in columns)):
        return
    st.subheader("Missing values", anchor=False)
    shown = f" The {charts.MAX_BARS} with the most are shown." if holed > charts.MAX_BARS else ""
    st.caption(f"{holed} of {len(columns)} columns have missing values. No row is dropped.{shown}")
    plot.show(charts.missing_values(columns, len(table)), "missing")
