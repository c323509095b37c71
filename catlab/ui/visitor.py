"""Who is this? A token in the address, which leads back to the visitor's stored work."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.jobs.services import start_services
from catlab.jobs.workspace import Workspace
from catlab.ui.widgets import action

TOKEN = "token"
WORKSPACE, ASK_TAB = "workspace", "ask_tab"

# The Simulate page's address is for sharing and has no token, so the browser tab keeps a copy.
TAB_MEMORY = """
export default function ({ data, setStateValue }) {
  const remembered = sessionStorage.getItem("catlab-token")
  if (data.token) sessionStorage.setItem("catlab-token", data.token)
  else if (remembered && data.ask) setStateValue("recalled", remembered)
}
"""
UNKNOWN_TOKEN = (
    "This address leads to no stored work: it has expired, was deleted, or is mistyped. "
    "You are starting afresh."
)


def recognise(header: DeltaGenerator, private: bool) -> Workspace:
    """The visitor's workspace. Once it is stored, a private page has its token in the address."""
    state = st.session_state
    if WORKSPACE not in state:
        token = st.query_params.get(TOKEN) if private else None
        state[WORKSPACE], state[ASK_TAB] = _open(token), token is None
        if token and not state[WORKSPACE].is_stored:
            st.toast(UNKNOWN_TOKEN, icon=":material/warning:", duration="infinite")
    with header:
        _consult_tab()
    workspace: Workspace = state[WORKSPACE]
    workspace.touch()
    if private and workspace.is_stored:
        if st.query_params.get(TOKEN) != workspace.token:
            st.query_params[TOKEN] = workspace.token
        with header:
            _privacy_note(workspace)
    elif TOKEN in st.query_params:
        del st.query_params[TOKEN]
    return workspace


def _privacy_note(workspace: Workspace) -> None:
    with st.popover("This page's address is private", icon=":material/lock:", type="tertiary"):
        st.markdown(
            "Anyone with this address can see and delete your tables and runs, so keep it off the "
            "projector. Bookmark it to come back. Your work is kept on the server until "
            f"{workspace.store.keep_days:g} days after your last visit."
        )
        action("Delete all my tables and runs", workspace.delete_everything)


def _open(token: str | None) -> Workspace:
    services = start_services()
    return Workspace(services.store, services.queue, token)


def _consult_tab() -> None:
    """Tell the tab the token or, in a session that began without one, ask the tab for it."""
    state = st.session_state
    token = state[WORKSPACE].is_stored and state[WORKSPACE].token
    memory = st.components.v2.component("tab_memory", js=TAB_MEMORY)
    data = {"token": token, "ask": state[ASK_TAB]}
    found = memory(data=data, key="tab_memory", width=1, on_recalled_change=lambda: None)
    if found.recalled and state[ASK_TAB] and not token:
        state[WORKSPACE], state[ASK_TAB] = _open(str(found.recalled)), False
