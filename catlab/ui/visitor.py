"""Who is this? A token in the address, which leads back to the visitor's stored work."""

from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.jobs.services import start_services
from catlab.jobs.workspace import Workspace
from catlab.ui.widgets import confirm

TOKEN, WORKSPACE = "token", "workspace"

UNKNOWN_TOKEN = (
    "This address leads to no stored work: it has expired, was deleted, or is mistyped. "
    "You are starting afresh."
)


def open_workspace(private: bool) -> Workspace:
    """The visitor's workspace. Only a private page's address can name it."""
    in_address = st.query_params.get(TOKEN) if private else None
    if WORKSPACE not in st.session_state:
        services, token = start_services(), in_address or st.context.cookies.get(_cookie_name())
        services.get_ready()
        opened = Workspace(services.store, services.queue, token, services.works_ahead)
        st.session_state[WORKSPACE] = opened
        if in_address and not opened.is_stored:
            st.toast(UNKNOWN_TOKEN, icon=":material/warning:", duration="infinite")
    workspace: Workspace = st.session_state[WORKSPACE]
    workspace.touch()
    return workspace


def keep_token(workspace: Workspace, header: DeltaGenerator, private: bool) -> None:
    """Once the workspace is stored, a private page's address has its token."""
    if private and workspace.is_stored:
        if st.query_params.get(TOKEN) != workspace.token:
            st.query_params[TOKEN] = workspace.token
        with header:
            _privacy_note(workspace)
    elif TOKEN in st.query_params:
        del st.query_params[TOKEN]


def cookie(workspace: Workspace) -> str:
    """For frame.js to keep in the browser. There is none until the workspace is stored."""
    return f"{_cookie_name()}={workspace.token}" if workspace.is_stored else ""


def _cookie_name() -> str:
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
