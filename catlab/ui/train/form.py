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
from catlab.ui.form import Form
from catlab.ui.text import defer_notice

NUMBERS = {name: spec for name, spec in specs(VAESettings).items() if name != "preset"}
FIRST_WEIGHT = 2.0


def open_form(workspace: Workspace) -> Form:
    return Form(workspace, "train.form")


def preset_input(form: Form) -> str:
    captions = [each.summary for each in PRESETS.values()]
    return form.select(
        "vae.preset", "Preset", list(PRESETS), st.radio, format_func=str.title, captions=captions
    )


def weight_inputs(form: Form, table: Table, preset: str) -> dict[str, float]:
    columns = list(model_roles(table, preset))
    chosen = form.several(
        f"vae.weighed.{fingerprint(columns)[:12]}",
        "Columns to weigh",
        columns,
        (),
        placeholder="Every column counts alike",
    )
    weights = {}
    for name in chosen:
        spec = replace(WEIGHT, label=f"Weight of {name}", default=FIRST_WEIGHT, help="")
        weights[name] = form.number(f"vae.weight.{fingerprint(name)[:12]}", spec)
    st.caption(
        "A column counts 1 unless you say otherwise, and 0 leaves it out. Neighbours agree more "
        "on a heavier column, and less on the others."
    )
    return {name: weight for name, weight in weights.items() if weight != 1}


def number_inputs(form: Form, table: Table, preset: str) -> dict[str, Any]:
    automatic = VAESettings(preset)
    with suppress(CatlabError):  # a batch size out of range is refused beside the button
        automatic = automatic.changed({"batch_size": form.saved.get("vae.batch_size")})
    automatic = automatic.for_rows(len(table))
    return {
        name: form.number(f"vae.{name}", spec, automatic=getattr(automatic, name))
        for name, spec in NUMBERS.items()
    }


def train(workspace: Workspace, settings: VAESettings) -> None:
    earlier = workspace.entries("train")
    if (entry := workspace.train(workspace.table_ref(), settings)) in earlier:
        defer_notice(
            f"Run {entry.number} has this table and these settings, and training again would give "
            "the same result. For a different one, change the seed or another setting."
        )
