"""The map: coloured points and their names, over the density of the rows that are not drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.maps.choices import key_columns
from catlab.maps.colours import group_colour, group_names, legend_entries
from catlab.maps.detail import LETTER, Label, Window, drawn_rows, group_labels, without_overlap
from catlab.maps.lookup import row_names
from catlab.table.columns.colours import Colours, Groups
from catlab.table.table import Table
from catlab.theme import palette
from catlab.theme.figures import INK, PAPER, Figure, Trace, figure, plain
from catlab.wording import shorten

LABEL_LENGTH, HOVER_LENGTH = 30, 60
FEW_ROWS = 250  # with no more in view, rows that have names show them

DENSITY_BINS = 120
SMALL_POINTS = 1_500
# Room is kept for three lines of legend, so that recolouring moves no point unless more are needed.
LEGEND_ROOM = 70
TITLE_ROOM = 60  # for the name of the first axis, under the map's tools
LEGEND = {
    "y": 0,
    "yanchor": "top",
    "font": {"size": 12},
    "itemsizing": "constant",
    "traceorder": "grouped",  # with a group each, entries take only the width that they need
    "tracegroupgap": 0,
    "maxheight": 0.6,  # of the figure's height
}

MARKS: dict[str, dict[str, Any]] = {
    "matches": {"symbol": "square-open", "size": 8, "line": {"width": 1}},
    "neighbours": {"symbol": "circle-open", "size": 13, "line": {"width": 2}},
    "chosen row": {"symbol": "diamond", "size": 14, "line": {"width": 1.5, "color": PAPER}},
    "what if": {"symbol": "cross", "size": 17, "line": {"width": 1.5, "color": PAPER}},
}


def hover_facts(
    table: Table, rows: IntArray, colours: Colours, named_by: str = ""
) -> dict[str, Any]:
    """Each row's name, what it is coloured by, and the key columns.

    `draw.js` makes the texts of these. Sent ready-made, they would be most of the figure.
    """
    lines = []
    for name in dict.fromkeys([colours.title, *key_columns(table)]):
        if name in table.columns and name != (table.title_name or table.id_name):
            lines.append(_line(name, table[name].cells.codes[rows], table[name].texts))
        elif name not in table.columns and isinstance(colours, Groups):
            lines.append(_line(name.strip(), colours.codes[rows], pd.Index(colours.labels)))
    names = [shorten(name, HOVER_LENGTH) for name in row_names(table, rows, named_by)]
    return {"rows": rows.tolist(), "names": names, "lines": lines}


def map_labels(
    places: FloatArray,
    colours: Colours,
    table: Table | None,
    rows: IntArray,
    named: Sequence[int],
    window: Window,
    pixels: tuple[int, int],
    named_by: str,
) -> list[dict[str, Any]]:
    """Annotations for the groups among `rows`, and for the `named` rows: the chosen one first."""

    def names(some: Sequence[int] | IntArray) -> list[Label]:
        if table is None:
            return []
        return list(map(Label, row_names(table, np.asarray(some, int), named_by), map(int, some)))

    labels = names(named[:1])
    has_names = table is not None and bool(named_by or table.title_name)
    if has_names and len(rows) <= FEW_ROWS:
        labels += names([*named[1:], *rows])
    if isinstance(colours, Groups):
        labels += group_labels(places, replace(colours, labels=group_names(colours)), rows, window)
    return annotations(labels, places, window, pixels)


def annotations(
    labels: Sequence[Label], places: FloatArray, window: Window, pixels: tuple[int, int]
) -> list[dict[str, Any]]:
    """Those of the labels that are in view, and cover no earlier one."""
    in_view = [
        Label(shorten(label.text, LABEL_LENGTH), label.row, label.group)
        for label in labels
        if window.holds(places[[label.row]])[0]
    ]
    return [
        _annotation(label, places, window, pixels[0])
        for label in without_overlap(in_view, places, window, pixels)
    ]


def _line(title: str, codes: IntArray, values: pd.Index) -> dict[str, Any]:
    """Each distinct value once, and each row's pick of them. A negative code is no value."""
    present, picks = np.unique(codes, return_inverse=True)
    texts: list[str | None] = [None] * int((present < 0).sum())
    texts += [shorten(text, HOVER_LENGTH) for text in values[present[present >= 0]].tolist()]
    return {"title": shorten(title, HOVER_LENGTH), "values": texts, "picks": picks.tolist()}


def _annotation(label: Label, places: FloatArray, window: Window, width: int) -> dict[str, Any]:
    """On the background's colour, to be legible in both themes, and moved in from the edges."""
    x, half = window.fractions(places[[label.row]])[0][0] * width, LETTER * len(label.text) / 2
    if label.group is None:
        style = {"text": plain(label.text), "yshift": 17, "font": {"size": 12, "color": INK}}
    else:
        style = {
            "text": f"<b>{plain(label.text)}</b>",
            "bordercolor": group_colour(label.group),
            "borderwidth": 1.5,
            "font": {"size": 12, "color": INK},
        }
    place = dict(zip("xyz", places[label.row].tolist(), strict=False))
    inward = float(np.clip(x, half, width - half) - x)
    return place | style | {"showarrow": False, "bgcolor": PAPER, "opacity": 0.88, "xshift": inward}


