"""The Simulate page's controls. A link sets them, and the browser keeps its address in step."""

import secrets
from dataclasses import replace
from typing import Any

import streamlit as st

from catlab.encoders.arms import arm_name
from catlab.errors import CatlabError
from catlab.settings import specs
from catlab.simulation.cells import ATTRIBUTE_ARMS
from catlab.simulation.lessons import LESSONS
from catlab.simulation.links import Screen, from_link, to_link
from catlab.simulation.report import describe
from catlab.simulation.scenario import SLIDERS, Scenario, Stops, WorldSettings
from catlab.ui.simulate.components import component
from catlab.ui.text import show_error, show_warnings
from catlab.ui.widgets import action, number_input

SPECS = specs(Scenario)


def controls() -> tuple[Screen, Stops]:
    """The session holds the settings, and the widgets change them."""
    state = st.session_state
    sliders, notices = st.container(), st.container()
    if "sim.view" not in state:  # the page has just been opened, so its widgets are empty
        link = st.query_params.to_dict()
        opened, bad_values = from_link(link)
        _write(opened if link else state.get("sim.shown", opened))
        with notices:
            show_warnings(bad_values)
    pin, lessons = st.container(), st.container()
    with st.expander("More encodings"):
        _more_encodings()
    with st.expander("World settings"):
        _world_settings()

    screen = _read()
    if screen.lesson and LESSONS[screen.lesson].scenario != screen.scenario:
        state["sim.lesson"] = None  # its answer was about other settings
        screen = replace(screen, lesson=None)
    state["sim.shown"] = screen
    with sliders:
        _sliders(screen, state["sim.stops"])
    with pin:
        _pin(screen.pinned)
    with lessons:
        _lessons(screen.lesson)
    return screen, state["sim.stops"]


def _sliders(screen: Screen, stops: Stops) -> None:
    sliders, at = [], []
    for (name, slider), values in zip(SLIDERS.items(), stops, strict=True):
        about = {"name": name, "label": slider.label, "help": SPECS[name].help}
        sliders.append(about | {"values": values, "texts": list(map(slider.text, values))})
        at.append(values.index(getattr(screen.scenario, name)))
    turn = st.session_state["sim.turn"]
    data = {"sliders": sliders, "at": at, "turn": turn, "link": to_link(screen)}
    component("sliders", data, on_moved_change=_follow_sliders)


def _pin(pinned: Scenario | None) -> None:
    def toggle() -> None:
        _follow_sliders()
        st.session_state["sim.pinned"] = None if pinned else _read().scenario

    label, icon = ("Unpin", "keep_off") if pinned else ("Pin this result", "keep")
    action(label, toggle, icon=f":material/{icon}:", key="sim.pin")
    if pinned:
        st.caption(f"Pinned: {describe(pinned)}.")


def _lessons(active: str | None) -> None:
    def start(name: str) -> None:
        lesson = LESSONS[name]
        _write(Screen(lesson.scenario, st.session_state["sim.pinned"], lesson.view, lesson=name))

    st.caption("One-click lessons")
    with st.container(horizontal=True, gap="xsmall"):
        for name, lesson in LESSONS.items():
            kind: Any = "primary" if name == active else "secondary"
            st.button(lesson.title, key=f"sim.start.{name}", on_click=start, args=[name], type=kind)


def _more_encodings() -> None:
    spec = SPECS["extra_arms"]
    arms = st.pills(
        spec.label,
        spec.choices,
        selection_mode="multi",
        wrap=True,
        format_func=arm_name,
        label_visibility="collapsed",
        key="sim.extra_arms",
    )
    spec = SPECS["attribute_signal"]
    st.slider(
        spec.label,
        0.0,
        1.0,
        step=spec.step,
        help=spec.help,
        disabled=set(arms).isdisjoint(ATTRIBUTE_ARMS),
        key="sim.attribute_signal",
    )


def _world_settings() -> None:
    typed = {name: number_input(spec, f"sim.{name}") for name, spec in specs(WorldSettings).items()}
    try:
        st.session_state["sim.world"] = WorldSettings(**typed)
    except CatlabError as error:
        show_error(f"{error} The page still shows the last world.")


def _follow_sliders() -> None:
    """Take the stops that the browser reports, unless the sliders have been set since."""
    state = st.session_state
    moved = (state.get("sim.sliders") or {}).get("moved")
    if moved and moved["turn"] == state["sim.turn"]:
        for name, values, at in zip(SLIDERS, state["sim.stops"], moved["at"], strict=True):
            state[f"sim.{name}"] = values[at]


def _read() -> Screen:
    def values(kind: type) -> dict[str, Any]:
        return {name: st.session_state[f"sim.{name}"] for name in specs(kind)}

    scenario = Scenario(**values(Scenario), world=st.session_state["sim.world"])
    return Screen(scenario, st.session_state["sim.pinned"], **values(Screen))


def _write(screen: Screen) -> None:
    state, scenario = st.session_state, screen.scenario
    state["sim.turn"], state["sim.stops"] = secrets.token_hex(4), scenario.stops
    state["sim.pinned"], state["sim.world"] = screen.pinned, scenario.world
    for settings in (screen, scenario, scenario.world):
        for name in specs(settings):
            value = getattr(settings, name)
            state[f"sim.{name}"] = list(value) if isinstance(value, tuple) else value
