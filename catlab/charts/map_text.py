"""The words on a map: names that stand on it, and what a point says on hover."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.charts.figures import INK, PAPER, plain
from catlab.charts.map_colours import group_colour, group_name
from catlab.columns.colours import Colours, Groups
from catlab.maps.detail import LETTER, Label, Window, group_labels, without_overlap
from catlab.maps.key_columns import key_columns
from catlab.maps.lookup import row_names
from catlab.tables.table import Table
from catlab.wording import shorten

LABEL_LENGTH, HOVER_LENGTH = 30, 60
FEW_ROWS = 250  # with no more in view, rows that have names show them


def hover_facts(table: Table, rows: IntArray, colours: Colours) -> dict[str, Any]:
    """Each row's name, what it is coloured by, and the key columns.

    `draw.js` makes the texts of these. Sent ready-made, they would be most of the figure.
    """
    lines = []
    for name in dict.fromkeys([colours.title, *key_columns(table)]):
        if name in table.columns and name != (table.title_name or table.id_name):
            lines.append(_line(name, table[name].cells.codes[rows], table[name].texts))
        elif name not in table.columns and isinstance(colours, Groups):
            lines.append(_line(name.strip(), colours.codes[rows], pd.Index(colours.labels)))
    names = [shorten(name, HOVER_LENGTH) for name in row_names(table, rows)]
    return {"rows": rows.tolist(), "names": names, "lines": lines}


def map_labels(
    places: FloatArray,
    colours: Colours,
    table: Table | None,
    rows: IntArray,
    named: Sequence[int],
    window: Window,
    pixels: tuple[int, int],
) -> list[dict[str, Any]]:
    """Annotations for the groups among `rows`, and for the `named` rows: the chosen one first."""

    def names(some: Sequence[int] | IntArray) -> list[Label]:
        if table is None:
            return []
        return list(map(Label, row_names(table, np.asarray(some, int)), map(int, some)))

    labels = names(named[:1])
    has_names = table is not None and table.title_name is not None
    if has_names and len(rows) <= FEW_ROWS:
        labels += names([*named[1:], *rows])
    if isinstance(colours, Groups):
        labels += [
            replace(label, text=group_name(colours.title, label.text))
            for label in group_labels(places, colours, rows, window)
        ]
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
