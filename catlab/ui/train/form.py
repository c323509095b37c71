"""The Train page's form, and the link that fills it in."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.maps.sweeps import VARIATIONS
from catlab.settings import Spec, specs, to_parameters
from catlab.table.table import Table
from catlab.ui.form import Form
from catlab.ui.terms import meaning
from catlab.ui.text import defer_notice, show_warnings, showing_errors
from catlab.ui.train.player import play_from_the_start
from catlab.ui.widgets import number_input, take_link
from catlab.vae.inputs import model_roles
from catlab.vae.presets import PRESETS
from catlab.vae.settings import WEIGHT, VAESettings
from catlab.vae.support import has_tensorflow
from catlab.workspace.examples import default_preset, example_of
from catlab.workspace.links import LINK_KEYS
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.runs import choose_colour
from catlab.workspace.sweeps import show_sweep, start_sweep
from catlab.workspace.workspace import Workspace

NUMBERS = {name: spec for name, spec in specs(VAESettings).items() if name != "preset"}
FIRST_WEIGHT = 2.0
FORM = "train.form"


START = Spec("Start", int, default=0, low=0, high=1)
NOTICES = "train.link.notices"


def open_form(workspace: Workspace) -> Form:
    return Form(workspace, FORM)


def preset_input(form: Form, ref: TableRef) -> str:
    return form.select(
        _preset_name(ref),
        "Preset",
        list(PRESETS),
        default=default_preset(ref.id),
        format_func=str.title,
        help=meaning("preset")
        + "".join(f"\n- **{name.title()}:** {each.summary}" for name, each in PRESETS.items()),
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
    show_sweep(workspace, False)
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


def follow(workspace: Workspace, ref: TableRef) -> None:
    """A link describes the whole form, so that it gives every visitor the same run."""
    link = take_link(LINK_KEYS["train"])
    columns = tuple(workspace.table(ref).columns)
    colour = link.value("colour", Spec("Colour", str, choices=columns))
    values, starts = link.values(VAESettings), link.value("start", START)
    vary = link.value("vary", Spec("Vary", str, choices=tuple(VARIATIONS)))
    was_stored = workspace.is_stored
    with st.container(), showing_errors():
        show_warnings(st.session_state.pop(NOTICES, link.notices))
        if colour:
            choose_colour(workspace, ref.id, colour)
        if link.parameters.keys() - {"colour"}:
            settings = VAESettings(**{"preset": default_preset(ref.id), **values})
            fill(workspace, ref, settings)
            if vary and has_tensorflow():
                open_form(workspace).set({"vary": vary})
                start_sweep(workspace, ref, settings, vary)
            elif starts and has_tensorflow():
                start(workspace, ref, settings)
        if workspace.is_stored and not was_stored:
            st.session_state[NOTICES] = link.notices
            st.rerun()  # from the top, where a new visitor's browser is given the token


def address(ref: TableRef, settings: VAESettings) -> str:
    """A link that trains with these settings. It holds no token, so it is safe to share."""
    example = example_of(ref.id)
    parameters = {"table": example.name} if example else {}
    parameters |= to_parameters(settings, always=["preset"]) | {"start": "1"}
    return f"{st.context.url or 'train'}?{urlencode(parameters)}"
