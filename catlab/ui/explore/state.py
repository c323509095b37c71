"""The visitor's choices for this session, and widgets that always show them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from catlab.jobs.exploration import Exploration, recall_choices
from catlab.jobs.record import Entry
from catlab.jobs.runs import Run
from catlab.jobs.workspace import Workspace
from catlab.ui.text import deferring_errors, showing_errors
from catlab.ui.widgets import showing

PANEL = "panel"


def explore(workspace: Workspace, entry: Entry) -> Exploration:
    """Callbacks have changed the choices by now, so this is when they are stored."""
    key = f"choices.{entry.job}"
    if key not in st.session_state:
        st.session_state[key] = recall_choices(workspace, Run(workspace.store, entry.job))
    seen = Exploration(workspace, entry, st.session_state[key])
    with st.container(), showing_errors():
        seen.save()
    return seen


def bound(
    widget: Callable[..., Any],
    label: str,
    shows: Any,
    take: Callable[[Any], object],
    key: str,
    **rest: Any,
) -> None:
    """A widget with no memory of its own: it `shows` a choice, and hands a change to `take`."""

    def changed() -> None:
        with deferring_errors():
            take(st.session_state[key])

    widget(label, key=showing(key, shows), on_change=changed, **rest)


def open_panel(name: str) -> None:
    st.session_state[PANEL] = name


def open_row_panel() -> None:
    if st.session_state.get(PANEL) != "What if":
        open_panel("Neighbours")
