"""The Share button in a page's header, and opening what it makes."""

from functools import partial
from urllib.parse import urljoin

import streamlit as st

from catlab.ui.runs import SHOWN
from catlab.ui.text import defer_notice, deferring_errors, literal
from catlab.ui.widgets import action
from catlab.wording import count
from catlab.workspace.jobs import Share
from catlab.workspace.record import Entry
from catlab.workspace.runs import usable_runs
from catlab.workspace.sharing import make_link, open_link, plan_share
from catlab.workspace.workspace import Workspace

SHARE = "share"  # in any page's address
PAGES_TO_SHARE = ("data", "train", "explore", "decode")


def take_copy(workspace: Workspace) -> None:
    """Obey a shared link once, so that a refresh does not undo what the visitor did since."""
    if SHARE in st.query_params:
        with deferring_errors():
            share = open_link(workspace, st.query_params.pop(SHARE))
            defer_notice(f"This is your own copy of {share.table.name}. Change whatever you like.")


def share_button(workspace: Workspace, page: str) -> None:
    if page not in PAGES_TO_SHARE:
        return
    panel = st.popover(
        "Share", icon=":material/share:", type="tertiary", key="share", on_change="rerun"
    )
    if panel.open:
        with panel:
            _offer(workspace, plan_share(workspace, page, _run_to_share(workspace, page)))
            _links(workspace)


def _run_to_share(workspace: Workspace, page: str) -> Entry | None:
    """The run on screen. The Data page shows none."""
    usable = [] if page == "data" else usable_runs(workspace)
    shown = (each for each in usable if str(each.number) == st.query_params.get(SHOWN))
    return next(shown, usable[0] if usable else None)


def _offer(workspace: Workspace, share: Share) -> None:
    table = workspace.table(share.table)
    size = f"all {count(len(table), 'row')} and {count(len(table.columns), 'column')}"
    reveals = [f"{size} of **{literal(share.table.name)}**, ignored columns too"]
    if share.entries:
        reveals += [f"run {share.entries[0].number}, with its model, maps and segments"]
        reveals += ["this view, with the regions and segments that you have named"]
    st.markdown("\n- ".join(["Whoever opens the link gets a copy of:", *reveals]))
    st.caption(
        "They cannot change your work, or see the rest of it. If you withdraw the link or delete "
        "the run, no more copies can be made, but those already made remain."
    )
    action("Make a link", partial(make_link, workspace, share), type="primary")


def _links(workspace: Workspace) -> None:
    for entry in workspace.entries(Share.kind()):
        share = workspace.spec(entry, Share)
        run = f", run {share.entries[0].number}" if share.entries else ""
        about = f"Link {entry.number}: {share.page.title()}, {share.table.name}{run}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(about), width="stretch")
            withdraw = partial(workspace.delete, entry)
            action("Withdraw", withdraw, key=f"withdraw.{entry.job}", type="tertiary")
        address = urljoin(st.context.url or "", f"{share.page}?{SHARE}={entry.job}")
        st.code(address, language=None, wrap_lines=True)
