"""The Simulate page's controls. A link sets them, and the browser keeps its address in step."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from catlab.encoders.registry import encoding_name
from catlab.settings import public_specs, specs
from catlab.simulation.cells import ATTRIBUTE_ENCODINGS
from catlab.simulation.lessons import LESSONS
from catlab.simulation.links import Screen, from_link, to_link
from catlab.simulation.report import describe
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario, Stops
from catlab.ui.simulate.components import component
from catlab.ui.text import show_deferred, show_warnings
from catlab.ui.widgets import action, bound, number_input

SPECS = specs(Scenario)
SHOWN = "sim.shown"


@dataclass
class Shown:
    """What this tab's page stands at. It lasts while the visitor is on other pages."""

    screen: Screen
    stops: Stops
    turn: str  # changes when the server sets the sliders, which are otherwise the browser's

    @classmethod
    def at(cls, screen: Screen) -> "Shown":
        return cls(screen, screen.scenario.stops, secrets.token_hex(4))


def shown() -> Shown:
    found: Shown = st.session_state[SHOWN]
    return found


def change(part: str, value: object) -> None:
    shown().screen = shown().screen.changed({part: value})


def controls() -> tuple[Screen, Stops]:
    sliders, notices = st.container(), st.container()
    if SHOWN not in st.session_state:
        opened, bad_values = from_link(st.query_params.to_dict())
        st.session_state[SHOWN] = Shown.at(opened)
        with notices:
            show_warnings(bad_values)
    screen = shown().screen
    if screen.lesson and LESSONS[screen.lesson].scenario != screen.scenario:
        change("lesson", None)  # its answer was about other settings
        screen = shown().screen

    with sliders:
        _sliders(screen, shown().stops)
    with st.container():
        _pin(screen.pinned)
    _lessons(screen.lesson)
    with st.expander("More encodings"):
        _more_encodings(screen.scenario)
    with st.expander("Data settings"):
        _data_settings(screen.scenario.data)
    return screen, shown().stops


def _sliders(screen: Screen, stops: Stops) -> None:
    sliders, at = [], []
    for (name, slider), values in zip(SLIDERS.items(), stops, strict=True):
        about = {"name": name, "label": slider.label, "help": SPECS[name].help}
        sliders.append(about | {"values": values, "texts": list(map(slider.text, values))})
        at.append(values.index(getattr(screen.scenario, name)))
    data = {"sliders": sliders, "at": at, "turn": shown().turn, "link": to_link(screen)}
    data["fields"] = [
        {"name": name, "parameter": key, "known": getattr(screen.scenario.data, name)}
        for name, key, _ in public_specs(DataSettings)
    ]
    component("sliders", data, on_moved_change=_follow_sliders)


def _pin(pinned: Scenario | None) -> None:
    def toggle() -> None:
        _follow_sliders()
        change("pinned", None if pinned else shown().screen.scenario)

    label, icon = ("Unpin", "keep_off") if pinned else ("Pin this result", "keep")
    action(label, toggle, icon=f":material/{icon}:", key="sim.pin")
    if pinned:
        st.caption(f"Pinned: {describe(pinned)}.")


def _lessons(active: str | None) -> None:
    def start(name: str) -> None:
        lesson = LESSONS[name]
        screen = Screen(lesson.scenario, shown().screen.pinned, lesson.view, lesson=name)
        st.session_state[SHOWN] = Shown.at(screen)

    st.caption("One-click lessons")
    with st.container(horizontal=True, gap="xsmall"):
        for name, lesson in LESSONS.items():
            kind: Any = "primary" if name == active else "secondary"
            st.button(lesson.title, key=f"sim.start.{name}", on_click=start, args=[name], type=kind)


def _more_encodings(scenario: Scenario) -> None:
    spec = SPECS["extra_encodings"]
    bound(
        st.pills,
        spec.label,
        list(scenario.extra_encodings),
        partial(_change_scenario, "extra_encodings"),
        "sim.extra_encodings",
        options=spec.choices,
        selection_mode="multi",
        wrap=True,
        format_func=encoding_name,
        label_visibility="collapsed",
    )
    spec = SPECS["attribute_signal"]
    bound(
        st.slider,
        spec.label,
        scenario.attribute_signal,
        partial(_change_scenario, "attribute_signal"),
        "sim.attribute_signal",
        min_value=0.0,
        max_value=1.0,
        step=spec.step,
        help=spec.help,
        disabled=set(scenario.extra_encodings).isdisjoint(ATTRIBUTE_ENCODINGS),
    )


def _data_settings(data: DataSettings) -> None:
    def take(name: str, value: float) -> None:
        _change_scenario("data", shown().screen.scenario.data.changed({name: value}))

    show_deferred("sim")
    for name, spec in specs(DataSettings).items():
        number_input(spec, getattr(data, name), partial(take, name), f"sim.{name}", errors_at="sim")


def _follow_sliders() -> None:
    """Take the stops that the browser reports, unless the sliders have been set since."""
    moved = (st.session_state.get("sim.sliders") or {}).get("moved")
    if moved and moved["turn"] == shown().turn:
        for name, values, at in zip(SLIDERS, shown().stops, moved["at"], strict=True):
            _change_scenario(name, values[at])


def _change_scenario(name: str, value: object) -> None:
    change("scenario", shown().screen.scenario.changed({name: value}))
