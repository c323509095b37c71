import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.simulate import controls, results

workspace = open_page(__file__)
left, right = st.columns([1, 2.6], gap="large")

with left:
    screen, stops = controls.controls()
with right:
    results.topic(screen)
    results.view_choice(screen)
    results.picture(workspace.token, screen, stops)
results.explanation()
