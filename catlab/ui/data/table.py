"""The parts of the Data page. The Compare page uses some for its second table."""

from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from catlab.columns.kinds import ROLES
from catlab.jobs.examples import example_of
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace
from catlab.ui.data.columns import overview
from catlab.ui.terms import explained, term
from catlab.ui.text import bullets, deferring_errors, literal, show_deferred
from catlab.ui.widgets import bound, confirm, file_input
from catlab.wording import count

PREVIEW_ROWS = 100
NOTES_SHOWN = 3
TERMS = ("level", "pooled", "role", "preset", "embedding", "Parquet")  # that a note may use


def uploader(workspace: Workspace, slot: str, label: str) -> None:
    help_text = "CSV, TSV, Parquet or .xlsx; also inside .zip or .gz."
    file_input(label, slot, lambda name, data: workspace.upload(slot, name, data), help=help_text)


def describe(workspace: Workspace, ref: TableRef) -> str:
    """Markdown with the table's name and shape."""
    table = workspace.table(ref)
    shape = f"{count(len(table), 'row')} × {count(len(table.columns), 'column')}"
    return f"**{literal(ref.name)}**: {shape}"


def heading(workspace: Workspace, slot: str = "main") -> None:
    """Which table is in use and what it is, with a way to the visitor's others."""
    ref, key = workspace.table_ref(slot), workspace.table_key(slot)
    example = example_of(ref.id)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if len(names := table_names(workspace, slot)) > 1:
            bound(
                st.selectbox,
                "Your tables",
                key,
                partial(workspace.switch_table, slot),
                f"tables.{slot}",
                options=list(names),
                format_func=names.get,
            )
        if not example:
            question = f"Remove {literal(ref.name)}, with its roles and merges? Its runs are kept."
            confirm("Remove", question, partial(workspace.remove_table, key), f"table.{key}")
    about = f"{describe(workspace, ref)}."
    if example:
        about += f" {example.about} :small[:gray[{example.credit}]]"
    if ref.synthetic:
        about += " :orange-badge[Synthetic example: no row is real]"
    elif workspace.table(ref).schema:
        about += " :green-badge[Merchants schema recognised]"
    st.markdown(about)


def table_names(workspace: Workspace, slot: str) -> dict[str, str]:
    """Files that share a name are numbered in the order of their upload."""
    names, versions = {}, Counter[str]()
    for key, kept in workspace.tables_on_offer(slot).items():
        versions[name := kept.table.name] += 1
        names[key] = name if versions[name] == 1 else f"{name} (version {versions[name]})"
    return names


def notes(workspace: Workspace, ref: TableRef) -> None:
    found = overview(ref, workspace.table(ref)).notes
    if found:
        st.info(explained(bullets(found[:NOTES_SHOWN]), *TERMS))
    if more := found[NOTES_SHOWN:]:
        st.expander(count(len(more), "more note")).markdown(explained(bullets(more), *TERMS))


def preview(workspace: Workspace, ref: TableRef) -> None:
    cells = workspace.table(ref).cells.head(PREVIEW_ROWS)
    st.subheader(f"The first {count(len(cells), 'row')}, as written", anchor=False)
    st.dataframe(
        cells.astype("str"),
        height=245 if len(cells) > 6 else "auto",
        hide_index=True,
        placeholder="",
    )


def treatments(workspace: Workspace, ref: TableRef) -> None:
    kinds = {kind.role: kind for kind in workspace.table(ref).kinds.values()}
    lines = "\n".join(f"- **{role}:** {kind.treatment}." for role, kind in kinds.items())
    about = (
        f"This is how the standard preset treats them.\n{lines}\n\nThe classic preset differs: it "
        "keeps every level, and scales numbers from their minimum to their maximum."
    )
    with st.expander("What a model does with each role"):
        st.markdown(explained(about, "preset", "pooled"))


def role_editor(workspace: Workspace, slot: str) -> None:
    ref = workspace.table_ref(slot)
    table = workspace.table(ref)
    found = overview(ref, table)
    frame = pd.DataFrame(
        {
            "Column": each.name,
            "Role": each.role,
            "Distribution": [rows / max(bars.counts) for rows in bars.counts],
            "Values": bars.summary,
            "Distinct": each.levels,
            "Missing": each.missing,
            "Why this role": each.reason,
        }
        for each, bars in zip(found.columns, found.distributions.values(), strict=True)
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
        f"Each column has a {term('role')}, which a double click changes, and a "
        f"{term('distribution')}. A column of {term('category', 'categories')} has a bar for each "
        f"{term('level')}."
    )
    show_deferred("roles")
    st.data_editor(
        frame,
        key=key,
        on_change=save,
        hide_index=True,
        height="content" if len(frame) <= 25 else 600,
        disabled=[name for name in frame if name != "Role"],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=ROLES, required=True),
            "Distribution": st.column_config.BarChartColumn(width=110, y_min=0, y_max=1),
        },
    )
