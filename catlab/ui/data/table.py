"""The parts of the Data page. The Compare page uses some for its second table."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from catlab.cache import bounded_cache
from catlab.charts import columns as charts
from catlab.columns.kinds import ROLES
from catlab.files import fingerprint
from catlab.jobs.examples import example_of
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace
from catlab.tables.review import ColumnSummary, review, summarise
from catlab.tables.table import Table
from catlab.ui import plot
from catlab.ui.text import bullets, deferring_errors, literal, show_deferred
from catlab.ui.widgets import bound, confirm, file_input
from catlab.wording import count

PREVIEW_ROWS = 100
NOTES_SHOWN = 6


class Overview(NamedTuple):
    columns: list[ColumnSummary]
    notes: list[str]


def uploader(workspace: Workspace, slot: str, label: str) -> None:
    help_text = "CSV, TSV, Parquet or .xlsx; also inside .zip or .gz."
    file_input(label, slot, lambda name, data: workspace.upload(slot, name, data), help=help_text)


def describe(workspace: Workspace, ref: TableRef) -> str:
    """Markdown with the table's name and shape."""
    table = workspace.table(ref)
    shape = f"{count(len(table), 'row')} × {count(len(table.columns), 'column')}"
    return f"**{literal(ref.name)}**: {shape}"


def heading(workspace: Workspace, slot: str = "main") -> None:
    """Which table is in use, with a way to the visitor's others."""
    ref, key = workspace.table_ref(slot), workspace.table_key(slot)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(describe(workspace, ref))
        if ref.synthetic:
            st.badge("Synthetic example: no row is real", color="orange")
        elif workspace.table(ref).schema:
            st.badge("Merchants schema recognised", color="green")
        if len(names := _table_names(workspace, slot)) > 1:
            st.space("stretch")
            bound(
                st.selectbox,
                "Your tables",
                key,
                partial(workspace.switch_table, slot),
                f"tables.{slot}",
                options=list(names),
                format_func=names.get,
                icon=":material/swap_horiz:",
                label_visibility="collapsed",
                width=280,
            )
        if not example_of(ref.id):
            question = f"Remove {literal(ref.name)}, with its roles and merges? Its runs are kept."
            confirm("Remove", question, partial(workspace.remove_table, key), f"table.{key}")


def _table_names(workspace: Workspace, slot: str) -> dict[str, str]:
    """Files that share a name are numbered in the order of their upload."""
    names, versions = {}, Counter[str]()
    for key, kept in workspace.tables_on_offer(slot).items():
        versions[name := kept.table.name] += 1
        names[key] = name if versions[name] == 1 else f"{name} (version {versions[name]})"
    return names


def notes(workspace: Workspace, ref: TableRef) -> None:
    found = _overview(workspace, ref).notes
    if found:
        st.info(bullets(found[:NOTES_SHOWN]))
    if more := found[NOTES_SHOWN:]:
        st.expander(f"{len(more)} more notes").markdown(bullets(more))


def preview(workspace: Workspace, ref: TableRef) -> None:
    cells = workspace.table(ref).cells.head(PREVIEW_ROWS)
    st.dataframe(
        cells.astype("str"),
        height=245 if len(cells) > 6 else "auto",
        hide_index=True,
        placeholder="",
    )
    st.caption(f"The first {count(len(cells), 'row')}, as written in the file.")


def missing_values(workspace: Workspace, ref: TableRef) -> None:
    columns = _overview(workspace, ref).columns
    holed = sum(column.missing > 0 for column in columns)
    if not holed:
        st.markdown("No value is missing.")
        return
    plot.show(charts.missing_values(columns, len(workspace.table(ref))), "missing")
    shown = f" The {charts.MAX_BARS} with the most are shown." if holed > charts.MAX_BARS else ""
    st.caption(f"{holed} of {len(columns)} columns have missing values. No row is dropped.{shown}")


def role_editor(workspace: Workspace, slot: str) -> None:
    ref = workspace.table_ref(slot)
    table = workspace.table(ref)
    frame = pd.DataFrame(
        {
            "Column": each.name,
            "Role": each.role,
            "Why": each.reason,
            "Distinct": each.levels,
            "Missing": each.missing,
            "What happens to it": table.kinds[each.name].treatment,
        }
        for each in _overview(workspace, ref).columns
    )
    # A new key after each edit drops the editor's own memory, so it shows what was really stored.
    key = f"roles.{slot}.{ref.id}.{st.session_state.setdefault('role_edits', 0)}"

    def save() -> None:
        edits = st.session_state[key]["edited_rows"]
        st.session_state["role_edits"] += 1
        with deferring_errors("roles"):
            changes = {frame["Column"][int(row)]: edit["Role"] for row, edit in edits.items()}
            workspace.set_roles(slot, changes)

    st.caption(
        "Double-click a role to change it. The classic preset differs: it keeps every level, "
        "scales numbers from minimum to maximum, and takes a merchant's group for a number."
    )
    show_deferred("roles")
    st.data_editor(
        frame,
        key=key,
        on_change=save,
        hide_index=True,
        height="content" if len(frame) <= 25 else 600,
        disabled=[name for name in frame if name != "Role"],
        column_config={"Role": st.column_config.SelectboxColumn(options=ROLES, required=True)},
    )


def _overview(workspace: Workspace, ref: TableRef) -> Overview:
    return _cached_overview(f"{ref.id}.{fingerprint(ref.roles, ref.merges)}", workspace.table(ref))


@bounded_cache(128, key=lambda key, table: key)
def _cached_overview(key: str, table: Table) -> Overview:
    return Overview(summarise(table), review(table))
