"""The Train page's left side: the form, its button, and saved models."""

import streamlit as st

from catlab.archive import MODEL_FILE
from catlab.embedding.architecture import Layer, layers, long_run_notice
from catlab.errors import CatlabError
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace, planned_inputs
from catlab.ui.data.table import describe
from catlab.ui.text import literal, show_error, show_warnings, showing_errors
from catlab.ui.train import form
from catlab.ui.widgets import action, file_input


def controls(workspace: Workspace, ref: TableRef) -> list[Layer]:
    """Returns the layers of the model that the form asks for, or none if it is refused."""
    table = workspace.table(ref)
    st.markdown(describe(workspace, ref))
    form.restore(workspace)
    form.preset_input()
    notices, button = st.container(), st.container()
    with st.expander("What counts as similar"):
        form.weight_inputs(table)
    with st.expander("Settings"):
        form.number_inputs(table)

    found, is_usable = [], False
    with notices:
        try:
            table.check_usable()
            is_usable = True
            settings = form.settings(table)
            inputs = planned_inputs(ref, table, settings)
            show_warnings(long_run_notice(inputs, settings, len(table)))
            found = layers(inputs, settings)
        except CatlabError as error:
            show_error(error)
    with button:
        # It stays enabled under a bad value, as the click that follows a correction sends that too.
        pressed = st.button("Train", type="primary", width="stretch", disabled=not is_usable)
        if pressed and found:
            with showing_errors():
                form.train(workspace)
                st.rerun()  # from the top, where the token goes into the address
    return found


def load_saved_model(workspace: Workspace, ref: TableRef) -> None:
    with st.expander("Use a saved model"):
        file_input(
            "Embed this table, or the next, with a .catlab file",
            "model",
            lambda name, data: workspace.apply_model(ref, data, name),
            max_upload_size=MODEL_FILE.max_bytes // 10**6,
        )
        if kept := workspace.record.uploads.get("model"):
            action(
                f"Embed this table with {literal(kept.name)}",
                lambda: workspace.apply_model(ref, workspace.file(kept), kept.name),
            )
