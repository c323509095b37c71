"""Widgets that several pages use."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from catlab.settings import Spec
from catlab.tables.export import to_bytes
from catlab.ui.text import deferring_errors

MIME = {".csv": "text/csv", ".tsv": "text/tab-separated-values"}


def number_input(spec: Spec, key: str, automatic: object = None, **rest: Any) -> Any:
    """A setting's input. If its default is None, it is blank and hints at the `automatic` value."""
    st.session_state.setdefault(key, None if spec.default is None else spec.kind(spec.default))
    return st.number_input(
        spec.label,
        spec.kind(spec.low),
        spec.kind(spec.high),
        value=None if spec.default is None else "min",
        step=spec.kind(spec.step or 1),
        format="%g" if spec.kind is float else None,
        key=key,
        help=spec.help or None,
        placeholder=f"{automatic} (automatic)",
        persist_state="session",
        **rest,
    )


def action(label: str, do: Callable[[], object], **rest: Any) -> None:
    """A button whose work is done before the page is drawn, so the page shows the outcome."""

    def callback() -> None:
        with deferring_errors():
            do()

    st.button(label, on_click=callback, **rest)


def download(label: str, make: Callable[[], bytes], file_name: str, **rest: Any) -> None:
    """The file is built on the click, and the page is left as it is."""
    mime = MIME.get(file_name[file_name.rindex(".") :], "application/octet-stream")
    st.download_button(
        label, make, file_name, mime, on_click="ignore", icon=":material/download:", **rest
    )


def download_table(
    label: str,
    make: Callable[[], pd.DataFrame],
    file_name: str,
    metadata: Mapping[str, Any] | None = None,
    **rest: Any,
) -> None:
    suffix = file_name[file_name.rindex(".") :]
    download(label, lambda: to_bytes(make(), suffix, metadata), file_name, **rest)


def file_input(label: str, key: str, take: Callable[[str, bytes], object], **rest: Any) -> None:
    """An uploader that hands each file over once and then empties, so the server holds no copy."""
    turn = st.session_state.get(f"{key}.turn", 0)

    def callback() -> None:
        if file := st.session_state[f"{key}.{turn}"]:
            st.session_state[f"{key}.turn"] = turn + 1
            with deferring_errors(), st.spinner("Reading the file…"):
                take(file.name, file.getvalue())

    st.file_uploader(label, key=f"{key}.{turn}", on_change=callback, **rest)


def figure_table(rows: list[dict[str, str]]) -> None:
    """A small table of catlab's own words and figures. Its cells are read as Markdown."""
    st.table(pd.DataFrame(rows, dtype=object), border="horizontal", hide_index=True)


def ink() -> str:
    """A colour that stands out on the visitor's background."""
    return "#FFFFFF" if st.context.theme.type == "dark" else "#111111"
