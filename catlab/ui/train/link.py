"""The Train page's link, which fills in the form and can start the training."""

from urllib.parse import urlencode

import streamlit as st

from catlab.embedding.settings import VAESettings
from catlab.embedding.support import has_tensorflow
from catlab.jobs.examples import default_preset, example_of
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace
from catlab.links import link_keys, to_parameters
from catlab.settings import Spec
from catlab.ui.links import take_link
from catlab.ui.text import show_warnings, showing_errors
from catlab.ui.train import form

START = Spec("Start", int, default=0, low=0, high=1)
NOTICES = "train.link.notices"


def follow(workspace: Workspace, ref: TableRef) -> None:
    """A link describes the whole form, so that it gives every visitor the same run."""
    link = take_link([*link_keys(VAESettings), "colour", "start"])
    columns = tuple(workspace.table(ref).columns)
    colour = link.value("colour", Spec("Colour", str, choices=columns))
    values, starts = link.values(VAESettings), link.value("start", START)
    was_stored = workspace.is_stored
    with st.container(), showing_errors():
        show_warnings(st.session_state.pop(NOTICES, link.notices))
        if colour:
            form.open_form(workspace).set({"colour": colour})
        if link.parameters.keys() - {"colour"}:
            settings = VAESettings(**{"preset": default_preset(ref.id), **values})
            form.fill(workspace, ref, settings)
            if starts and has_tensorflow():
                form.start(workspace, ref, settings)
        if workspace.is_stored and not was_stored:
            st.session_state[NOTICES] = link.notices
            st.rerun()  # from the top, where a new visitor's browser is given the token


def address(ref: TableRef, settings: VAESettings) -> str:
    """A link that trains with these settings. It holds no token, so it is safe to share."""
    example = example_of(ref.id)
    parameters = {"table": example.name} if example else {}
    parameters |= to_parameters(settings, always=["preset"]) | {"start": "1"}
    return f"{st.context.url or 'train'}?{urlencode(parameters)}"
