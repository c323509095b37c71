"""Widgets whose values are kept in the visitor's record, so that they survive a refresh."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from catlab.settings import Spec
from catlab.ui.text import showing_errors
from catlab.ui.widgets import bound, number_input, showing
from catlab.workspace.workspace import Workspace

T = TypeVar("T")
FEW = 3


class Form:
    """The record is the only state. A choice no longer on offer gives way to its default."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace, self._name = workspace, name
        self.saved = workspace.recall(name)

    def set(self, choices: Mapping[str, Any]) -> None:
        self.workspace.remember(self._name, choices)

    def select(
        self, name: str, label: str, options: Sequence[T], widget: Any = st.selectbox, **rest: Any
    ) -> T:
        """The first option is the default, unless a `default` is given."""
        default = rest.pop("default", options[0])
        value = self.saved.get(name, default)
        value = value if value in options else default
        self._bound(widget, name, label, value, options=options, **rest)
        return value

    def several(
        self, name: str, label: str, options: Sequence[str], default: Sequence[str], **rest: Any
    ) -> tuple[str, ...]:
        value = [each for each in self.saved.get(name, default) if each in options]
        is_short = len(value) <= FEW  # a longer list scrolls, so that the button stays in view
        label += "" if is_short else f" ({len(value)})"
        self._bound(st.multiselect, name, label, value, options=options, wrap=is_short, **rest)
        return tuple(value)

    def switches(self, name: str, label: str, defaults: dict[str, bool], **rest: Any) -> list[str]:
        """Each is kept apart, so one that comes on offer later starts at its own default."""
        states = defaults | self.saved.get(name, {})
        value = [each for each in defaults if states[each]]

        def take(chosen: list[str]) -> None:
            flipped = {each: each in chosen for each in set(chosen) ^ set(value)}
            self.set({name: self.workspace.recall(self._name).get(name, {}) | flipped})

        rest |= {"options": list(defaults), "selection_mode": "multi", "wrap": True}
        bound(st.pills, label, value, take, self._key(name), **rest)
        return value

    def number(self, name: str, spec: Spec, **rest: Any) -> Any:
        """Its bounds are for the settings to check."""
        value = self.saved.get(name)
        value = spec.default if value is None else value
        number_input(spec, value, self._setter(name), self._key(name), **rest)
        return value

    def text(self, name: str, label: str, default: str) -> str:
        value: str = self.saved.get(name, default)
        self._bound(st.text_input, name, label, value)
        return value

    def toggle(self, name: str, label: str, **rest: Any) -> bool:
        value: bool = self.saved.get(name, False)
        self._bound(st.toggle, name, label, value, **rest)
        return value

    def slider(self, name: str, label: str, default: int, **rest: Any) -> int:
        value: int = self.saved.get(name, default)
        self._bound(st.slider, name, label, value, **rest)
        return value

    def tabs(self, name: str, panels: Mapping[str, Callable[[], None]]) -> None:
        """Only the open one is worked out."""
        key, labels = self._key(name), list(panels)
        opened = self.saved[name] if self.saved.get(name) in labels else labels[0]

        def take() -> None:
            self._setter(name)(st.session_state[key])

        tabs = st.tabs(labels, key=showing(key, opened), on_change=take)
        with tabs[labels.index(opened)], showing_errors():
            panels[opened]()

    def _bound(self, widget: Any, name: str, label: str, value: object, **rest: Any) -> None:
        bound(widget, label, value, self._setter(name), self._key(name), **rest)

    def _key(self, name: str) -> str:
        return f"{self._name}.{name}"

    def _setter(self, name: str) -> Callable[[object], None]:
        return lambda value: self.set({name: value})
