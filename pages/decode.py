import streamlit as st

from catlab.ui.decode import dream, kl, repair, there_and_back, walk
from catlab.ui.frame import open_page
from catlab.ui.text import showing_errors

workspace = open_page(__file__)

parts = {
    "There and back": there_and_back.show,
    "Walk": walk.show,
    "Dream": dream.show,
    "What KL pays for": kl.show,
    "Fill": repair.fill,
    "Check": repair.check,
}
tabs = st.tabs(list(parts), key="part", on_change="rerun")
for tab, show in zip(tabs, parts.values(), strict=True):
    if tab.open:
        with tab, showing_errors():
            show(workspace)
