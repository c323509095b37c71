"""This tab's choices, and which panel is open."""

import streamlit as st

from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.runs.exploration import Exploration, TabChoices
from catlab.runs.run import Run
from catlab.ui.text import showing_errors

PANEL, FIRST_PANEL, EXPORT = "panel", "panel.first", "export"


def explore(workspace: Workspace, entry: Entry) -> Exploration:
    with st.container(), showing_errors():
        tab_choices(workspace, entry).save()  # callbacks have changed them by now
    st.session_state[FIRST_PANEL] = (
        "Row" if Run(workspace.store, entry.job).has_plane else "Neighbours"
    )
    return Exploration(workspace, entry, tab_choices(workspace, entry).choices)


def tab_choices(workspace: Workspace, entry: Entry) -> TabChoices:
    if (key := f"choices.{workspace.token}.{entry.job}") not in st.session_state:
        st.session_state[key] = TabChoices(workspace, entry.job)
    found: TabChoices = st.session_state[key]
    return found


def open_panel(name: str) -> None:
    st.session_state[PANEL] = name


def open_row_panel() -> None:
    if st.session_state.get(PANEL) not in ("Row", "Neighbours", "What if"):
        open_panel(st.session_state[FIRST_PANEL])


def open_panel_name() -> str:
    return str(st.session_state.get(PANEL, st.session_state[FIRST_PANEL]))
