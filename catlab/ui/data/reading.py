"""How an upload was read, and the form that reads it another way."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from catlab.files import fingerprint
from catlab.jobs.record import Upload
from catlab.jobs.workspace import Workspace
from catlab.tables.reading import AUTOMATIC
from catlab.tables.sources import SEPARATORS, ReadOptions
from catlab.tables.table import Table
from catlab.ui.text import deferring_errors, literal
from catlab.ui.widgets import showing

TEXT_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "shift_jis", "euc_kr")
FIELDS = ("separator", "header_row", "decimal", "sheet", "encoding")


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
