"""What the parts share: choosing a run that has a decoder, and choosing a row of it."""

import secrets
from typing import NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.decoding.decoder import NO_DECODER
from catlab.errors import CatlabError
from catlab.jobs.record import Entry
from catlab.jobs.run_decoding import Decoding
from catlab.jobs.runs import Run
from catlab.jobs.workspace import Workspace
from catlab.maps.lookup import row_names
from catlab.maps.search import search
from catlab.ui.jobs import Progress
from catlab.ui.runs import choose_run
from catlab.ui.text import deferring_errors, literal, show_deferred
from catlab.ui.widgets import action
from catlab.wording import quote


class Part(NamedTuple):
    entry: Entry
    decoding: Decoding
    controls: DeltaGenerator
    picture: DeltaGenerator


def open_part(workspace: Workspace) -> Part:
    """Without a run that has a decoder, the page offers to train one and ends here."""
    controls, picture = st.columns([1, 3.4], gap="large")
    entry, run = choose_run(workspace, controls, picture, "Decoding needs a model")
    if not run.model().has_decoder:
        with picture:
            st.info(NO_DECODER)
            action(
                "Train again",
                lambda: workspace.train(run.table_ref(entry), run.settings),
                type="primary",
            )
        st.stop()
    return Part(entry, Decoding(run, run.job), controls, picture)


def pick_row(workspace: Workspace, run: Run, label: str, default: int = 0) -> int:
    """A search box and a die. The choice is remembered with the run."""
    table, memory, key = run.table(), f"decode.{run.job}", f"decode.{label}.{run.job}"

    def take(row: int) -> None:
        workspace.remember(memory, workspace.recall(memory) | {label: row})
        st.session_state[key] = ""

    def find() -> None:
        query = st.session_state[key].strip()
        with deferring_errors(key):
            if len(rows := search(table, query).rows):
                take(int(rows[0]))
            elif query:
                raise CatlabError(f"No row holds {quote(query)}.")

    row = int(workspace.recall(memory).get(label, default))
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            st.text_input(label, key=key, placeholder="Search", on_change=find)
            st.button(
                ":material/casino:",
                key=f"{key}.any",
                help="Any row",
                on_click=lambda: take(secrets.randbelow(len(table))),
            )
        st.markdown(f"**{literal(row_names(table, np.array([row]))[0])}**")
        show_deferred(key)
    return row


def stage_of(workspace: Workspace, entry: Entry) -> Progress:
    progress = workspace.progress(entry) or {"done": 0.0, "text": "Getting ready"}
    return progress["done"], progress["text"]