@dataclass(frozen=True, eq=False)
class Overlay:
    """What a visitor has done to the map."""

    window: Window | None = None  # None for the whole map
    width: int = 800  # about how many pixels there are for labels
    hidden: Sequence[int] = ()  # entries of the legend
    marked: BoolArray | None = None  # the other rows are dimmed
    outlines: Sequence[Sequence[Sequence[float]]] = ()
    row: int | None = None
    neighbours: Sequence[int] = ()
    matches: Sequence[int] = ()
    moved_to: FloatArray | None = None  # where the chosen row would be, as edited
    named_by: str = ""  # the column that names a row; blank for the most readable


def plain_map(
    places: FloatArray,
    colours: Colours,
    table: Table | None = None,
    height: int = 380,
    window: Window | None = None,
) -> Figure:
    """A map to look at. Its points have hover texts if there is a table."""
    return map_figure(places, colours, table, Overlay(window, width=3 * height // 2), height=height)


def map_figure(
    places: FloatArray,
    colours: Colours,
    table: Table | None,
    overlay: Overlay,
    axes: Sequence[str] = ("", "", ""),
    height: int = 520,
) -> Figure:
    """Each point has its row as `customdata`, and each trace in the legend its entry as `meta`.

    The layout's `meta` counts the rows in view and those of them that are drawn. Beside `data`
    and `layout` stand the facts for the `hover` texts.
    """
    flat, window = places.shape[1] == 2, overlay.window or Window.around(places)
    entries = colours.entries
    in_view = window.holds(places) & ~np.isin(entries, overlay.hidden)
    rows = drawn_rows(in_view, entries, overlay.marked)
    lit = np.ones(len(rows), bool) if overlay.marked is None else overlay.marked[rows]
    drawn, wanted = int(in_view[rows].sum()), int(in_view.sum())
    size = float(np.interp(drawn, [100, 1_000, 10_000], [10, 7, 4.5]))

    def points(members: IntArray, marker: dict[str, Any], **style: Any) -> Trace:
        trace = _scatter(places[members], {"size": size, "opacity": 0.85} | marker, **style)
        hover = "skip" if table is None else "text"
        return trace | {"customdata": members.tolist(), "hoverinfo": hover}

    traces = [_density(places, in_view, window)] if flat and drawn < wanted else []
    if len(dimmed := rows[~lit & ~np.isin(entries[rows], overlay.hidden)]):
        traces.append(points(dimmed, {"color": palette.GREY, "opacity": 0.16}, name="dimmed"))
    for entry in legend_entries(colours, rows[lit], overlay.marked, overlay.hidden):
        trace = points(entry.rows, entry.marker, name=entry.name, showlegend=bool(entry.name))
        shown = "legendonly" if entry.code in overlay.hidden else True
        in_legend = {"legendrank": entry.rank, "legendgroup": str(entry.code)}
        traces.append(trace | in_legend | {"meta": entry.code, "visible": shown})
    for name, members in _marked_rows(overlay):
        marker = MARKS[name] | {"color": INK, "opacity": 1}
        traces.append(points(members, marker, name=name, uid=name.split()[0]))
    if overlay.moved_to is not None:
        traces += _move(places[overlay.row], overlay.moved_to)

    named = [*([] if overlay.row is None else [overlay.row]), *overlay.neighbours]
    labels = map_labels(
        places,
        colours,
        table,
        rows[lit & in_view[rows]],
        named,
        window,
        (overlay.width, height),
        overlay.named_by,
    )
    layout = _flat(window, overlay, axes, labels) if flat else _space(axes, labels)
    spoken = np.concatenate([rows, *(each for _, each in _marked_rows(overlay))])
    hover = None if table is None else hover_facts(table, spoken, colours, overlay.named_by)
    return {"hover": hover} | figure(
        traces,
        height,
        margin={"l": 0, "r": 0, "t": TITLE_ROOM * bool(flat and axes[0]), "b": LEGEND_ROOM},
        legend=LEGEND,
        showlegend=True,
        hovermode="closest",
        meta={"drawn": drawn, "in_view": wanted},
        **layout,
    )


def with_path(base: Figure, path: FloatArray, step: int | None = None) -> Figure:
    """A flat map with an interpolation's path over it, and perhaps a mark at one step."""
    ends = {"color": PAPER, "size": 11, "line": {"color": INK, "width": 2.5}}
    traces = [
        _scatter(path, {"size": 0}, mode="lines", line={"color": INK, "width": 2.5}, name="path"),
        _scatter(path[[0, -1]], ends, name="ends"),
    ]
    if step is not None:
        traces.append(_scatter(path[[step]], MARKS["chosen row"] | {"color": INK}, name="here"))
    style = {"yshift": -20, "showarrow": False, "bgcolor": PAPER, "opacity": 0.88}
    names = [
        {"text": f"<b>{name}</b>", "x": x, "y": y, **style}
        for name, (x, y) in zip(["From", "To"], path[[0, -1]].tolist(), strict=True)
    ]
    layout = base["layout"] | {"annotations": [*base["layout"]["annotations"], *names]}
    return base | {"data": [*base["data"], *traces], "layout": layout}


def without_names(base: Figure) -> Figure:
    """For a map that is small, or only a background."""
    return base | {"layout": base["layout"] | {"annotations": []}}


def small_map(
    places: FloatArray, colours: Colours, height: int = 200, rows: IntArray | None = None
) -> Figure:
    """A sample of the points, with no legend or names, scaled to fill the frame.

    It is drawn as SVG, since a browser allows only about eight charts that use WebGL. `places` is
    (n, 2), and holds every row, or else the table's `rows`.
    """
    shown = sample_rows(len(places), SMALL_POINTS)
    own = shown if rows is None else rows[shown]
    spots = np.zeros((own.max() + 1, 2), np.float32)
    spots[own] = (places[shown] - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-12)
    size = max(float(height / (2 * np.sqrt(len(shown)) + 20)), 2.5)
    marker = {"size": size, "showscale": False}
    traces = [
        _scatter(spots[entry.rows], entry.marker | marker, type="scatter")
        for entry in legend_entries(colours, own)
    ]
    axis = {"visible": False, "range": [-0.04, 1.04], "fixedrange": True}
    return figure(traces, height, xaxis=axis, yaxis=axis, margin=dict.fromkeys("lrtb", 0))


def _marked_rows(overlay: Overlay) -> Iterator[tuple[str, IntArray]]:
    chosen = [] if overlay.row is None else [overlay.row]
    marks = {"matches": overlay.matches, "neighbours": overlay.neighbours, "chosen row": chosen}
    return ((name, np.asarray(rows)) for name, rows in marks.items() if len(rows))


def _move(start: FloatArray, end: FloatArray) -> list[Trace]:
    line = {"color": INK, "width": 1.5, "dash": "dot"}
    return [
        _scatter(np.array([start, end]), {"size": 0}, mode="lines", line=line, name="move"),
        _scatter(end[None], MARKS["what if"] | {"color": INK}, name="what if"),
    ]


def _scatter(places: FloatArray, marker: dict[str, Any], **style: Any) -> Trace:
    flat = places.shape[1] == 2
    # An empty trace would lose its entry in the legend.
    columns = places.T.astype(np.float32) if len(places) else [[None]] * places.shape[1]
    return {
        "type": "scattergl" if flat else "scatter3d",
        "mode": "markers",
        "marker": marker | {"size": marker["size"] * (1 if flat else 0.55)},
        "showlegend": False,
        "hoverinfo": "skip",
        **dict(zip("xyz", columns, strict=False)),
        **style,
    }


def _density(places: FloatArray, wanted: BoolArray, window: Window) -> Trace:
    shade = np.log1p(window.counts(places, DENSITY_BINS, wanted))
    return {
        "type": "heatmap",
        "z": (255 * shade / shade.max()).astype(np.uint8),
        "x": np.linspace(window.left, window.right, DENSITY_BINS + 1),
        "y": np.linspace(window.bottom, window.top, DENSITY_BINS + 1),
        "colorscale": [[0, "rgba(134,140,150,0)"], [1, "rgba(134,140,150,0.45)"]],
        "zsmooth": "best",
        "showscale": False,
        "hoverinfo": "skip",
    }


def _flat(
    window: Window, overlay: Overlay, axes: Sequence[str], labels: list[dict[str, Any]]
) -> dict[str, Any]:
    line = {"color": INK, "width": 1.5, "dash": "dot"}
    paths = ["M" + "L".join(f"{x},{y}" for x, y in corners) + "Z" for corners in overlay.outlines]
    bare = {"showticklabels": False, "showgrid": False, "ticks": ""}
    across, up = (
        bare | {"visible": bool(name), "title": {"text": plain(name, 90)}} for name in axes[:2]
    )
    return {
        "xaxis": across | {"range": [window.left, window.right], "side": "top"},
        "yaxis": up | {"range": [window.bottom, window.top]},
        "dragmode": "pan",
        "shapes": [{"type": "path", "path": path, "line": line} for path in paths],
        "annotations": labels,
    }


def _space(axes: Sequence[str], labels: list[dict[str, Any]]) -> dict[str, Any]:
    walls = {
        f"{letter}axis": {
            "title": {"text": plain(title, 40)},
            "showticklabels": False,
            "showspikes": False,
        }
        for letter, title in zip("xyz", axes, strict=True)
    }
    return {"scene": walls | {"annotations": labels, "aspectmode": "cube"}}
