"""The Train page's settings."""

from typing import Any

import streamlit as st

from catlab.cache import bounded_cache
from catlab.embedding.architecture import long_run_notice
from catlab.embedding.inputs import Inputs, fit_inputs
from catlab.embedding.saving import MAX_BYTES
from catlab.embedding.settings import VAESettings
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.tables.table import Table
from catlab.ui.data.table import describe
from catlab.ui.text import show_error, show_warnings, showing_errors
from catlab.ui.widgets import file_input, number_input

PRESETS = {
    "standard": "Quick, and keeps more of each row.",
    "classic": "The textbook recipe, to compare with.",
}


def controls(workspace: Workspace, ref: TableRef) -> VAESettings:
    table = workspace.table(ref)
    st.markdown(describe(workspace, ref))
    preset = st.radio(
        "Preset",
        list(PRESETS),
        format_func=str.title,
        captions=list(PRESETS.values()),
        key="preset",
        persist_state="session",
    )
    start = st.container()
    batch_size: Any = st.session_state.get("vae.batch_size")
    automatic = VAESettings(preset, batch_size=batch_size).for_rows(len(table))
    with st.expander("Settings"):
        chosen = {
            name: number_input(spec, f"vae.{name}", getattr(automatic, name))
            for name, spec in specs(VAESettings).items()
            if name != "preset"
        }
    settings = VAESettings(preset, **chosen).for_rows(len(table))

    with start:
        inputs = model_inputs(workspace, ref, settings)
        if isinstance(inputs, CatlabError):
            show_error(inputs)
        else:
            show_warnings(long_run_notice(inputs, settings, len(table)))
        refused = isinstance(inputs, CatlabError)
        if st.button("Train", type="primary", width="stretch", disabled=refused):
            with showing_errors():
                workspace.train(ref, settings)
                st.rerun()  # from the top, where the token goes into the address
    return settings


def load_saved_model(workspace: Workspace, ref: TableRef) -> None:
    with st.expander("Use a saved model"):
        file_input(
            "Embed this table with a .catlab file",
            "model",
            lambda name, data: workspace.apply_model(ref, data),
            max_upload_size=MAX_BYTES // 10**6,
        )


def model_inputs(
    workspace: Workspace, ref: TableRef, settings: VAESettings
) -> Inputs | CatlabError:
    key = fingerprint(ref.id, ref.roles, settings.preset)
    return _cached_inputs(key, workspace.table(ref), settings.preset)


@bounded_cache(64, key=lambda key, table, preset: key)
def _cached_inputs(key: str, table: Table, preset: str) -> Inputs | CatlabError:
    try:
        table.check_usable()
        return fit_inputs(table, preset)
    except CatlabError as error:
        return CatlabError(str(error))  # without the traceback, which would keep the table alive
