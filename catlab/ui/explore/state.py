"""This tab's choices, which panel is open, and where the parts of the page go."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.ui.text import showing_errors
from catlab.workspace.exploration import Exploration, TabChoices
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run
from catlab.workspace.workspace import Workspace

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


def map_and_side() -> tuple[DeltaGenerator, DeltaGenerator]:
    st.html(Path(__file__).with_name("page.css"))
    wide, narrow = st.columns([2.1, 1], gap="medium")
    return wide.container(gap="xxsmall"), narrow.container(key="side", gap="xsmall")


def tabs(panels: Mapping[str, Callable[[], None]]) -> None:
    """Only the open one is worked out."""
    names = sorted(panels, key=lambda name: name != st.session_state[FIRST_PANEL])
    for tab, name in zip(st.tabs(names, key=PANEL, on_change="rerun"), names, strict=True):
        if tab.open:
            with tab, st.container(gap="xsmall"), showing_errors():
                panels[name]()
