"""What all figures have in common.

A figure is the plain data that plotly.js draws. `plotly.graph_objects` would check every property,
which takes longer than drawing does, so the tests do that instead.
"""

import base64
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
from plotly.utils import PlotlyJSONEncoder

from catlab.theme.palette import GREY
from catlab.wording import shorten

Figure = dict[str, Any]  # "data": a list of traces, and "layout"
Trace = dict[str, Any]

PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"
# The browser puts the theme's text and background colours in place of these two.
INK, PAPER = "#000001", "#fffffe"
TYPED = ("f4", "f8", "i1", "i2", "i4", "u1", "u2", "u4")  # the arrays that JavaScript has


def plain(text: object, at_most: int = 60) -> str:
    """A user's text for Plotly, which would otherwise read tags and %{…} in it."""
    escaped = html.escape(shorten(str(text), at_most), quote=False)
    return escaped.replace("%{", "&#37;{").replace("$", "&#36;")


def figure(traces: Sequence[Trace], height: int, **layout: Any) -> Figure:
    """Zoom and hidden traces last through redraws, for as long as `uirevision` stays the same.

    `meta` may hold a "title", which heads and names the saved picture, and a "file" name for it.
    """
    return {"data": list(traces), "layout": {"height": height, "uirevision": True} | layout}


def name_axis(names: Sequence[str], at_most: int = 30) -> dict[str, Any]:
    """Names on the ticks 0, 1, … downward, where Plotly cannot take them for numbers or dates."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name, at_most) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "ticklabelstandoff": 4,
    }


def guide(label: str, x: float | None = None, y: float | None = None) -> dict[str, Any]:
    """A dashed line across the whole chart, at `x` or at `y`: one of the layout's `shapes`."""
    upright = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    level = {"y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"}
    text = {"text": label, "textangle": 0, "textposition": "end", "font": {"color": GREY}}
    anchor = {"xanchor": "right", "yanchor": "top" if y is None else "bottom"}
    line = {"type": "line", "line": {"color": GREY, "width": 1.5, "dash": "dash"}}
    return line | {"label": text | anchor} | (upright if y is None else level)


def to_json(value: Any) -> str:
    """NaN becomes null, and numeric arrays travel as bytes."""
    return json.dumps(_packed(value), cls=PlotlyJSONEncoder, separators=(",", ":"))


def _packed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _packed(each) for key, each in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [_packed(each) for each in value]
    if isinstance(value, np.ndarray) and value.size and value.dtype.str[1:] in TYPED:
        data = base64.b64encode(value.tobytes()).decode()
        return {"dtype": value.dtype.str[1:], "bdata": data, "shape": str(list(value.shape))[1:-1]}
    return value
