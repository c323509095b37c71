import streamlit as st

from catlab.ui.compare import controls, results
from catlab.ui.frame import open_page

workspace = open_page(__file__)
left, right = st.columns([1, 2.2], gap="large")

with left:
    ref = controls.choose_table(workspace)
    asked = controls.ask(workspace, ref)
with right:
    results.show_comparison(workspace, ref, asked)
