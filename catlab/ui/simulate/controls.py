"""The Simulate page's controls, kept in step with its address."""

import time
from typing import Any

import streamlit as st

from catlab.encoders.arms import arm_name
from catlab.settings import specs
from catlab.simulation.lessons import LESSONS
from catlab.simulation.links import Screen, from_link, to_link
from catlab.simulation.scenario import SHARE_STEPS, SMOOTHING_STEPS, Scenario, WorldSettings
from catlab.ui.text import show_warnings
from catlab.ui.widgets import number_input

SHOWN, WRITTEN = "sim.shown", "sim.written"
LAG_SECONDS = 2
SPECS = specs(Scenario)


def controls() -> Screen:
    """The session holds the settings. The widgets change them, and the address mirrors them."""
    state = st.session_state
    link = st.query_params.to_dict()
    if SHOWN not in state or _was_navigated_to(link):
        opened, notices = from_link(link)
        _write(opened)
        show_warnings(notices)
    if (lesson := state["sim.lesson"]) and LESSONS[lesson].scenario != _read().scenario:
        state["sim.lesson"] = None  # its answer was about other settings

    _slider("unseen_share", SHARE_STEPS, "{:.0%}")
    _slider("smoothing", SMOOTHING_STEPS, "{:g}")
    st.caption("One-click lessons")
    with st.container(horizontal=True, gap="xsmall"):
        for name, each in LESSONS.items():
            kind: Any = "primary" if name == state["sim.lesson"] else "secondary"
            st.button(each.title, on_click=_start_lesson, args=(name,), type=kind)
    with st.expander("More encodings"):
        spec = SPECS["extra_arms"]
        st.pills(
            spec.label,
            spec.choices,
            selection_mode="multi",
            wrap=True,
            format_func=arm_name,
            label_visibility="collapsed",
            **_kept("extra_arms"),
        )
        spec = SPECS["attribute_signal"]
        idle = "attributes" not in state["sim.extra_arms"]
        st.slider(
            spec.label,
            0.0,
            1.0,
            step=spec.step,
            help=spec.help,
            disabled=idle,
            **_kept("attribute_signal"),
        )
    with st.expander("World settings"):
        for name, spec in specs(WorldSettings).items():
            number_input(spec, f"sim.{name}")

    screen = _read()
    state[SHOWN] = screen
    if to_link(screen) != link:
        state[WRITTEN] = time.monotonic()
        st.query_params.from_dict(to_link(screen))
    return screen


def _slider(name: str, steps: tuple[float, ...], layout: str) -> None:
    """A link may ask for a value between the steps, which then becomes a step too."""
    spec = SPECS[name]
    st.select_slider(
        spec.label,
        sorted({*steps, st.session_state[f"sim.{name}"]}),
        format_func=lambda value: layout.format(value) if value in steps else f"{value!r} (link)",
        help=spec.help,
        **_kept(name),
    )


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"sim.{name}", "persist_state": "session"}


def _was_navigated_to(link: dict[str, str]) -> bool:
    """Whether the visitor changed the address, with Back. Just after a move it merely lags."""
    shown = st.session_state[SHOWN]
    settled = time.monotonic() - st.session_state.get(WRITTEN, 0) > LAG_SECONDS
    return bool(link) and link != to_link(shown) and _read() == shown and settled


def _start_lesson(name: str) -> None:
    lesson, pinned = LESSONS[name], st.session_state["sim.pinned"]
    _write(Screen(lesson.scenario, pinned, lesson.view, lesson=name))


def _read() -> Screen:
    def values(kind: type) -> dict[str, Any]:
        return {name: st.session_state[f"sim.{name}"] for name in specs(kind)}

    scenario = Scenario(**values(Scenario), world=WorldSettings(**values(WorldSettings)))
    return Screen(scenario, st.session_state["sim.pinned"], **values(Screen))


def _write(screen: Screen) -> None:
    st.session_state["sim.pinned"] = screen.pinned
    for settings in (screen, screen.scenario, screen.scenario.world):
        for name in specs(settings):
            value = getattr(settings, name)
            st.session_state[f"sim.{name}"] = list(value) if isinstance(value, tuple) else value
