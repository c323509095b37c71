"""The map: the density of all rows, under a sample of coloured points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.charts import palette
from catlab.charts.figures import plain
from catlab.charts.options import Options
from catlab.maps.colouring import MISSING, OTHER, Groups, Scale
from catlab.tables.table import Table

MAX_POINTS = 10_000
DENSITY_BINS = 120
FORMING_POINTS = 2_500


@dataclass(frozen=True, eq=False)
class Mark:
    """Places to ring on top of the map."""

    name: str
    places: FloatArray
    symbol: str
    size: int
    rows: IntArray | None = None


def drawn_rows(rows: int, colours: Groups | Scale, picked: bool) -> IntArray:
    """A seeded sample. Levels that were picked out get points of their own, however rare."""
    sample = sample_rows(rows, MAX_POINTS)
    if not picked or not isinstance(colours, Groups):
        return sample
    members = [np.flatnonzero(colours.codes == code) for code in range(len(colours.labels))]
    extra = [each[sample_rows(len(each), MAX_POINTS // 20)] for each in members]
    return np.unique(np.concatenate([sample, *extra]))


def latent_map(
    places: FloatArray,
    axes: Sequence[str],
    colours: Groups | Scale,
    rows: IntArray,
    hover: np.ndarray,
    ink: str,
    marks: Sequence[Mark] = (),
    outline: FloatArray | None = None,
    height: int = 470,
) -> go.Figure:
    """Each point carries its table row as `customdata`. `ink` contrasts with the background."""
    flat = places.shape[1] == 2
    size = (9 if len(rows) < 300 else 6 if len(rows) < 3_000 else 4.5) * (1 if flat else 0.6)
    traces = [_density(places)] if flat and len(rows) < len(places) else []
    for name, members, marker in _layers(colours, rows):
        traces.append(
            _scatter(
                places[rows[members]],
                name=name,
                showlegend=bool(name),
                marker={"size": size, "opacity": 0.8, **marker},
                customdata=rows[members].tolist(),
                text=hover[members],
                hoverinfo="text",
            )
        )
    for mark in marks:
        marker = {"symbol": mark.symbol, "size": mark.size * (1 if flat else 0.5), "color": ink}
        marker["line"] = {"width": 2, "color": ink}
        rows_of = None if mark.rows is None else mark.rows.tolist()
        traces.append(
            _scatter(
                mark.places, name=mark.name, marker=marker, customdata=rows_of, hoverinfo="skip"
            )
        )

    axis = [
        {"title": title, "showticklabels": False, "showgrid": not flat, "zeroline": False}
        for title in axes
    ]
    layout: dict[str, Any] = dict(zip(("xaxis", "yaxis", "zaxis"), axis, strict=False))
    layout = layout if flat else {"scene": layout}
    legend = {"orientation": "h", "yref": "container", "y": 0, "itemsizing": "constant"}
    layout |= {"height": height, "margin": {"l": 0, "r": 8, "t": 8, "b": 0}, "font": {"size": 13}}
    chart = go.Figure(traces, layout | {"legend": legend, "showlegend": True})
    if outline is not None and flat:
        path = "M" + "L".join(f"{x},{y}" for x, y in outline) + "Z"
        chart.add_shape(type="path", path=path, line={"color": ink, "width": 1.5, "dash": "dot"})
    return chart


def hover_texts(table: Table, rows: IntArray, columns: Sequence[str]) -> np.ndarray:
    """The id and some columns of each row."""
    texts = np.array([plain(each) for each in table.ids.iloc[rows].fillna("no id")], dtype=object)
    if not table.named("id"):
        texts = "row " + texts
    for name in dict.fromkeys(columns):
        codes, order = np.unique(table[name].cells.codes[rows], return_inverse=True)
        values = (
            table[name].texts.take(codes[codes >= 0]).insert(0, "missing")[int(codes[0] >= 0) :]
        )
        texts += np.array([f"<br>{plain(name)}: {plain(each)}" for each in values], dtype=object)[
            order
        ]
    return texts


def forming_map(layout: FloatArray, rows: IntArray, colours: Groups | Scale) -> Options:
    """t-SNE's sample as it moves, scaled to fill the frame."""
    shown = sample_rows(len(rows), FORMING_POINTS)
    points = layout[shown] - layout.mean(axis=0)
    points = np.round(points.astype(float) / max(np.abs(points).max(), 1e-12), 3)
    series = [
        {
            "type": "scatter",
            "data": points[members].tolist(),
            "symbolSize": 5,
            "color": marker["color"] if name else palette.BLUE,
            "silent": True,
        }
        for name, members, marker in _layers(colours, rows[shown])
    ]
    axis = {"show": False, "min": -1.05, "max": 1.05}
    grid = {"left": 0, "right": 0, "top": 0, "bottom": 0}
    return {"xAxis": axis, "yAxis": axis, "grid": grid, "series": series, "animation": False}


def _layers(colours: Groups | Scale, rows: IntArray) -> Iterator[tuple[str, np.ndarray, Options]]:
    """Each trace's name, which of `rows` it holds, and its marker; the greys come first."""
    layers: list[tuple[str, np.ndarray, Options]]
    if isinstance(colours, Scale):
        missing = np.isnan(colours.ranks[rows])
        bar = {"tickvals": list(colours.ticks), "ticktext": list(colours.ticks.values())}
        scale = {
            "colorscale": palette.SCALE,
            "cmin": 0,
            "cmax": 1,
            "colorbar": bar | {"thickness": 12, "len": 0.85, "y": 0.45},
        }
        layers = [
            ("missing", missing, {"color": palette.GREY, "symbol": "x"}),
            ("", ~missing, {"color": colours.ranks[rows][~missing].astype(np.float32), **scale}),
        ]
    else:
        codes = colours.codes[rows]
        layers = [
            ("other", codes == OTHER, {"color": palette.PALE, "opacity": 0.4}),
            ("missing", codes == MISSING, {"color": palette.GREY, "symbol": "x"}),
            *(
                (plain(label, 40), codes == code, {"color": palette.GROUPS[code]})
                for code, label in enumerate(colours.labels)
            ),
        ]
    return (layer for layer in layers if layer[1].any())


def _scatter(places: FloatArray, **style: Any) -> go.Scattergl | go.Scatter3d:
    kind = go.Scattergl if places.shape[1] == 2 else go.Scatter3d
    return kind(
        mode="markers", **dict(zip("xyz", places.T.astype(np.float32), strict=False)), **style
    )


def _density(places: FloatArray) -> go.Heatmap:
    counts, x_edges, y_edges = np.histogram2d(places[:, 0], places[:, 1], bins=DENSITY_BINS)
    shade = np.log1p(counts.T)
    return go.Heatmap(
        z=(255 * shade / shade.max()).astype(np.uint8),
        x=x_edges,
        y=y_edges,
        colorscale=["rgba(134,140,150,0)", "rgba(134,140,150,0.55)"],
        zsmooth="best",
        showscale=False,
        hoverinfo="skip",
    )
