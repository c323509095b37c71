"""Drawing figures in place. `st.plotly_chart` starts afresh at every change, and loses the zoom."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from catlab.charts.figures import PLOTLY_JS, Figure, to_json

SHARED_SCRIPTS = ("charts/draw.js", "ui/plot.js")
SAVE_BUTTONS = 24  # the height that draw.js adds under a chart


def show(figure: Figure, key: str) -> None:
    """Draw a figure. One drawn earlier under the same key is changed into it."""
    height = figure["layout"]["height"] + SAVE_BUTTONS
    mount("ui/figure.js", {"figure": to_json(figure)}, key, height=height)


def mount(script: str, data: object, key: str, needs: tuple[str, ...] = (), **rest: Any) -> Any:
    """Run one of the package's scripts as a component, after the scripts and styles it `needs`."""
    names = (*SHARED_SCRIPTS, *needs, script)
    component = st.components.v2.component(
        Path(script).stem,
        js=f"const PLOTLY_ADDRESS = '{_plotly_address()}'\n{_source(names, '.js')}",
        css=_source(names, ".css"),
        isolate_styles=False,
    )
    return component(data=data, key=key, **rest)


@st.cache_resource(show_spinner=False)  # which also makes other threads wait for the first call
def _plotly_address() -> str:
    """Have Streamlit serve the folder of plotly.js, so that browsers can cache its 5 MB."""
    library = declare_component("plotly", Path(str(PLOTLY_JS)).parent)
    return f"component/{library.name}/{PLOTLY_JS.name}"


@cache
def _source(names: tuple[str, ...], suffix: str) -> str | None:
    texts = [(files("catlab") / name).read_text("utf-8") for name in names if name.endswith(suffix)]
    return "\n".join(texts) or None
