"""The parts of the front page."""

from typing import NamedTuple

import streamlit as st

from catlab.table.review import unsure_columns
from catlab.theme.scripts import packaged_text
from catlab.ui.data.table import FORMATS
from catlab.ui.pages import PAGES
from catlab.ui.terms import explained
from catlab.ui.widgets import file_input
from catlab.workspace.workspace import Workspace

INTRODUCTION = "Turn a table's categories into numbers, and see which rows and levels are alike."
UPLOADED = "home.uploaded"


class Way(NamedTuple):
    label: str
    about: str
    page: str
    link: dict[str, str]


WAYS_IN = [
    Way(
        "Watch a VAE learn",
        "344 penguins sort themselves.",
        "train",
        {"table": "penguins", "start": "1"},
    ),
    Way(
        "See what unseen categories do",
        "Some encodings fall apart.",
        "simulate",
        {"unseen_share": "0.5", "play": "1"},
    ),
]


def introduction() -> None:
    st.markdown(explained(INTRODUCTION))


def picture() -> None:
    st.image(
        packaged_text("ui/front.svg"),
        width=520,
        alt="Three rows of the penguins' table, and a map with a dot for every penguin, "
        "on which the three species lie apart.",
    )


def uploader(workspace: Workspace) -> None:
    """A file goes straight into training, unless catlab is unsure of a column's role."""

    def take(name: str, data: bytes) -> None:
        workspace.upload("main", name, data)
        st.session_state[UPLOADED] = True

    if st.session_state.pop(UPLOADED, False):
        if unsure_columns(workspace.table(workspace.table_ref())):
            st.switch_page("pages/data.py")
        st.switch_page("pages/train.py", query_params={"start": "1"})
    file_input("Map your own table, such as merchants.csv", "home", take, help=FORMATS)
    if "main" in workspace.record.refused:
        st.page_link("pages/data.py", label="Try reading it another way", icon=PAGES["data"].icon)


def ways_in() -> None:
    for way in WAYS_IN:
        with st.container(border=True, gap=None, key=f"way-{way.page}"):
            page, icon = f"pages/{way.page}.py", PAGES[way.page].icon
            st.page_link(page, label=way.label, icon=icon, query_params=way.link, width="stretch")
            st.caption(explained(way.about))
    label = "Take a guided lesson"
    st.page_link("pages/lessons.py", label=label, icon=PAGES["lessons"].icon)
