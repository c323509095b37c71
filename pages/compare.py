import streamlit as st

from catlab.ui import comparing, questions
from catlab.ui.frame import open_page

workspace = open_page(__file__)
controls, results = st.columns([1, 1.9], gap="large")

with controls:
    asked = questions.ask(workspace)
with results:
    comparing.latest_comparison(workspace, asked)
