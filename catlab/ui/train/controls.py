"""The Train page's left side: the form, its button, and saved models."""

from functools import partial

import streamlit as st

from catlab.archive import MODEL_FILE
from catlab.ui.data.table import table_names
from catlab.ui.text import show_warnings, showing_errors
from catlab.ui.train import form, sweep
from catlab.ui.train.form import address
from catlab.ui.widgets import action, bound, file_input
from catlab.vae.architecture import long_run_notice
from catlab.vae.settings import VAESettings
from catlab.vae.support import NO_TENSORFLOW, has_tensorflow
from catlab.wording import count
from catlab.workspace.record import TableRef
from catlab.workspace.runs import kept_model
from catlab.workspace.workspace import Workspace, misfit, planned_inputs

BESIDE_THE_BUTTON = ("latent_size", "kl_weight")


def controls(workspace: Workspace, ref: TableRef) -> VAESettings | None:
    """Returns the settings that the form asks for, unless they are refused."""
    table, saved = workspace.table(ref), form.open_form(workspace)
    with st.container(gap="xsmall"):
        _table_input(workspace, len(table))
        st.page_link("pages/data.py", label=":small[Review its columns]", icon=":material/table:")
        preset = form.preset_input(saved, ref)
        numbers = form.number_inputs(saved, BESIDE_THE_BUTTON, table, preset)
    button, notices, what_if = st.container(), st.container(), st.container(gap="xsmall")
    with (more := st.expander("Settings")):
        others = [name for name in form.NUMBERS if name not in numbers]
        numbers |= form.number_inputs(saved, others, table, preset)
    with st.expander("What counts as similar"):
        weights = form.weight_inputs(saved, table, preset)

    settings, is_usable = None, False
    with notices, showing_errors():
        table.check_usable()
        is_usable = has_tensorflow()
        given = VAESettings(preset, **numbers, weights=weights)
        asked = given.for_table(len(table), table.roles)
        slow = long_run_notice(planned_inputs(ref, table, asked), asked, len(table))
        show_warnings(slow if is_usable else [NO_TENSORFLOW])
        settings = asked
        more.caption("A link that trains with these settings:")
        more.code(address(ref, given), language=None, wrap_lines=True)
    with button:
        # It stays enabled under a bad value, as the click that follows a correction sends that too.
        pressed = st.button("Train", type="primary", width="stretch", disabled=not is_usable)
        if pressed and settings:
            with showing_errors():
                form.train(workspace, settings)
                st.rerun()  # from the top, where the browser is given the token
    with what_if:
        sweep.controls(workspace, ref, settings if is_usable else None)
    return settings


def _table_input(workspace: Workspace, rows: int) -> None:
    names, switch = table_names(workspace, "main"), partial(workspace.switch_table, "main")
    options = {"options": list(names), "format_func": names.get}
    label = f"Table ({count(rows, 'row')})"
    bound(st.selectbox, label, workspace.table_key(), switch, "train.table", **options)


def load_saved_model(workspace: Workspace, ref: TableRef) -> None:
    with st.expander("Use a saved model"):
        file_input(
            "Embed this table, or the next, with a .catlab file",
            "model",
            workspace.upload_model,
            max_upload_size=MODEL_FILE.max_bytes // 10**6,
        )
        kept = workspace.record.uploads.get("model")
        if kept and not misfit(kept_model(workspace.store, kept.id), workspace.table(ref)):
            action(
                f"Embed this table with {kept.name}",
                lambda: workspace.apply_model(ref, workspace.file(kept), kept.name),
            )
