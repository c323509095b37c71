"""Widgets whose values are kept in the visitor's record, so that they survive a refresh."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from catlab.jobs.workspace import Workspace
from catlab.settings import Spec
from catlab.ui.text import deferring_errors
from catlab.ui.widgets import showing

T = TypeVar("T")
FEW = 3


class Form:
    """The record is the only state. A choice no longer on offer gives way to its default."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self._name = workspace, name
        self.saved = workspace.recall(name)

    def set(self, choices: dict[str, Any]) -> None:
        self._workspace.remember(self._name, self._workspace.recall(self._name) | choices)

    def select(self, name: str, label: str, options: Sequence[T], **rest: Any) -> T:
        """The first option is the default, unless a `default` is given."""
        default = rest.pop("default", options[0])
        value = self.saved.get(name, default)
        value = value if value in options else default
        st.selectbox(label, options, **self._bound(name, value), **rest)
        return value

    def several(
        self, name: str, label: str, options: Sequence[str], default: Sequence[str], **rest: Any
    ) -> tuple[str, ...]:
        value = [each for each in self.saved.get(name, default) if each in options]
        is_short = len(value) <= FEW  # a longer list scrolls, so that the button stays in view
        label += "" if is_short else f" ({len(value)})"
        st.multiselect(label, options, wrap=is_short, **self._bound(name, value), **rest)
        return tuple(value)

    def switches(self, name: str, label: str, defaults: dict[str, bool], **rest: Any) -> list[str]:
        """Each is kept apart, so one that comes on offer later starts at its own default."""
        states = defaults | self.saved.get(name, {})
        value = [each for each in defaults if states[each]]

        def to_saved(chosen: list[str]) -> dict[str, bool]:
            flipped = {each: each in chosen for each in set(chosen) ^ set(value)}
            return dict(self.saved.get(name, {})) | flipped

        bound = self._bound(name, value, to_saved)
        st.pills(label, list(defaults), selection_mode="multi", wrap=True, **bound, **rest)
        return value

    def number(self, name: str, spec: Spec, **rest: Any) -> Any:
        """Cleared, it goes back to the value it had. Its bounds are for the settings to check."""
        value = spec.kind(self.saved.get(name, spec.default))
        st.number_input(
            spec.label,
            value=None,
            step=spec.kind(spec.step or 1),
            format="%g" if spec.kind is float else None,
            help=spec.help or None,
            **self._bound(name, value, lambda typed: value if typed is None else typed),
            **rest,
        )
        return value

    def text(self, name: str, label: str, default: str) -> str:
        return st.text_input(label, **self._bound(name, self.saved.get(name, default))) or ""

    def toggle(self, name: str, label: str, **rest: Any) -> bool:
        return st.toggle(label, **self._bound(name, self.saved.get(name, False)), **rest)

    def _bound(
        self, name: str, value: object, to_saved: Callable[[Any], object] = lambda shown: shown
    ) -> dict[str, Any]:
        """The arguments that make a widget show `value`, and save a change."""
        key = showing(f"{self._name}.{name}", value)

        def save() -> None:
            with deferring_errors():
                self.set({name: to_saved(st.session_state[key])})

        return {"key": key, "on_change": save}
