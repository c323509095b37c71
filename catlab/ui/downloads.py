"""Download buttons. A file is built on the click, and the page is left as it is."""

import codecs
import re
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from catlab.table.export import file_stem, to_bytes
from catlab.ui.server_files import hold_download
from catlab.workspace.record import Entry

MARKS = {".csv": codecs.BOM_UTF8}
MIME = {".csv": "text/csv", ".tsv": "text/tab-separated-values"}
# Streamlit gzips a download of most types before it sends a byte, which for a large embedding takes
# several times as long as writing it. It leaves this type alone, and no browser has a use for it.
NOT_GZIPPED = "application/grpc"


def download(
    label: str,
    make: Callable[[], bytes],
    file_name: str,
    as_it_is: bool = False,
    mime: str | None = None,
    **rest: Any,
) -> None:
    """Unless it is to go `as_it_is`, CSV gets the mark without which Excel misreads accents."""
    suffix = PurePath(file_name).suffix
    mime = mime or MIME.get(suffix, "application/octet-stream")
    mark = b"" if as_it_is else MARKS.get(suffix, b"")

    def build() -> bytes:
        return hold_download(mark + make(), mime, file_name)

    st.download_button(
        label, build, file_name, mime, on_click="ignore", icon=":material/download:", **rest
    )


def download_table(
    label: str,
    make: Callable[[], pd.DataFrame],
    file_name: str,
    metadata: Mapping[str, Any] | None = None,
    **rest: Any,
) -> None:
    suffix = PurePath(file_name).suffix
    mark = MARKS.get(suffix, b"")  # written first, so that a large file is not copied to add it
    download(
        label, lambda: to_bytes(make(), suffix, metadata, mark), file_name, as_it_is=True, **rest
    )


def table_stem(table_name: str) -> str:
    """How a download's name starts: "Shops 2024.csv.gz" gives "Shops_2024"."""
    return file_stem(re.sub(r"(\.[A-Za-z]{2,7}){1,2}$", "", table_name))


def run_stem(entry: Entry) -> str:
    return f"{table_stem(entry.table_name)}_run_{entry.number}"
