"""The Simulate page's controls. A link sets them, and the browser keeps its address in step."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from catlab.encoders.encodings import encoding_name
from catlab.lessons.reading import topics, with_topic
from catlab.settings import specs
from catlab.simulation.cells import ATTRIBUTE_ENCODINGS
from catlab.simulation.links import SCALES, VIEWS, Screen, from_link, to_link
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    REFERENCE_ENCODINGS,
    SLIDERS,
    DataSettings,
    Scenario,
    Stops,
)
from catlab.simulation.sentences import describe
from catlab.simulation.smoothing import ErrorCurve
from catlab.ui import plot, terms
from catlab.ui.text import show_deferred, show_warnings
from catlab.ui.widgets import STEP, action, bound, number_input, take_link

SPECS = specs(Scenario)
SHOWN = "sim.shown"
NEEDS = ("ui/simulate/page.js", "ui/simulate/rows.js", "ui/simulate/page.css")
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
    table: str = ""  # the key of the one that was last chosen
    curve: ErrorCurve | None = None  # of the real column that was last drawn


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


def component(name: str, data: dict[str, Any] | bytes, **rest: Any) -> None:
    """One of the page's two parts that run in the browser: the sliders or the picture."""
    plot.mount(f"ui/simulate/{name}.js", data, f"sim.{name}", needs=NEEDS, **rest)


def follow_link() -> tuple[Screen, Stops]:
    """The address is read once, and then follows the page. A link that plays acts at any time."""
    plays = take_link([PLAY]).parameters.get(PLAY) == "1"
    if plays or _key() not in st.session_state:
        kept = to_link(shown().screen) if _key() in st.session_state else {}
        parameters, bad_topic = with_topic(kept | st.query_params.to_dict())
        screen, bad_values = from_link(parameters)
        set_screen(screen, plays, bad_topic + bad_values)
    return shown().screen, shown().stops


def menus(screen: Screen) -> None:
    menu("Data settings", partial(_data_settings, screen.scenario.data))
    menu("Encodings", partial(_encodings, screen))
    bound(
        st.segmented_control,
        "View",
        screen.view,
        partial(change, "view"),
        "sim.view",
        options=list(VIEWS),
        format_func=VIEWS.get,
        required=True,
        wrap=True,
        label_visibility="collapsed",
    )
    if STEP not in st.query_params:  # a step has chosen its own
        titles = [step.title for step in topics().values()]
        st.menu_button("Lessons", titles, key="sim.lessons", on_click=_start_topic)


def _start_topic() -> None:
    [name] = (
        name for name, step in topics().items() if step.title == st.session_state["sim.lessons"]
    )
    start = from_link(with_topic({"lesson": name})[0])[0]
    set_screen(start.changed({"pinned": shown().screen.pinned}))


def menu(label: str, draw: Callable[[], object]) -> None:
    """A popover whose content is worked out only while it is open."""
    popover = st.popover(label, key=f"sim.menu.{label}", on_change="rerun")
    if popover.open:
        with popover:
            draw()


def notices(screen: Screen) -> None:
    with st.container():  # always there, so that what is below is not mounted anew
        show_warnings(shown().notices)
        if (step := topics().get(screen.topic or "")) and STEP not in st.query_params:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(terms.explained(f"**{step.title}** · {step.summary}"), width="stretch")
                leave = partial(_show_encodings, list(REFERENCE_ENCODINGS))
                action("Close", leave, icon=":material/close:", type="tertiary")


def described_sliders(stops: Stops) -> list[dict[str, Any]]:
    """As sliders.js takes them."""
    return [
        {"name": name, "label": slider.label, "help": SPECS[name].help}
        | {"term": terms.address(SLIDER_TERMS[name])}
        | {"values": values, "texts": list(map(slider.text, values))}
        for (name, slider), values in zip(SLIDERS.items(), stops, strict=True)
    ]


def sliders(screen: Screen, stops: Stops) -> None:
    both = described_sliders(stops)
    at = [each["values"].index(getattr(screen.scenario, each["name"])) for each in both]
    data: dict[str, Any] = {"sliders": both, "at": at, "link": to_link(screen)}
    data |= {"turn": shown().turn, "plays": shown().plays, "step": st.query_params.get(STEP)}
    component("sliders", data, on_moved_change=_follow_sliders)


def pin(pinned: Scenario | None) -> None:
    def toggle() -> None:
        _follow_sliders()
        change("pinned", None if pinned else shown().screen.scenario)

    label, icon = ("Unpin", "keep_off") if pinned else ("Pin this result", "keep")
    action(label, toggle, icon=f":material/{icon}:", key="sim.pin")
    if pinned:
        st.caption(f"Pinned: {describe(pinned)}.")


def _show_encodings(encodings: list[str]) -> None:
    shown().screen, shown().notices = shown().screen.showing(encodings), ()


def _encodings(screen: Screen) -> None:
    scenario = screen.scenario
    bound(
        st.pills,
        "Encodings on show",
        list(screen.encodings[1:]),
        _show_encodings,
        "sim.encodings",
        options=(REFERENCE_ENCODINGS + EXTRA_ENCODINGS)[1:],
        selection_mode="multi",
        wrap=True,
        format_func=encoding_name,
        width=420,
    )
    bound(
        st.radio,
        "Scale of the curves",
        screen.scale,
        partial(change, "scale"),
        "sim.scale",
        options=SCALES,
        format_func=SCALES.get,
        horizontal=True,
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
