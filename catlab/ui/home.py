"""The parts of the front page."""

from typing import NamedTuple

import streamlit as st

from catlab.theme.scripts import packaged_text
from catlab.ui.pages import PAGES
from catlab.ui.terms import explained

INTRODUCTION = (
    "catlab shows how the categories in a table, such as species or towns, become numbers that a "
    "model can use. Watch a VAE (variational autoencoder) learn a map on which similar rows lie "
    "together, or find the encoding that copes best with categories it has never seen."
)


class Way(NamedTuple):
    label: str
    about: str
    page: str
    link: dict[str, str]


WAYS_IN = [
    Way(
        "Watch a VAE learn",
        "344 penguins start in one heap, and sort themselves as it trains.",
        "train",
        {"table": "penguins", "start": "1"},
    ),
    Way(
        "See what unseen categories do",
        "More and more test rows are new, and some encodings fall apart.",
        "simulate",
        {"unseen_share": "0.5", "play": "1"},
    ),
    Way(
        "Bring your own table",
        "Upload merchants.csv, or any other CSV, Excel or Parquet file.",
        "data",
        {},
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


def ways_in() -> None:
    for way in WAYS_IN:
        with st.container(border=True, gap=None, key=f"way-{way.page}"):
            page, icon = f"pages/{way.page}.py", PAGES[way.page].icon
            st.page_link(page, label=way.label, icon=icon, query_params=way.link, width="stretch")
            st.caption(explained(way.about))
    label = "New to all this? Take a guided lesson"
    st.page_link("pages/lessons.py", label=label, icon=PAGES["lessons"].icon)


def pages() -> None:
    with st.expander("What each page is for"), st.grid(3):
        for name, page in PAGES.items():
            if page.about:
                with st.container(gap=None):
                    st.page_link(f"pages/{name}.py", label=f"**{name.title()}**", icon=page.icon)
                    st.caption(explained(page.about))
