"""Drawing figures in place. `st.plotly_chart` starts afresh at every change, and loses the zoom."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from catlab.charts.figures import PLOTLY_JS, Figure, to_json
from catlab.jobs.store import content_id
from catlab.packaged import packaged_sources

SHARED_SCRIPTS = ("charts/draw.js", "ui/plot.js")
SAVE_BUTTONS = 24  # the height that draw.js adds under a chart


def show(figure: Figure, key: str) -> None:
    """Draw a figure. One drawn earlier under the same key is changed into it."""
    height = figure["layout"]["height"] + SAVE_BUTTONS
    mount("ui/figure.js", {"figure": to_json(figure)}, key, height=height)


def mount(script: str, data: object, key: str, needs: tuple[str, ...] = (), **rest: Any) -> Any:
    """Run one of the package's scripts as a component, after the scripts and styles it `needs`."""
    names = (*SHARED_SCRIPTS, *needs, script)
    address, _ = _served_plotly()
    component = st.components.v2.component(
        Path(script).stem,
        js=f"const PLOTLY_ADDRESS = '{address}'\n{packaged_sources(names, '.js')}",
        css=packaged_sources(names, ".css") or None,
        isolate_styles=False,
    )
    return component(data=data, key=key, **rest)


@st.cache_resource(show_spinner=False)  # which also makes other threads wait for the first call
def _served_plotly() -> tuple[str, TemporaryDirectory[str]]:
    """The address of plotly.js, and the folder that is served there for as long as it is held.

    The file is compressed here, once, or Streamlit would compress its 5 MB for every visitor. Its
    name changes with its content, so a browser can keep it for good.
    """
    folder, script = TemporaryDirectory(prefix="catlab-"), PLOTLY_JS.read_bytes()
    file = Path(folder.name) / f"{content_id(script)}.gz"
    file.write_bytes(gzip.compress(script, compresslevel=6))
    return f"component/{declare_component('plotly', folder.name).name}/{file.name}", folder
