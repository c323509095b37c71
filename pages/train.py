import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.train import controls, form, network, results, sweep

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
        if not sweep.show(workspace):
            results.latest_run(workspace, entry, settings)
    sweep.all_runs(workspace)
    network.show(workspace, entry, settings)
