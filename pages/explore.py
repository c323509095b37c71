import streamlit as st

from catlab.ui.explore import exports, mapview, panels, side_by_side
from catlab.ui.frame import open_page
from catlab.ui.runs import choose_run

workspace = open_page(__file__)
controls, picture = st.columns([1, 2.8], gap="large")

entry, run = choose_run(workspace, controls, picture)
with controls:
    view = mapview.controls(run)
with picture:
    latent_map = mapview.show(workspace, entry, run, view)

questions = {
    "Neighbours": lambda: panels.neighbours(run),
    "Region": lambda: panels.region(run),
    "Clusters": lambda: panels.clusters(run),
    "What if": lambda: panels.what_if(run),
    "Two runs": lambda: side_by_side.show(workspace, entry, view.colour),
    "Export": lambda: exports.show(run, latent_map),
}
tabs = st.tabs(list(questions), key=mapview.PANEL, on_change="rerun")
for tab, panel in zip(tabs, questions.values(), strict=True):
    if tab.open:
        with tab:
            panel()
