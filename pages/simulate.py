import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.simulate import controls, results, saving

workspace = open_page(__file__)
left, right = st.columns([1, 3], gap="medium")

with left:
    screen, stops = controls.controls()
with right:
    results.topic(screen)
    results.view_choice(screen)
    results.picture(workspace.token, screen, stops)
results.explanation()
saving.offer(screen)
