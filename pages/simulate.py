import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.simulate import controls, results

workspace = open_page(__file__)
left, right = st.columns([1, 2.6], gap="large")

with left:
    screen = controls.controls()
with right:
    result = results.cached_simulation(screen.scenario)
    results.lesson(screen)
    results.picture(workspace, screen, result)
    results.takeaways(result)
    results.figures(screen, result)
results.explanation()
