"""Widgets that several pages use.

No widget has a memory of its own. It shows a value that is kept elsewhere, as plain data, and
hands any change over to be kept there: see `bound`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import streamlit as st

from catlab.errors import CatlabError
from catlab.settings import Link, Spec
from catlab.ui.server_files import release_upload
from catlab.ui.text import deferring_errors, literal_label

STEP = "step"  # in any page's address, the step of a lesson


def bound(
    widget: Callable[..., Any],
    label: str,
    shows: Any,
    take: Callable[[Any], object],
    key: str,
    **rest: Any,
) -> None:
    """A widget that `shows` a value, and hands a change to `take`. Its label is plain text.

    If `take` refuses, the message is shown under the title, or at the place `errors_at`.
    """
    errors_at = rest.pop("errors_at", "title")

    def changed() -> None:
        with deferring_errors(errors_at):
            if widget is st.selectbox and st.session_state[key] not in (*rest["options"], None):
                raise CatlabError("That choice is no longer on the list. Choose again.")
            take(st.session_state[key])

    widget(literal_label(label), key=showing(key, shows), on_change=changed, **rest)


def showing(key: str, value: object) -> str:
    """The key of a widget that is to show `value`.

    It is set on every run: a popover builds its widgets only when it opens, and blank otherwise.
    """
    st.session_state[key] = value
    return key


def number_input(
    spec: Spec,
    shows: Any,
    take: Callable[[Any], object],
    key: str,
    **rest: Any,
) -> None:
    """A setting's input. With a default of None it may be cleared, which `take`s None.

    Any other goes back to its last value when it is cleared. The browser is not told the bounds,
    as it would show a value beyond them and yet send the last one within. Settings check them.
    """
    bound(
        st.number_input,
        spec.label,
        None if shows is None else spec.kind(shows),
        lambda typed: None if typed is None and spec.default is not None else take(typed),
        key,
        value=None,
        step=spec.kind(spec.step or 1),
        format="%g" if spec.kind is float else None,
        help=spec.help or None,
        **rest,
    )


def action(label: str, do: Callable[[], object], **rest: Any) -> None:
    """A button whose work is done before the page is drawn, so the page shows the outcome."""

    def callback() -> None:
        with deferring_errors():
            do()

    st.button(literal_label(label), on_click=callback, **rest)


def confirm(label: str, question: str, do: Callable[[], object], key: str, **rest: Any) -> None:
    """Ask before doing what cannot be undone.

    `key` names the thing at stake, so that a second click cannot land on the next one.
    """
    with st.popover(label, key=f"ask.{key}", **{"type": "tertiary", **rest}):
        st.markdown(question)
        action("Yes, go ahead", do, key=f"yes.{key}", type="primary")


def folded(label: str, key: str, draw: Callable[[], object]) -> None:
    """An expander whose content is worked out only while it is open."""
    expander = st.expander(label, key=key, on_change="rerun")
    if expander.open:
        with expander:
            draw()


def file_input(label: str, key: str, take: Callable[[str, bytes], object], **rest: Any) -> None:
    """An uploader that hands each file over once and then empties, so the server holds no copy."""
    turn = st.session_state.get(f"{key}.turn", 0)

    def callback() -> None:
        if file := st.session_state[f"{key}.{turn}"]:
            st.session_state[f"{key}.turn"] = turn + 1
            release_upload(file.file_id)
            with deferring_errors(), st.spinner("Reading the file…"):
                take(file.name, file.getvalue())

    st.file_uploader(label, key=f"{key}.{turn}", on_change=callback, **rest)


def figure_table(rows: list[dict[str, str]]) -> None:
    """A small table of catlab's own words and figures. Its cells are read as Markdown."""
    st.table(pd.DataFrame(rows, dtype=object), border="horizontal", hide_index=True)


def take_link(keys: Iterable[str]) -> Link:
    """These parameters, taken out of the address. Any others stay in it.

    So a link acts once, on arrival, and a refresh does not undo what the visitor has changed since.
    """
    return Link({key: st.query_params.pop(key) for key in keys if key in st.query_params})
