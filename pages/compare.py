import streamlit as st

from catlab.ui.compare import controls, results
from catlab.ui.frame import open_page

workspace = open_page(__file__)
left, right = st.columns([1, 1.9], gap="large")

with left:
    asked = controls.ask(workspace)
with right:
    results.latest_comparison(workspace, asked)
