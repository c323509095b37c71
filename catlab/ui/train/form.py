"""The Train page's form. A run starts from what the form holds at the moment of the click."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from catlab.embedding.inputs import model_roles
from catlab.embedding.presets import PRESETS
from catlab.embedding.settings import WEIGHT, VAESettings
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs.examples import default_preset, example_of
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.tables.table import Table
from catlab.ui.form import Form
from catlab.ui.terms import meaning
from catlab.ui.text import defer_notice
from catlab.ui.train.player import play_from_the_start
from catlab.ui.widgets import number_input

NUMBERS = {name: spec for name, spec in specs(VAESettings).items() if name != "preset"}
FIRST_WEIGHT = 2.0
FORM = "train.form"


def open_form(workspace: Workspace) -> Form:
    return Form(workspace, FORM)


def preset_input(form: Form, ref: TableRef) -> str:
    preset = form.select(
        _preset_name(ref),
        "Preset",
        list(PRESETS),
        default=default_preset(ref.id),
        format_func=str.title,
        help=meaning("preset"),
    )
    st.caption(PRESETS[preset].summary)
    return preset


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


def number_inputs(form: Form, names: Iterable[str], table: Table, preset: str) -> dict[str, Any]:
    """A box that was left alone, or cleared, shows the preset's value and follows the preset."""
    automatic = VAESettings(preset)
    with suppress(CatlabError):  # a batch size out of range is refused beside the button
        automatic = automatic.changed({"batch_size": form.saved.get("vae.batch_size")})
    automatic = automatic.for_table(len(table), table.roles)

    def take(name: str, typed: float | None) -> None:
        form.set({f"vae.{name}": typed})

    numbers = {}
    for name in names:
        typed = form.saved.get(f"vae.{name}")
        shows = getattr(automatic, name) if typed is None else typed
        number_input(NUMBERS[name], shows, partial(take, name), f"{FORM}.vae.{name}")
        numbers[name] = NUMBERS[name].default if typed is None else typed
    return numbers


def fill(workspace: Workspace, ref: TableRef, settings: VAESettings) -> None:
    """Make the form show these settings, with no column weighed."""
    form = open_form(workspace)
    form.set(
        {name: [] for name in form.saved if name.startswith("vae.weighed.")}
        | {f"vae.{name}": getattr(settings, name) for name in NUMBERS}
        | {_preset_name(ref): settings.preset}
    )


def start(workspace: Workspace, ref: TableRef, settings: VAESettings) -> Entry:
    entry = workspace.train(ref, settings)
    play_from_the_start(entry)
    return entry


def train(workspace: Workspace, settings: VAESettings) -> None:
    earlier = workspace.entries("train")
    if (entry := start(workspace, workspace.table_ref(), settings)) in earlier:
        defer_notice(
            f"Run {entry.number} has this table and these settings, and training again would give "
            "the same result. For a different one, change the seed or another setting."
        )


def _preset_name(ref: TableRef) -> str:
    """Kept apart, so that an upload does not inherit the preset of a built-in table."""
    return "vae.example_preset" if example_of(ref.id) else "vae.preset"
