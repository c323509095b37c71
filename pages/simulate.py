import streamlit as st

from catlab.ui import scenarios, simulating
from catlab.ui.frame import open_page

workspace = open_page(__file__)
controls, picture = st.columns([1, 2.6], gap="large")

with controls:
    screen = scenarios.controls()
with picture:
    result = simulating.cached_simulation(screen.scenario)
    simulating.lesson(screen)
    simulating.picture(workspace, screen, result)
    simulating.takeaways(result)
    simulating.figures(screen, result)
simulating.explanation()
