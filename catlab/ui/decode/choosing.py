"""What the parts share: choosing a run that has a decoder, and choosing a row of it."""

import re
import secrets
from typing import NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.decoding.decoder import NO_DECODER
from catlab.errors import CatlabError
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.maps.lookup import row_names
from catlab.maps.search import search
from catlab.runs.decoding import Decoding
from catlab.runs.run import Run
from catlab.tables.table import Table
from catlab.ui.form import Form
from catlab.ui.runs import choose_run, let_go_of_run
from catlab.ui.text import literal, show_deferred
from catlab.ui.widgets import action, bound
from catlab.wording import quote


class Tab(NamedTuple):
    entry: Entry
    decoding: Decoding
    form: Form  # what the visitor has chosen for this run
    controls: DeltaGenerator
    picture: DeltaGenerator


def open_tab(workspace: Workspace) -> Tab:
    """Without a run that has a decoder, the page offers to train one and ends here."""
    controls, picture = st.columns([1, 3.4], gap="large")
    entry, run = choose_run(workspace, controls, picture, "Decoding needs a model")
    if not run.model().has_decoder:

        def train_again() -> None:
            workspace.train(run.table_ref(entry), run.settings)
            let_go_of_run()

        with picture:
            st.info(NO_DECODER)
            action("Train again", train_again, type="primary")
        st.stop()
    return Tab(
        entry, Decoding(run, run.job), Form(workspace, f"decode.{run.job}"), controls, picture
    )


def pick_row(form: Form, run: Run, label: str, default: int = 0) -> int:
    """A search box and a die."""
    key, rows = f"decode.{label}.{run.job}", len(run.table())

    def find(query: str) -> None:
        if query := query.strip():
            form.set({label: _row_meant(run.table(), query)})

    row = int(form.saved.get(label, default))
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            bound(
                st.text_input, label, "", find, key, errors_at=key, placeholder="Number or search"
            )
            action(
                "Any",
                lambda: form.set({label: secrets.randbelow(rows)}),
                key=f"{key}.any",
                icon=":material/casino:",
                help="A random row",
            )
        st.markdown(f"**{literal(row_names(run.table(), np.array([row]))[0])}**")
        show_deferred(key)
    return row


def _row_meant(table: Table, query: str) -> int:
    """A whole number is a row's id if one has it, and else a row's number. Words are searched."""
    number = re.fullmatch(r"(?:row )?([0-9]{1,18})", query, re.IGNORECASE)
    is_an_id = table.has_id and query in table[table.id_name].texts
    if number and not is_an_id and int(number[1]) < len(table):
        return int(number[1])
    if not len(rows := search(table, query).rows):
        numbered = f" The rows are numbered from 0 to {len(table) - 1}." if number else ""
        raise CatlabError(f"No row holds {quote(query)}.{numbered}")
    return int(rows[0])
