"""Who is this? A token in the address, which leads back to the visitor's stored work."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.jobs.services import start_services
from catlab.jobs.workspace import Workspace
from catlab.ui.text import deferring_errors

TOKEN = "token"
WORKSPACE = "workspace"

# The Simulate page's address is for sharing, so there the browser tab holds the token instead.
TAB_MEMORY = """
export default function ({ data, setTriggerValue }) {
  const remembered = sessionStorage.getItem("catlab-token")
  if (data.token) sessionStorage.setItem("catlab-token", data.token)
  else if (remembered && data.ask) setTriggerValue("recalled", remembered)
}
"""


def recognise(header: DeltaGenerator, private: bool) -> Workspace:
    """The visitor's workspace. Once it is stored, a private page has its token in the address."""
    if WORKSPACE not in st.session_state:
        token = st.query_params.get(TOKEN) if private else None
        _adopt(token)
        if token and not st.session_state[WORKSPACE].is_stored:
            st.warning(
                "This address leads to no stored work: it has expired, was deleted, or is "
                "mistyped. You are starting afresh."
            )
    if not private:
        with header:
            _remember_in_tab()
    workspace: Workspace = st.session_state[WORKSPACE]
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
        st.button("Delete all my tables and runs", on_click=_delete, args=(workspace,))


def _adopt(token: str | None) -> None:
    services = start_services()
    st.session_state[WORKSPACE] = Workspace(services.store, services.queue, token)


def _remember_in_tab() -> None:
    workspace = st.session_state[WORKSPACE]
    data = {
        "token": workspace.is_stored and workspace.token,
        "ask": "asked" not in st.session_state,
    }
    memory = st.components.v2.component("tab_memory", js=TAB_MEMORY)
    found = memory(data=data, key="tab_memory", width=1, on_recalled_change=lambda: None)
    if found.recalled:
        st.session_state["asked"] = True
        _adopt(str(found.recalled))


def _delete(workspace: Workspace) -> None:
    with deferring_errors():
        workspace.delete_everything()
