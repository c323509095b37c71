"""Widgets that several pages use."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from catlab.settings import Spec
from catlab.tables.export import to_bytes
from catlab.ui.text import deferring_errors

MIME = {".csv": "text/csv", ".tsv": "text/tab-separated-values"}


def number_input(spec: Spec, key: str, automatic: object = None, **rest: Any) -> Any:
    """A setting's input. If its default is None, it is blank and hints at the `automatic` value.

    Any other goes back to its last value when it is cleared. The browser is not told the bounds,
    as it would show a value beyond them and yet send the last one within. Settings check them.
    """
    state, last = st.session_state, f"{key}.last"
    if state.get(key) is None and spec.default is not None:
        state[key] = state.get(last, spec.kind(spec.default))
    state[last] = st.number_input(
        spec.label,
        value=None,
        step=spec.kind(spec.step or 1),
        format="%g" if spec.kind is float else None,
        key=key,
        help=spec.help or None,
        placeholder=None if automatic is None else f"{automatic} (automatic)",
        persist_state="session",
        **rest,
    )
    return state[last]


def showing(key: str, value: object) -> str:
    """The key of a widget that is to show `value`.

    It is set on every run: a popover builds its widgets only when it opens, and blank otherwise.
    """
    st.session_state[key] = value
    return key


def action(label: str, do: Callable[[], object], **rest: Any) -> None:
    """A button whose work is done before the page is drawn, so the page shows the outcome."""

    def callback() -> None:
        with deferring_errors():
            do()

    st.button(label, on_click=callback, **rest)


def confirm(label: str, question: str, do: Callable[[], object], key: str, **rest: Any) -> None:
    """Ask before doing what cannot be undone.

    `key` names the thing at stake, so that a second click cannot land on the next one.
    """
    with st.popover(label, key=f"ask.{key}", **{"type": "tertiary", **rest}):
        st.markdown(question)
        action("Yes, go ahead", do, key=f"yes.{key}", type="primary")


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
            _release(file)
            with deferring_errors(), st.spinner("Reading the file…"):
                take(file.name, file.getvalue())

    st.file_uploader(label, key=f"{key}.{turn}", on_change=callback, **rest)


def _release(file: UploadedFile) -> None:
    """Streamlit would keep the upload in memory for as long as the session lasts."""
    if (run := get_script_run_ctx()) and isinstance(
        run.uploaded_file_mgr, MemoryUploadedFileManager
    ):
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)


def figure_table(rows: list[dict[str, str]]) -> None:
    """A small table of catlab's own words and figures. Its cells are read as Markdown."""
    st.table(pd.DataFrame(rows, dtype=object), border="horizontal", hide_index=True)
