"""What a map gains when it is the latent plane: a scale, the prior, ellipses and paint."""

from typing import Any

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.maps.colours import row_colours
from catlab.table.columns.colours import Colours
from catlab.theme import palette
from catlab.theme.figures import INK, Figure
from catlab.vae.decoding.latent_use import Posteriors
from catlab.vae.vectors import axis_names

AXIS_ROOM = 46  # pixels, for the ticks and the title
AT_THE_FOOT = {"yref": "container", "y": 0, "yanchor": "bottom"}
PLANE_SCRIPTS = ("maps/decoder.js", "maps/plane.js")


def on_plane(base: Figure, paint: dict[str, Any] | None = None) -> Figure:
    """A map of the rows' μ, with axes, and the prior's circles at one and two standard deviations.

    `plane.js` paints the background as `paint` says.
    """
    layout = base["layout"]
    axis = {"visible": True, "showgrid": False, "showline": True, "ticks": "outside", "ticklen": 3}
    axis |= {"mirror": True, "constrain": "domain", "showticklabels": True}
    across, up = (axis | {"title": {"text": name, "standoff": 7}} for name in axis_names(2))
    dashed = {"line": {"color": INK, "width": 1.2, "dash": "dash"}, "opacity": 0.55}
    prior = [_ellipse(np.zeros(2), np.full(2, radius), "prior", **dashed) for radius in (1, 2)]
    changes = {
        "xaxis": layout["xaxis"] | across | {"side": "bottom"},
        "yaxis": layout["yaxis"] | up | {"scaleanchor": "x"},
        "shapes": [*prior, *layout["shapes"]],
        "legend": layout["legend"] | AT_THE_FOOT,
        "margin": {"l": AXIS_ROOM, "r": 1, "t": 1, "b": AXIS_ROOM},  # Plotly adds the legend's
    }
    traces = [_with_bar_at_the_foot(trace) for trace in base["data"]]
    return base | {"data": traces, "layout": layout | changes, "paint": paint}


def paint(column: str, examples: IntArray, colours: Colours) -> dict[str, Any]:
    """Each cell that a column can be decoded to takes the colour of a row that has that cell.

    `examples` gives such a row for each cell, or -1, which leaves the place unpainted.
    """
    found = zip(row_colours(colours, examples), examples >= 0, strict=True)
    return {"column": column, "colours": [colour if is_met else None for colour, is_met in found]}


def with_posterior(base: Figure, mu: FloatArray, sigma: FloatArray) -> Figure:
    """One row's ellipses, at one and two σ. The pointer's readout rests at its μ."""
    inner = {"line": {"color": INK, "width": 2}}
    outer = {"line": {"color": INK, "width": 1, "dash": "dot"}}
    shapes = [_ellipse(mu, sigma, "σ", **inner), _ellipse(mu, 2 * sigma, "2σ", **outer)]
    # The row's name and its usual mark would hide a small ellipse.
    above, small = (
        {"y": float(mu[1] + 2 * sigma[1]), "yshift": 13},
        {"size": 7, "line": {"width": 0}},
    )
    names = [
        each | above
        if "yshift" in each and np.allclose([each["x"], each["y"]], mu, atol=1e-4)
        else each
        for each in base["layout"]["annotations"]
    ]
    layout = base["layout"] | {"shapes": [*base["layout"]["shapes"], *shapes], "annotations": names}
    traces = [
        trace | {"marker": trace["marker"] | small} if trace.get("uid") == "chosen" else trace
        for trace in base["data"]
    ]
    return base | {"data": traces, "layout": layout, "rest": mu.tolist()}


def with_ellipses(base: Figure, posteriors: Posteriors) -> Figure:
    """Many rows' ellipses at 2σ, shaded as one area. The points shrink, to let the gaps show."""
    angles = np.append(np.linspace(0, 2 * np.pi, 33), np.nan)  # NaN breaks the line
    circle = np.array([np.cos(angles), np.sin(angles)])
    outlines = posteriors.mu[:, :, None] + 2 * posteriors.sigma[:, :, None] * circle
    x, y = (outlines[:, axis].ravel().astype(np.float32) for axis in (0, 1))
    style = {"mode": "lines", "line": {"color": INK, "width": 0.5}, "opacity": 0.28}
    style |= {"fill": "toself", "fillcolor": palette.GREY, "showlegend": False, "hoverinfo": "skip"}
    points = [
        trace | {"marker": trace["marker"] | {"size": 3.5}} if "marker" in trace else trace
        for trace in base["data"]
    ]
    return base | {"data": [{"type": "scatter", "x": x, "y": y, **style}, *points]}


def _ellipse(centre: FloatArray, radii: FloatArray, name: str, **style: Any) -> dict[str, Any]:
    (x0, y0), (x1, y1) = (centre - radii).tolist(), (centre + radii).tolist()
    return {"type": "circle", "name": name, "x0": x0, "x1": x1, "y0": y0, "y1": y1, **style}


def _with_bar_at_the_foot(trace: dict[str, Any]) -> dict[str, Any]:
    if "colorbar" not in (marker := trace.get("marker", {})):
        return trace
    return trace | {"marker": marker | {"colorbar": marker["colorbar"] | AT_THE_FOOT}}
