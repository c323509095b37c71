"""Pictures of what the decoder gives back: an interpolation, and samples beside real rows."""

import numpy as np

from catlab.arrays import FloatArray
from catlab.theme import palette
from catlab.theme.figures import INK, Figure, figure, name_axis, plain
from catlab.vae.decoding.realism import ColumnPair, GroupedColumn
from catlab.vae.decoding.reconstruction import STEPS, Interpolation

START, END = palette.BLUE, palette.ORANGE


def interpolation_strips(line: Interpolation, step: int) -> Figure:
    """A strip for each column that shows where it changes, and its cell at this step."""
    names, lines = list(line.rows), list(range(line.rows.shape[1]))
    strips = {
        "type": "heatmap",
        "z": line.progress.to_numpy(float).T.tolist(),
        "x": np.linspace(0, 1, STEPS + 1).tolist(),
        "text": [[plain(text) for text in line.rows[name].tolist()] for name in names],
        "hoverinfo": "text",
        "colorscale": [[0, START], [0.5, palette.PALE], [1, END]],
        "zmin": 0,
        "zmax": 1,
        "ygap": 3,
        "showscale": False,
    }
    first, now = line.rows.iloc[0].tolist(), line.rows.iloc[step].tolist()
    cells = [
        {
            "text": plain(text, 18) if text == before else f"<b>{plain(text, 18)}</b>",
            "x": 1.01,
            "y": line,
            "xref": "paper",
            "xanchor": "left",
            "showarrow": False,
        }
        for line, text, before in zip(lines, now, first, strict=True)
    ]
    here = {"x0": step / STEPS, "x1": step / STEPS, "y0": 0, "y1": 1, "yref": "paper"}
    return figure(
        [strips],
        40 + 20 * len(names),
        xaxis={"tickformat": ".0%", "showgrid": False, "dtick": 0.5},
        yaxis=name_axis(names) | {"showgrid": False},
        annotations=cells,
        shapes=[{"type": "line", "line": {"color": INK, "width": 3}} | here],
        margin={"r": 130},
        dragmode=False,
    )


def bits_per_dimension(bits: FloatArray) -> Figure:
    """The fullest dimension first."""
    order = np.argsort(-bits)
    bars = {
        "type": "bar",
        "x": list(range(1, len(bits) + 1)),
        "y": bits[order].tolist(),
        "customdata": order.tolist(),
        "marker": {"color": palette.VIOLET},
        "hovertemplate": "Dimension %{customdata}: %{y:.2f} bits<extra></extra>",
    }
    return figure(
        [bars],
        280,
        xaxis={"title": {"text": "Latent dimensions, the fullest first"}},
        yaxis={"title": {"text": "Bits"}, "range": [0, 1.05 * max(bits.max(), 0.1)]},
        dragmode=False,
    )


def distributions(column: GroupedColumn) -> Figure:
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": shares.tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{x:.1%}",
        }
        for shares, name, colour in zip(
            column.shares, ["Real", "Sampled"], [palette.BLUE, palette.ORANGE], strict=True
        )
    ]
    return figure(
        bars,
        250,
        xaxis={"tickformat": ".0%", "nticks": 4},
        yaxis=name_axis(column.labels, 20) | {"showgrid": False},
        legend={"x": 1, "xanchor": "right"},
        dragmode=False,
        meta={"title": f"{plain(column.name)}: real rows and samples"},
    )


def pair_grid(pair: ColumnPair, joint: FloatArray, colour: str, whose: str) -> Figure:
    """For each group of the pair's first column, how its rows spread over the second's."""
    spread = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-12)
    grid = {
        "type": "heatmap",
        "z": spread.tolist(),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorscale": [[0, "rgba(134,140,150,0.08)"], [1, colour]],
        "showscale": False,
        "hovertemplate": "%{z:.0%} of this line's rows<extra></extra>",
    }

    def axis(column: GroupedColumn) -> dict[str, object]:
        title = {"text": plain(column.name, 30)}
        return name_axis(column.labels, 16) | {"title": title, "showgrid": False}

    across = axis(pair.second) | {"range": [-0.5, len(pair.second.labels) - 0.5]}
    meta = {"title": f"{whose} rows: {plain(pair.first.name)} and {plain(pair.second.name)}"}
    return figure([grid], 300, xaxis=across, yaxis=axis(pair.first), dragmode=False, meta=meta)
