"""A link that sets the page up, as in /explore?colour=species&row=12."""

import streamlit as st

from catlab.maps.search import row_meant
from catlab.runs.exploration import Exploration
from catlab.settings import Spec
from catlab.ui.explore.state import EXPORT, open_panel, open_row_panel
from catlab.ui.explore.views import views_of
from catlab.ui.links import take_link
from catlab.ui.text import show_warnings, showing_errors

TABS = {
    "row": "Row",
    "neighbours": "Neighbours",
    "what_if": "What if",
    "region": "Region",
    "segments": "Segments",
}


def follow(exploration: Exploration) -> bool:
    """Change the choices as the link says. False if it says nothing."""
    link, choices = take_link(["view", "colour", "row", "from", "tab"]), exploration.choices
    if not link.parameters:
        return False

    def one_of(key: str, options: list[str]) -> str | None:
        found: str | None = link.value(key, Spec(key, str, None, choices=tuple(options)))
        return found

    choices.view = one_of("view", list(views_of(exploration.run))) or choices.view
    if colour := one_of("colour", exploration.facets):
        choices.colour_by(colour)
    if "row" in link.parameters or "from" in link.parameters:
        with showing_errors():
            asked = [link.parameters.get(key, "").strip() for key in ("from", "row")]
            start, end = (row_meant(exploration.table, each) if each else None for each in asked)
            choices.let_go()
            choices.line_from, choices.row = start, start if end is None else end
            open_row_panel()
    if (tab := one_of("tab", [*TABS, "export"])) in TABS:
        open_panel(TABS[tab])
    st.session_state[EXPORT] = tab == "export"
    show_warnings(link.notices)
    return True
