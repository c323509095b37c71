import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.train import controls, form, network, results

workspace = open_page(__file__)
ref = workspace.table_ref()
form.follow(workspace, ref)
entry = next(iter(workspace.entries("train")), None)
left, right = st.columns([1, 3.1], gap="medium")

with left:
    settings = controls.controls(workspace, ref)
    controls.load_saved_model(workspace, ref)
with right:
    with st.container():
        results.latest_run(workspace, entry, settings)
    network.show(workspace, entry, settings)
