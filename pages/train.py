import streamlit as st

from catlab.ui import training
from catlab.ui.frame import open_page

workspace = open_page(__file__)
ref = workspace.table_ref()
controls, results = st.columns([1, 2.4], gap="large")

with controls:
    settings = training.controls(workspace, ref)
    training.load_saved_model(workspace, ref)
with results:
    training.latest_run(workspace)

training.explanation(workspace, ref, settings)
