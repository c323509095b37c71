"""The Simulate page's pictures of the simulated data, and its explanation."""

import streamlit as st

from catlab.encoders.encodings import ENCODINGS
from catlab.simulation.links import Screen
from catlab.simulation.scenario import EXTRA_ENCODINGS, REFERENCE_ENCODINGS, Stops
from catlab.simulation.simulator import neighbouring_steps
from catlab.ui import terms
from catlab.ui.simulate.controls import component
from catlab.ui.simulate.frames import Book, frames_json
from catlab.ui.turns import end_turn
from catlab.ui.widgets import folded
from catlab.wording import count
from catlab.workspace.services import start_services

POLL_SECONDS = 1
EXPLANATION = """
Each **data set** has categories with hidden effects on a yes-or-no target. A few categories are
common and most are rare, and a yes is likelier in the rare ones. For each encoding, one model is
trained by gradient boosting, on two numeric features and the encoded category. Some of the test
rows then come from categories that training never had. An encoding **does harm** in a data set if
the model would score higher with no category. The experiment's design is Jason Karpeles's.

The AUC scores a model: 0.5 is guessing, and 1 is perfect. A category's **true rate** is its chance
of a yes, which only a simulation knows. The **error** is the root mean square of the distance from
the smoothed mean to that rate, over the test rows of seen categories. The dots are some of the
first data set's categories, sized by their rows.
"""


def pictures(visitor: str, screen: Screen, stops: Stops) -> None:
    """Send the browser every frame that is known. While a curve has gaps, keep sending more."""
    services, scenario = start_services(), screen.scenario
    simulator = services.simulator
    with st.container():
        if not simulator.peek(scenario):
            end_turn()
            with st.spinner("Fitting a model for each encoding and data set…"):
                simulator.get(scenario)
    curve = list(scenario.along("unseen_share").values()) if screen.view == "curves" else []
    had_gaps = not all(map(simulator.peek, curve))

    @st.fragment(run_every=POLL_SECONDS if had_gaps else None)
    def send() -> None:
        gaps = [point for point in curve[::2] + curve[1::2] if not simulator.peek(point)]
        if had_gaps and not gaps:
            st.rerun()  # to stop polling
        simulator.request(visitor, needed=gaps, likely=neighbouring_steps(scenario))
        component("picture", frames_json(Book.around(screen, stops), simulator))
        with st.container():
            if gaps:
                why = ", in turn with the jobs now running" if services.queue.is_busy else ""
                st.caption(f"Filling in {count(len(gaps), 'more point')}{why}…")

    send()


def explanation() -> None:
    folded("How the simulation works", "sim.how", lambda: st.markdown(how_it_works()))


def how_it_works() -> str:
    encodings = "\n".join(
        f"- **{ENCODINGS[encoding].name}.** {ENCODINGS[encoding].about}"
        for encoding in REFERENCE_ENCODINGS + EXTRA_ENCODINGS
    )
    return terms.explained(f"{EXPLANATION}\n{encodings}")
