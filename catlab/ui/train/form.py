"""The Train page's form. A run starts from what the form holds at the moment of the click."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from catlab.embedding.inputs import model_roles
from catlab.embedding.presets import PRESETS
from catlab.embedding.settings import WEIGHT, VAESettings
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.tables.table import Table
from catlab.ui.text import literal
from catlab.ui.widgets import number_input

NUMBERS = {name: spec for name, spec in specs(VAESettings).items() if name != "preset"}
FIRST_WEIGHT = 2.0
REMEMBERED = "train.form"


def restore(workspace: Workspace) -> None:
    """After a refresh, the form is as it was when a run last started."""
    if not st.session_state.get(REMEMBERED):
        st.session_state.update(workspace.recall(REMEMBERED) | {REMEMBERED: True})


def preset_input() -> None:
    st.radio(
        "Preset",
        list(PRESETS),
        format_func=str.title,
        captions=[each.summary for each in PRESETS.values()],
        key="vae.preset",
        persist_state="session",
    )


def weight_inputs(table: Table) -> None:
    columns, key = _weighable(table)
    chosen = st.multiselect(
        "Columns to weigh",
        columns,
        key=key,
        placeholder="Every column counts alike",
        persist_state="session",
    )
    for name in chosen:
        spec = replace(WEIGHT, label=f"Weight of {literal(name)}", default=FIRST_WEIGHT, help="")
        number_input(spec, _weight_key(name))
    st.caption(
        "A column counts 1 unless you say otherwise, and 0 leaves it out. Neighbours agree more "
        "on a heavier column, and less on the others."
    )


def number_inputs(table: Table) -> None:
    automatic = VAESettings(_preset())
    with suppress(CatlabError):  # a batch size out of range is refused beside the button
        automatic = automatic.changed({"batch_size": st.session_state.get("vae.batch_size")})
    automatic = automatic.for_rows(len(table))
    for name, spec in NUMBERS.items():
        number_input(spec, f"vae.{name}", getattr(automatic, name))


def settings(table: Table) -> VAESettings:
    """What the form holds now. A value out of range is refused."""
    numbers = {name: _number(f"vae.{name}", spec.default) for name, spec in NUMBERS.items()}
    weighed = st.session_state.get(_weighable(table)[1], [])
    weights = {name: _number(_weight_key(name), FIRST_WEIGHT) for name in weighed}
    weights = {name: weight for name, weight in weights.items() if weight != 1}
    return VAESettings(_preset(), **numbers, weights=weights).for_rows(len(table))


def train(workspace: Workspace) -> None:
    """For a button's callback, which runs after the browser has sent the latest values."""
    ref = workspace.table_ref()
    workspace.train(ref, settings(workspace.table(ref)))
    state = st.session_state.to_dict()
    workspace.remember(REMEMBERED, {key: state[key] for key in state if key.startswith("vae.")})


def _number(key: str, default: Any) -> Any:
    """As `number_input` would return it: a cleared field has its last value, unless automatic."""
    value = st.session_state.get(key)
    if value is None and default is not None:
        return st.session_state.get(f"{key}.last", default)
    return value


def _preset() -> str:
    return str(st.session_state.get("vae.preset", VAESettings.preset))


def _weighable(table: Table) -> tuple[list[str], str]:
    """The model's columns, and the key of the choice among them."""
    columns = list(model_roles(table, _preset()))
    return columns, f"vae.weighed.{fingerprint(columns)[:12]}"


def _weight_key(column: str) -> str:
    return f"vae.weight.{fingerprint(column)[:12]}"
