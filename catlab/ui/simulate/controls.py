"""The Simulate page's controls. A link sets them, and the browser keeps its address in step."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from catlab.encoders.encodings import encoding_name
from catlab.settings import public_specs, specs
from catlab.simulation.cells import ATTRIBUTE_ENCODINGS
from catlab.simulation.links import TOPICS, Screen, from_link, to_link
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario, Stops
from catlab.simulation.sentences import describe
from catlab.ui import terms
from catlab.ui.simulate.components import component
from catlab.ui.text import show_deferred, show_warnings
from catlab.ui.widgets import STEP, action, bound, folded, number_input, take_link

SPECS = specs(Scenario)
SHOWN = "sim.shown"
PLAY = "play"  # in a link: the unseen share runs up from 0 by itself
SLIDER_TERMS = {"unseen_share": "unseen category", "smoothing": "smoothing M"}


@dataclass
class Shown:
    """What this tab's page stands at. It lasts while the visitor is on other pages."""

    screen: Screen
    stops: Stops
    turn: str  # changes when the server sets the sliders, which are otherwise the browser's
    plays: bool = False
    notices: Sequence[str] = ()  # about the link. They stay until the visitor changes something.


def shown() -> Shown:
    found: Shown = st.session_state[_key()]
    return found


def has_screen() -> bool:
    """Whether the page has been opened before, or the address says where its sliders stand."""
    return _key() in st.session_state or all(name in st.query_params for name in SLIDERS)


def forget_screen() -> None:
    st.session_state.pop(_key(), None)


def _key() -> str:
    """Each step of a lesson has a screen of its own, which leaves the visitor's as it was."""
    return f"{SHOWN}.{st.query_params[STEP]}" if STEP in st.query_params else SHOWN


def set_screen(screen: Screen, plays: bool = False, notices: Sequence[str] = ()) -> None:
    turn = secrets.token_hex(4)
    st.session_state[_key()] = Shown(screen, screen.scenario.stops, turn, plays, notices)


def change(part: str, value: object) -> None:
    shown().screen, shown().notices = shown().screen.changed({part: value}), ()


def controls() -> tuple[Screen, Stops]:
    _follow_link()
    screen = shown().screen
    _sliders(screen, shown().stops)
    with st.container():
        show_warnings(shown().notices)
    with st.container(key="sim-more"):
        with st.container():
            _pin(screen.pinned)
        if STEP not in st.query_params:  # a step has chosen its own
            _topics(screen.topic)
        with st.expander("More encodings"):
            _more_encodings(screen.scenario)
        folded("Data settings", "sim.data", partial(_data_settings, screen.scenario.data))
    return screen, shown().stops


def _follow_link() -> None:
    """The address is read once, and then follows the page. A link that plays acts at any time."""
    plays = take_link([PLAY]).parameters.get(PLAY) == "1"
    if _key() in st.session_state and not plays:
        return
    kept = to_link(shown().screen) if _key() in st.session_state else {}
    screen, bad_values = from_link(kept | st.query_params.to_dict())
    set_screen(screen, plays, bad_values)


def described_sliders(stops: Stops) -> list[dict[str, Any]]:
    """As sliders.js takes them."""
    return [
        {"name": name, "label": slider.label, "help": SPECS[name].help}
        | {"term": terms.address(SLIDER_TERMS[name])}
        | {"values": values, "texts": list(map(slider.text, values))}
        for (name, slider), values in zip(SLIDERS.items(), stops, strict=True)
    ]


def _sliders(screen: Screen, stops: Stops) -> None:
    sliders = described_sliders(stops)
    at = [each["values"].index(getattr(screen.scenario, each["name"])) for each in sliders]
    data: dict[str, Any] = {"sliders": sliders, "at": at, "link": to_link(screen)}
    data |= {"turn": shown().turn, "plays": shown().plays, "step": st.query_params.get(STEP)}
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


def _topics(active: str | None) -> None:
    def start(name: str) -> None:
        screen = replace(Screen.of_topic(name), pinned=shown().screen.pinned)
        set_screen(screen)

    st.caption("One-click lessons")
    with st.container(horizontal=True, gap="xsmall"):
        for name, topic in TOPICS.items():
            kind: Any = "primary" if name == active else "secondary"
            st.button(topic.title, key=f"sim.start.{name}", on_click=start, args=[name], type=kind)


def _more_encodings(scenario: Scenario) -> None:
    def take(extras: list[str]) -> None:
        _change_scenario("extra_encodings", extras)
        topic = shown().screen.focus
        if topic and not set(topic.scenario.extra_encodings) <= set(extras):
            change("topic", None)  # its sentences are about an encoding that is gone

    spec = SPECS["extra_encodings"]
    bound(
        st.pills,
        spec.label,
        list(scenario.extra_encodings),
        take,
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
    if moved and _key() in st.session_state and moved["turn"] == shown().turn:
        for name, values, at in zip(SLIDERS, shown().stops, moved["at"], strict=True):
            _change_scenario(name, values[at])


def _change_scenario(name: str, value: object) -> None:
    change("scenario", shown().screen.scenario.changed({name: value}))
