"""What surrounds every page: navigation, the title, and the visitor's token."""

from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st

from catlab.memory import give_back
from catlab.theme.scripts import packaged_text
from catlab.ui import plot, sharing, terms, visitor
from catlab.ui.lessons import panel
from catlab.ui.lessons.visit import current_visit
from catlab.ui.pages import PAGES
from catlab.ui.text import deferring_errors, show_deferred, showing_errors
from catlab.ui.turns import has_queue, in_turn
from catlab.workspace.workspace import Workspace, statuses_held

STYLE = f"<style>{packaged_text('ui/frame.css')}</style>"
NAVIGATED = "navigated"
TABLE = "table"  # in any page's address, the name of a built-in table


def run_app(folder: Path) -> None:
    with in_turn():
        page = _navigation(folder)
        with showing_errors(), statuses_held():
            page.run()
            panel.finish()
    if not has_queue():  # else the last in the queue will
        give_back()


def open_page(script: str, title: str | None = None) -> Workspace:
    """The first call of every page."""
    if NAVIGATED not in st.session_state:
        # On a cold server, a link to a page runs that page without app.py.
        _navigation(Path(script).parent)
        st.rerun()
    name = Path(script).stem
    st.html(STYLE)
    header = st.container(horizontal=True, vertical_alignment="bottom")
    question = terms.explained(title or PAGES[name].question)
    header.title(question, anchor=False, width="stretch")
    scripts = header.container(key="scripts", width=1)
    with scripts:
        terms.listen()
        plot.mount("ui/frame.js", None, "frame", width=1)
    own = visitor.open_workspace()
    if visitor.has_other_link(own):  # the rest of the address waits for the answer
        with header:
            visitor.work_menu(own)
        visitor.ask_about_link(own)
        st.stop()
    visit = current_visit(own, name)
    workspace = visit.workspace if visit else own
    if TABLE in st.query_params:  # obeyed once, so that a refresh does not undo a later choice
        with deferring_errors():
            workspace.choose_example(st.query_params.pop(TABLE))
    if not visit:
        sharing.take_copy(own)
        with header:
            sharing.share_button(own, name)
    with scripts:
        visitor.keep_token(own)
    if name != "simulate":  # which stores nothing
        with header:
            visitor.work_menu(own)
    show_deferred()
    panel.guide(visit, header)
    return workspace


def _navigation(folder: Path) -> st.Page:
    st.set_page_config(page_icon=":material/category:", layout="wide")
    st.session_state[NAVIGATED] = True
    menus: dict[str, list[st.Page]] = {}
    for about, page in zip(PAGES.values(), _pages(folder), strict=True):
        menus.setdefault(about.menu, []).append(copy(page))
    return st.navigation(menus, position="top")


@cache
def _pages(folder: Path) -> list[st.Page]:
    """Each looks for its file, which is slow. Streamlit marks the one to run, so it gets copies."""
    return [
        st.Page(
            folder / f"{name}.py",
            title="catlab" if name == "home" else name.title(),
            icon=page.icon,
            url_path=name,
            default=name == "home",
            visibility="visible" if page.is_listed else "hidden",
        )
        for name, page in PAGES.items()
    ]
