"""Who is this? A token in the address, which leads back to the visitor's stored work."""

from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.jobs.services import start_services
from catlab.jobs.workspace import Workspace
from catlab.ui.widgets import confirm

TOKEN, WORKSPACE = "token", "workspace"

# Links in the navigation have no token, nor has the Simulate page's address, which is for sharing.
# So the browser keeps the token of the tab last used, in a cookie that ends when it is closed.
KEEP_TOKEN = """
export default function ({ data }) {
  window.onfocus = () => (document.cookie = `${data.name}=${data.token}; path=/; SameSite=Strict`)
  window.onfocus()
}
"""
UNKNOWN_TOKEN = (
    "This address leads to no stored work: it has expired, was deleted, or is mistyped. "
    "You are starting afresh."
)


def open_workspace(private: bool) -> Workspace:
    """The visitor's workspace. Only a private page's address can name it."""
    in_address = st.query_params.get(TOKEN) if private else None
    if WORKSPACE not in st.session_state:
        services, token = start_services(), in_address or st.context.cookies.get(_cookie())
        services.get_ready()
        opened = Workspace(services.store, services.queue, token, services.works_ahead)
        st.session_state[WORKSPACE] = opened
        if in_address and not opened.is_stored:
            st.toast(UNKNOWN_TOKEN, icon=":material/warning:", duration="infinite")
    workspace: Workspace = st.session_state[WORKSPACE]
    workspace.touch()
    return workspace


def keep_token(workspace: Workspace, header: DeltaGenerator, private: bool) -> None:
    """Once the workspace is stored, the browser has its token, and so has a private address."""
    if workspace.is_stored:
        with header:
            keep = st.components.v2.component("keep_token", js=KEEP_TOKEN)
            keep(data={"name": _cookie(), "token": workspace.token}, key="keep_token", width=1)
    if private and workspace.is_stored:
        if st.query_params.get(TOKEN) != workspace.token:
            st.query_params[TOKEN] = workspace.token
        with header:
            _privacy_note(workspace)
    elif TOKEN in st.query_params:
        del st.query_params[TOKEN]


def _cookie() -> str:
    """Cookies know no ports, so two servers on one machine need two names."""
    return f"catlab-{urlsplit(st.context.url or '').port or ''}"


def _privacy_note(workspace: Workspace) -> None:
    with st.popover("This page's address is private", icon=":material/lock:", type="tertiary"):
        st.markdown(
            "Anyone with this address can see and delete your tables and runs, so keep it off the "
            "projector. Bookmark it to come back. Your work is kept on the server until "
            f"{workspace.store.keep_days:g} days after your last visit."
        )
        confirm(
            "Delete all my tables and runs",
            "They cannot be brought back, and this address will lead nowhere.",
            workspace.delete_everything,
            "everything",
            type="secondary",
        )
