"""The button that saves the page as one file."""

import streamlit as st

from catlab.jobs.services import start_services
from catlab.lessons.reading import all_lessons
from catlab.simulation.scenario import Scenario
from catlab.ui.downloads import download
from catlab.ui.one_file.building import compute, one_file

ABOUT = """
One HTML file holds both sliders, every view and the lessons, for the data settings on screen. It
works with no server and no network, so it can be mailed to a class or put on any web site. It has
nothing of your own tables. If the results must be computed first, making it takes some minutes.
"""


def offer(scenario: Scenario) -> None:
    with st.expander("Save this page as one file"):
        st.markdown(ABOUT)
        place = st.empty()
        if not place.button("Make the file"):
            return
        simulator, (lessons, _) = start_services().simulator, all_lessons()
        compute(scenario, simulator, lambda done: place.progress(done, "Simulating every stop…"))
        page = one_file(scenario, simulator, lessons, lambda done: place.progress(done, "Drawing…"))
        with place:
            label = f"Download lesson.html ({len(page) / 1e6:.1f} MB)"
            download(label, lambda: page, "lesson.html", type="primary")
