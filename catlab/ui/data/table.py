"""The parts of the Data page. The Compare page uses some for its second table."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from catlab.files import fingerprint
from catlab.table.formats.text import SEPARATORS, ReadOptions
from catlab.table.kinds import ROLES
from catlab.table.reading import AUTOMATIC
from catlab.table.review import unsure_columns
from catlab.table.table import Table
from catlab.ui.data.columns import overview
from catlab.ui.terms import explained
from catlab.ui.text import bullets, deferring_errors, literal, show_deferred
from catlab.ui.widgets import bound, confirm, file_input, showing
from catlab.wording import count, listing, quote
from catlab.workspace.examples import example_of
from catlab.workspace.record import TableRef, Upload
from catlab.workspace.workspace import Workspace

TEXT_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "shift_jis", "euc_kr")
FIELDS = ("separator", "header_row", "decimal", "sheet", "encoding")

PREVIEW_ROWS = 100
FORMATS = "CSV, TSV, Parquet or .xlsx; also inside .zip or .gz."


def reading_options(workspace: Workspace, slot: str, then: Callable[[], object] = int) -> None:
    """One form for a refused file, and one for the table in use. `then` follows a new reading."""
    record = workspace.record
    if refused := record.refused.get(slot):
        with st.expander(literal(f"Try reading {refused.name} another way")):
            _form(workspace, slot, refused, None, then)
    if slot in record.uploads and slot in record.tables:
        table = workspace.table(record.tables[slot])
        facts = "; ".join(f"{key}: {value}" for key, value in table.facts.items())
        with st.expander(literal(f"How it was read ({facts})"), key=f"reading.{slot}"):
            _form(workspace, slot, record.uploads[slot], table, then)


def _form(
    workspace: Workspace, slot: str, upload: Upload, table: Table | None, then: Callable[[], object]
) -> None:
    # Streamlit keeps a widget's functions for the whole session, so they must not hold the table.
    facts, is_refused = table.facts if table else {}, table is None
    # After each try the form is a new one, so it shows what was stored and not what was typed.
    tries = st.session_state.setdefault("readings_tried", 0)
    key = f"reading.{slot}.{fingerprint(upload.id, upload.options, tries)}"

    def read_again(automatic: bool) -> None:
        st.session_state["readings_tried"] += 1
        with deferring_errors():
            chosen = {name: st.session_state[f"{key}.{name}"] for name in FIELDS}
            options = AUTOMATIC if automatic else ReadOptions(**chosen)
            workspace.read_again(slot, options, refused=is_refused)
            then()

    def automatic(name: str, fact: str) -> str:
        found = upload.options.get(name) is None and facts.get(fact)
        return f"Automatic ({found})" if found else "Automatic"

    def choice(title: str, name: str, known: Sequence[str], is_open: bool = False) -> None:
        chosen = upload.options.get(name)
        options = list(dict.fromkeys([None, *known, chosen]))
        st.selectbox(
            title,
            options,
            options.index(chosen),
            format_func=lambda option: option or automatic(name, name),
            key=f"{key}.{name}",
            placeholder=automatic(name, name),
            accept_new_options=is_open,
        )

    with st.form(key, border=False):
        with st.grid(3):
            choice("Separator", "separator", list(SEPARATORS))
            choice("Decimal mark", "decimal", [".", ","])
            choice("Encoding", "encoding", TEXT_ENCODINGS, is_open=True)
            st.number_input(
                "Header row (0 for none)",
                min_value=0,
                value=None,  # or it could not be cleared
                key=showing(f"{key}.header_row", upload.options.get("header_row")),
                placeholder=automatic("header_row", "header"),
            )
            choice("Sheet", "sheet", table.sheets if table else [], is_open=table is None)
        with st.container(horizontal=True):
            st.form_submit_button("Read again", on_click=partial(read_again, False))
            if any(value is not None for value in upload.options.values()):
                st.form_submit_button("Back to automatic", on_click=partial(read_again, True))


def uploader(workspace: Workspace, slot: str, label: str) -> None:
    file_input(label, slot, lambda name, data: workspace.upload(slot, name, data), help=FORMATS)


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
    if found := overview(ref, workspace.table(ref)).notes:
        st.expander(f"{count(len(found), 'note')} on its cells").markdown(explained(bullets(found)))


def next_step(workspace: Workspace, ref: TableRef) -> None:
    """It asks for a look at the roles only where catlab is unsure of one."""
    said = "Each column has a role, which a double click changes."
    if unsure := unsure_columns(workspace.table(ref)):
        said = f"**Check the role of {literal(listing(map(quote, unsure)))},** whose numbers could "
        said += "be read in two ways. A double click changes it."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(explained(said), width="stretch")
        if st.button("Train on it", type="primary", icon=":material/arrow_forward:"):
            st.switch_page("pages/train.py", query_params={"start": "1"})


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
        st.markdown(explained(about))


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
