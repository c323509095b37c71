"""Where the parts of the page go."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.ui.explore.state import FIRST_PANEL, PANEL
from catlab.ui.text import showing_errors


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
