"""The Simulate page's lesson, picture, sentences and figures."""

from functools import partial

import streamlit as st

from catlab.encoders.registry import ENCODINGS
from catlab.jobs.services import start_services
from catlab.jobs.simulator import neighbouring_steps
from catlab.simulation.lessons import LESSONS
from catlab.simulation.links import VIEWS, Screen
from catlab.simulation.scenario import EXTRA_ENCODINGS, REFERENCE_ENCODINGS, Stops
from catlab.ui.simulate.components import component
from catlab.ui.simulate.controls import change
from catlab.ui.simulate.frames import CURVES, Book, frames_json
from catlab.ui.text import literal
from catlab.ui.widgets import bound
from catlab.wording import count

SCALES = {"auc": "AUC", "gain": "Gain over no category, ± 1 sd over data sets"}
POLL_SECONDS = 1
EXPLANATION = """
Each **data set** has categories with hidden effects on a yes-or-no target. A few categories are
popular and most are rare, and the rare ones are riskier. One gradient-boosted model is trained per
encoding, on two numeric features plus the encoded category. Some of the test rows then come from
categories that training never had. **AUC** is the chance that a positive row outscores a negative
one: 0.5 is guessing. The experiment's design is Jason Karpeles's.
"""


def lesson(screen: Screen) -> None:
    with st.container():  # always there, so that the picture below is not mounted anew
        if screen.lesson:
            chosen = LESSONS[screen.lesson]
            answer = chosen.answer(start_services().simulator.get)
            st.info(f"**{chosen.question}** {literal(answer)}")


def view_choice(screen: Screen) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        bound(
            st.segmented_control,
            "View",
            screen.view,
            partial(change, "view"),
            "sim.view",
            options=list(VIEWS),
            format_func=VIEWS.get,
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


def picture(visitor: str, screen: Screen, stops: Stops) -> None:
    """Send the browser every frame that is known. While a curve has gaps, keep sending more."""
    services, scenario = start_services(), screen.scenario
    simulator = services.simulator
    with st.container(), st.spinner("Fitting a model for each encoding and data set…"):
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
    with st.expander("How the simulation works"):
        encodings = "\n".join(
            f"- **{ENCODINGS[encoding].name}.** {ENCODINGS[encoding].about}"
            for encoding in REFERENCE_ENCODINGS + EXTRA_ENCODINGS
        )
        st.markdown(f"{EXPLANATION}\n{encodings}")
