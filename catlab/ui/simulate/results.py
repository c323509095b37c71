"""The Simulate page's lesson, picture, sentences and figures."""

from functools import partial

import streamlit as st

from catlab.encoders.encodings import ENCODINGS
from catlab.simulation.links import VIEWS, Screen
from catlab.simulation.scenario import EXTRA_ENCODINGS, REFERENCE_ENCODINGS, Stops
from catlab.simulation.sentences import named
from catlab.simulation.simulator import neighbouring_steps
from catlab.ui import terms
from catlab.ui.simulate.components import component
from catlab.ui.simulate.controls import change
from catlab.ui.simulate.frames import CURVES, Book, frames_json
from catlab.ui.turns import end_turn
from catlab.ui.widgets import STEP, action, bound, folded
from catlab.wording import count
from catlab.workspace.services import start_services

SCALES = {"auc": "AUC", "gain": f"Gain over {named('none')}"}
POLL_SECONDS = 1
BAND = " Each band is ± one standard deviation over the data sets."
EXPLANATION = """
Each **data set** has categories with hidden effects on a yes-or-no target. A few categories are
common and most are rare, and a yes is likelier in the rare ones. For each encoding, one model is
trained by gradient boosting, on two numeric features and the encoded category. Some of the test
rows then come from categories that training never had. An encoding **does harm** in a data set if
the model would score higher with no category. The experiment's design is Jason Karpeles's.
"""


def topic(screen: Screen) -> None:
    with st.container():  # always there, so that the picture below is not mounted anew
        if screen.focus and STEP not in st.query_params:  # a step has a question of its own
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{screen.focus.question}**", width="stretch")
                leave = partial(change, "topic", None)
                action("Show all encodings", leave, icon=":material/close:", type="tertiary")


def view_choice(screen: Screen) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        bound(
            st.segmented_control,
            "View",
            screen.view,
            partial(change, "view"),
            "sim.view",
            options=list(VIEWS),
            format_func=lambda view: VIEWS[view].title,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
        if screen.view in CURVES:
            bound(
                st.radio,
                "Scale",
                screen.scale,
                partial(change, "scale"),
                "sim.scale",
                options=SCALES,
                format_func=SCALES.get,
                horizontal=True,
                label_visibility="collapsed",
            )
    st.caption(about_view(screen))


def about_view(screen: Screen) -> str:
    has_bands = screen.view in CURVES and screen.scale == "gain"
    return terms.explained(VIEWS[screen.view].about + BAND * has_bands)


def picture(visitor: str, screen: Screen, stops: Stops) -> None:
    """Send the browser every frame that is known. While a curve has gaps, keep sending more."""
    services, scenario = start_services(), screen.scenario
    simulator = services.simulator
    with st.container():
        if not simulator.peek(scenario):
            end_turn()
            with st.spinner("Fitting a model for each encoding and data set…"):
                simulator.get(scenario)
    curve = list(scenario.along(CURVES[screen.view]).values()) if screen.view in CURVES else []
    had_gaps = not all(map(simulator.peek, curve))

    @st.fragment(run_every=POLL_SECONDS if had_gaps else None)
    def send() -> None:
        gaps = [point for point in curve[::2] + curve[1::2] if not simulator.peek(point)]
        if had_gaps and not gaps:
            st.rerun()  # to stop polling
        simulator.request(visitor, needed=gaps, likely=neighbouring_steps(scenario))
        with st.container():
            if gaps:
                why = ", in turn with the jobs now running" if services.queue.is_busy else ""
                st.caption(f"Filling in {count(len(gaps), 'more point')}{why}…")
        component("picture", frames_json(Book.around(screen, stops), simulator))

    send()


def explanation() -> None:
    folded("How the simulation works", "sim.how", lambda: st.markdown(how_it_works()))


def how_it_works() -> str:
    encodings = "\n".join(
        f"- **{ENCODINGS[encoding].name}.** {ENCODINGS[encoding].about}"
        for encoding in REFERENCE_ENCODINGS + EXTRA_ENCODINGS
    )
    return terms.explained(f"{EXPLANATION}\n{encodings}")
