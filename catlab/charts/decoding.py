"""Pictures of what the decoder gives back: a row, an interpolation, and each dimension's bits."""

from collections.abc import Sequence

import numpy as np

from catlab.arrays import FloatArray
from catlab.charts import palette
from catlab.charts.figures import INK, PAPER, Figure, Trace, figure, name_axis, plain
from catlab.decoding.reconstruction import RUNNERS_UP, STEPS, Interpolation, ReconstructedCell

START, END = palette.BLUE, palette.ORANGE
LINE_HEIGHT = 27


def level_chances(cells: Sequence[ReconstructedCell]) -> Figure:
    """A bar for each column, shared out between its true value and the runners-up."""

    def bars(
        name: str, parts: list[tuple[str, float]], colour: str, ink: str, **rest: object
    ) -> Trace:
        return {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": [chance for _, chance in parts],
            "text": [f"{plain(label, 28)} · {chance:.0%}" for label, chance in parts],
            "textposition": "inside",
            "insidetextanchor": "start",
            "textangle": 0,
            "textfont": {"color": ink},
            "hoverinfo": "text",
            "marker": {"color": colour, "line": {"color": PAPER, "width": 1.5}},
            **rest,
        }

    truth = [(cell.value, float(np.nan_to_num(cell.chance))) for cell in cells]
    traces = [bars("The true value", truth, palette.BLUE, "#FFFFFF")]
    for place in range(RUNNERS_UP):
        others = [cell.others[place] if place < len(cell.others) else ("", 0.0) for cell in cells]
        traces.append(bars("Runners-up", others, palette.ORANGE, "#111111", showlegend=not place))
    return figure(
        traces,
        95 + LINE_HEIGHT * len(cells),
        barmode="stack",
        bargap=0.15,
        uniformtext={"mode": "hide", "minsize": 11},
        legend={"traceorder": "normal"},
        xaxis={"title": {"text": "The decoder's chances"}, "tickformat": ".0%", "range": [0, 1]},
        yaxis=name_axis([cell.column for cell in cells]) | {"showgrid": False},
        dragmode=False,
    )


def number_misses(cells: Sequence[ReconstructedCell]) -> Figure:
    """Each number and its reconstruction, by their place among the column's values."""
    places = 100 * np.array([cell.percentiles for cell in cells], float)
    links = {
        "x": [x for pair in places.tolist() for x in (*pair, None)],
        "y": np.repeat(np.arange(len(cells)), 3).tolist(),
        "mode": "lines",
        "line": {"color": palette.PALE, "width": 3},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    dots = [
        {
            "x": x.tolist(),
            "y": list(range(len(cells))),
            "name": name,
            "mode": "markers",
            "marker": marker,
            "text": [plain(text) for text in texts],
            "hoverinfo": "text",
        }
        for x, name, texts, marker in [
            (
                places[:, 0],
                "The true value",
                [c.value for c in cells],
                {"color": START, "size": 14},
            ),
            (
                places[:, 1],
                "Decoded",
                [c.decoded for c in cells],
                {"color": END, "size": 10, "symbol": "diamond"},
            ),
        ]
    ]
    return figure(
        [links, *dots],
        95 + LINE_HEIGHT * len(cells),
        xaxis={"title": {"text": "Percentile in the column"}, "range": [-4, 104]},
        yaxis=name_axis([cell.column for cell in cells]),
        dragmode=False,
    )


def interpolation_on_map(base: Figure, path: FloatArray, step: int) -> Figure:
    """`base`, faded, with the path over it and a mark at the present step."""

    def marks(places: FloatArray, mode: str = "markers", **style: object) -> Trace:
        x, y = places.T.tolist()
        quiet = {"showlegend": False, "hoverinfo": "skip"}
        return {"type": "scattergl", "x": x, "y": y, "mode": mode, **quiet, **style}

    edge = {"line": {"color": INK, "width": 2}}
    here = {"color": INK, "size": 15, "symbol": "diamond", "line": {"color": PAPER, "width": 2}}
    traces = [
        marks(path, "lines", name="path", line={"color": INK, "width": 2.5}),
        marks(path[[0, -1]], name="ends", marker={"color": [START, END], "size": 19} | edge),
        marks(path[[step]], name="here", marker=here),
    ]
    faded = [trace | {"opacity": 0.3} for trace in base["data"]]
    ends = [
        {"text": f"<b>{name}</b>", "x": x, "y": y, "yshift": 22, "showarrow": False}
        for name, (x, y) in zip(["From", "To"], path[[0, -1]].tolist(), strict=True)
    ]
    bare = {"annotations": ends, "showlegend": False, "margin": dict.fromkeys("lrtb", 0)}
    return {"data": faded + traces, "layout": base["layout"] | bare}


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


def bits_per_dimension(bits: FloatArray, top: float | None = None, height: int = 230) -> Figure:
    """The fullest dimension first. Figures with the same `top` can be compared."""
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
        height,
        xaxis={"title": {"text": "Latent dimensions, the fullest first"}},
        yaxis={"title": {"text": "Bits"}, "range": [0, 1.05 * max(top or bits.max(), 0.1)]},
        dragmode=False,
    )
