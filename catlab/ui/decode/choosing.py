"""What the parts share: choosing a run that has a decoder, and choosing a row of it."""

import secrets
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.decoding.decoder import NO_DECODER
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.maps.lookup import row_names
from catlab.maps.search import row_meant
from catlab.runs.decoding import Decoding
from catlab.runs.run import Run
from catlab.settings import Spec
from catlab.ui.form import Form
from catlab.ui.links import take_link
from catlab.ui.runs import choose_run, let_go_of_run
from catlab.ui.text import literal, show_deferred, show_warnings, showing_errors
from catlab.ui.widgets import action, bound

TABS = {"interpolation": "Interpolation", "samples": "Samples", "kl": "The KL weight"}


class Tab(NamedTuple):
    entry: Entry
    decoding: Decoding
    form: Form  # what the visitor has chosen for this run
    controls: DeltaGenerator
    picture: DeltaGenerator


def open_tab(workspace: Workspace) -> Tab:
    """Without a run that has a decoder, the page offers to train one and ends here."""
    left, picture = st.columns([1, 3.4], gap="large")
    controls = left.container(key="controls")
    entry, run = choose_run(workspace, controls, picture, "Decoding needs a model")
    if not run.model().has_decoder:

        def train_again() -> None:
            workspace.train(run.table_ref(entry), run.settings)
            let_go_of_run()

        with picture:
            st.info(NO_DECODER)
            action("Train again", train_again, type="primary")
        st.stop()
    with picture, st.container():
        _follow_link(Form(workspace, f"decode.{run.job}"), run)
    return Tab(
        entry, Decoding(run, run.job), Form(workspace, f"decode.{run.job}"), controls, picture
    )


def follow_tab_link(workspace: Workspace) -> None:
    link = take_link(["tab"])
    if tab := link.value("tab", Spec("tab", str, None, choices=tuple(TABS))):
        Form(workspace, "decode").set({"tab": TABS[tab]})
    with st.container():
        show_warnings(link.notices)


def _follow_link(form: Form, run: Run) -> None:
    """As in /decode?from=3&to=Norway&along=25&colour=continent."""
    link = take_link(["from", "to", "along", "colour"])
    if (share := link.value("along", Spec("along", int, None, low=0, high=100))) is not None:
        form.set({"share": share})
    if colour := link.value("colour", Spec("colour", str, choices=tuple(run.table().columns))):
        form.set({"colour": colour})
    for key in ("from", "to"):
        if query := link.parameters.get(key, "").strip():
            with showing_errors():
                form.set({key.title(): row_meant(run.table(), query)})
    show_warnings(link.notices)


def pick_colour(form: Form, run: Run, **rest: Any) -> str:
    columns = list(run.table().columns)
    return form.select("colour", "Colour by", columns, default=run.usual_colour, **rest)


def pick_row(form: Form, run: Run, label: str, default: int = 0) -> int:
    """A search box and a die."""
    key, rows = f"decode.{label}.{run.job}", len(run.table())

    def find(query: str) -> None:
        if query := query.strip():
            form.set({label: row_meant(run.table(), query)})

    row = int(form.saved.get(label, default))
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            bound(
                st.text_input, label, "", find, key, errors_at=key, placeholder="Number or search"
            )
            action(
                "Any",
                lambda: form.set({label: secrets.randbelow(rows)}),
                key=f"{key}.any",
                icon=":material/casino:",
                help="A random row",
            )
        st.markdown(f"**{literal(row_names(run.table(), np.array([row]))[0])}**")
        show_deferred(key)
    return row
