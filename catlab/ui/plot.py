"""Drawing figures in place. `st.plotly_chart` starts afresh at every change, and loses the zoom."""

import gzip
from pathlib import Path
from typing import Any

import streamlit as st

from catlab.theme import scripts
from catlab.theme.figures import PLOTLY_JS, Figure, to_json
from catlab.ui.server_files import serve

PLOT_SCRIPT = "ui/plot.js"
SAVE_BUTTONS = 24  # the height that draw.js adds under a chart


def show(figure: Figure, key: str) -> None:
    """Draw a figure. One drawn earlier under the same key is changed into it."""
    height = figure["layout"]["height"] + SAVE_BUTTONS
    mount("ui/figure.js", {"figure": to_json(figure)}, key, height=height)


def mount(script: str, data: object, key: str, needs: tuple[str, ...] = (), **rest: Any) -> Any:
    """Run one of the package's scripts as a component, after the scripts and styles it `needs`."""
    address = f"const PLOTLY_ADDRESS = '{_plotly_address()}'"
    js, css = scripts.component(script, (PLOT_SCRIPT, *needs), before=address)
    component = st.components.v2.component(
        Path(script).stem, js=js, css=css or None, isolate_styles=False
    )
    return component(data=data, key=key, **rest)


@st.cache_resource(show_spinner=False)  # which also makes other threads wait for the first call
def _plotly_address() -> str:
    """Where plotly.js is served, from memory.

    It is compressed here, once, or Streamlit would compress its 5 MB for every visitor. Its name
    changes with its content, so a browser can keep it for good.
    """
    script = gzip.compress(PLOTLY_JS.read_bytes(), compresslevel=6, mtime=0)
    address = serve(script, "application/gzip", "plotly")
    return f"{address.removeprefix('/')}?plotly.js"
