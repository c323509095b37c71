import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.train import controls, results

workspace = open_page(__file__)
ref = workspace.table_ref()
left, right = st.columns([1, 2.4], gap="large")

with left:
    settings = controls.controls(workspace, ref)
    controls.load_saved_model(workspace, ref)
with right:
    results.latest_run(workspace, settings)

results.explanation(workspace, settings)
