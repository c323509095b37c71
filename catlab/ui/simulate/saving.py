"""What can be taken from the Simulate page: a notebook, or the page itself as one file."""

from dataclasses import replace

import streamlit as st

from catlab.lessons.lesson import Parameters
from catlab.lessons.reading import all_lessons, find_step
from catlab.simulation.links import Screen, from_link, to_link
from catlab.simulation.run import notebook_of
from catlab.simulation.scenario import Scenario
from catlab.ui.downloads import download
from catlab.ui.one_file.building import compute, one_file
from catlab.ui.one_file.steps import fits_in_file
from catlab.ui.simulate import controls
from catlab.ui.widgets import STEP
from catlab.workspace.services import start_services

NOTEBOOK = "The same experiment in plain Python, with these settings, for Jupyter or Colab."
ONE_FILE = """
One HTML file with both sliders, every view and the lessons, which needs no server and no network.
If the results must be computed first, making it takes some minutes.
"""


def menu() -> None:
    """Opening it tells the server where the sliders stand, so the files have those settings."""
    controls.menu("Download", lambda: _offer(controls.shown().screen))


def _offer(screen: Screen) -> None:
    st.caption(NOTEBOOK, width=360)
    download("Download notebook", lambda: notebook_of(screen.scenario), "simulation.ipynb")
    st.caption(ONE_FILE, width=360)
    place = st.empty()
    if not place.button("Save this page as one file"):
        return
    simulator, (lessons, _) = start_services().simulator, all_lessons()
    scenario, opening = _what_is_open(screen)
    compute(scenario, simulator, lambda done: place.progress(done, "Simulating every stop…"))
    page = one_file(
        scenario, simulator, lessons, lambda done: place.progress(done, "Drawing…"), opening
    )
    with place:
        label = f"Download lesson.html ({len(page) / 1e6:.1f} MB)"
        download(label, lambda: page, "lesson.html", type="primary")


def _what_is_open(screen: Screen) -> tuple[Scenario, Parameters]:
    """The file's data, and the link that it opens on. A lesson keeps the data that it needs."""
    if STEP in st.query_params:
        lesson, step = find_step(st.query_params[STEP])
        scenario = from_link(step.set_up)[0].scenario
        if fits_in_file(lesson, scenario):
            return scenario, {STEP: step.name}
    return screen.scenario, to_link(replace(screen, pinned=None))
