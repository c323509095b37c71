"""Who is this? A token that the browser keeps, and that leads back to the visitor's stored work.

An address holds the token only in a private link, and it is taken out of there on arrival.
"""

import math
from urllib.parse import urljoin, urlsplit

import streamlit as st

from catlab.ui import plot
from catlab.ui.widgets import action, confirm
from catlab.workspace.services import start_services
from catlab.workspace.workspace import Workspace

TOKEN = "token"  # in a private link
# In the session's state: the visitor's workspace, the one that a private link leads to, the token
# that the browser was last known to hold, and the component that keeps it there.
WORKSPACE, LINKED, KEPT, KEEPER = "workspace", "workspace.linked", "token.kept", "token.keeper"

UNKNOWN_TOKEN = (
    "This address leads to no stored work: it has expired, was deleted, or is mistyped. "
    "Nothing in this browser has changed."
)
OTHER_WORK = (
    "This private link leads to other work than this browser has now. If you open it, only a "
    "private link will lead back to the present work: make one under **Your work** first."
)


def open_workspace() -> Workspace:
    """The browser's workspace. One that has no work yet gets that of a private link."""
    state = st.session_state
    if WORKSPACE not in state:
        state[KEPT] = st.context.cookies.get(_name_in_browser())
        state[WORKSPACE] = _workspace(state[KEPT])
    if TOKEN in st.query_params:
        state[LINKED] = _workspace(st.query_params.pop(TOKEN))
        if not state[LINKED].is_stored:
            st.toast(UNKNOWN_TOKEN, icon=":material/warning:", duration="infinite")
        elif not state[WORKSPACE].is_stored:
            state[WORKSPACE] = state[LINKED]
        elif state[LINKED].token == state[WORKSPACE].token:
            del state[LINKED]
    workspace: Workspace = state[WORKSPACE]
    workspace.touch()
    return workspace


def has_other_link(workspace: Workspace) -> bool:
    """Whether a private link has been followed that would replace the browser's work."""
    linked: Workspace | None = st.session_state.get(LINKED)
    return linked is not None and linked.is_stored and linked.token != workspace.token


def ask_about_link(workspace: Workspace) -> None:
    def open_linked() -> None:
        st.session_state[KEPT] = workspace.token
        st.session_state[WORKSPACE] = st.session_state.pop(LINKED, workspace)

    st.warning(OTHER_WORK, icon=":material/warning:")
    with st.container(horizontal=True):
        action("Keep the present work", lambda: st.session_state.pop(LINKED, None), type="primary")
        action("Open the link's work", open_linked)


def keep_token(workspace: Workspace) -> None:
    """Give the browser the token, once the workspace is stored, or follow the one that it has."""

    def follow() -> None:
        if isinstance(token := st.session_state[KEEPER].get("kept"), str):
            st.session_state[KEPT] = token
            if (kept := _workspace(token)).is_stored:
                st.session_state[WORKSPACE] = kept

    token = workspace.token if workspace.is_stored else None
    data = {"name": _name_in_browser(), "token": token, "known": st.session_state.get(KEPT)}
    plot.mount("ui/visitor.js", data, KEEPER, width=1, on_kept_change=follow)


def work_menu(workspace: Workspace) -> None:
    """Where the work is kept, the private link to it, and a way to delete it."""
    if not workspace.is_stored:
        return
    days = workspace.store.keep_days
    until = f"{days:g} days after your last visit" if math.isfinite(days) else "you delete them"
    with st.popover("Your work", icon=":material/lock:", type="tertiary"):
        st.markdown(
            f"Your tables and runs are kept until {until}. This browser finds them by itself. For "
            "another browser, or in case this one forgets, keep a private link."
        )
        if st.button("Make a private link"):
            link = urljoin(st.context.url or "", f"data?{TOKEN}={workspace.token}")
            st.code(link, language=None, wrap_lines=True)
            st.caption("Whoever has it can see and delete your work, so keep it off the projector.")
        confirm(
            "Delete all my tables and runs",
            "They cannot be brought back, and your private link will lead nowhere.",
            workspace.delete_everything,
            "everything",
            type="secondary",
        )


def _workspace(token: str | None) -> Workspace:
    services = start_services(address=st.get_option("server.address"))
    services.get_ready()
    return Workspace(services.store, services.queue, token, services.works_ahead)


def _name_in_browser() -> str:
    """Cookies know no ports, so two servers on one machine need two names."""
    return f"catlab-{urlsplit(st.context.url or '').port or ''}"
