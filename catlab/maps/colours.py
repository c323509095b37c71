"""A map's legend, and the colour of each group."""

import re
from collections.abc import Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from catlab.arrays import BoolArray, IntArray
from catlab.table.columns.colours import IN_LEGEND, MISSING, OTHER, Colours, Gradient, Groups
from catlab.theme import palette
from catlab.theme.figures import plain
from catlab.wording import count, shorten

CODE_COLUMN = re.compile(r"([^\W\d_]+)[\W_](?:id|code)$", re.IGNORECASE)

# For the groups beyond the legend. Steps of the golden angle keep successive hues far apart.
WHEEL = [
    "#" + "".join(f"{round(255 * part):02x}" for part in hls_to_rgb(0.382 * step % 1, light, 0.5))
    for step, light in enumerate([0.68, 0.52, 0.6] * 16)
]

GREYS: list[tuple[int, str, dict[str, Any]]] = [
    (OTHER, "all others", {"color": palette.PALE, "opacity": 0.45}),
    (MISSING, "no value", {"color": palette.GREY, "symbol": "x"}),
]


@dataclass(frozen=True, eq=False)
class LegendEntry:
    code: int
    name: str  # catlab's own words are in italics, which no user's text can be
    rows: IntArray
    marker: dict[str, Any]

    @property
    def rank(self) -> int:
        """Its place in the legend, where the greys come last."""
        return 1 + (self.code if self.code >= 0 else IN_LEGEND - self.code)


def group_colour(code: int) -> str:
    return palette.GROUPS[code] if code < IN_LEGEND else WHEEL[code % len(WHEEL)]


def row_colours(colours: Colours, rows: IntArray) -> list[tuple[int, ...]]:
    """The red, green and blue that each of these rows is drawn in."""
    if isinstance(colours, Groups):
        codes = colours.codes[rows].tolist()
        return [hex_to_rgb(group_colour(code) if code >= 0 else palette.PALE) for code in codes]
    ranks, steps = colours.ranks[rows], np.linspace(0, 1, len(palette.SCALE))
    channels = [
        np.interp(ranks, steps, each) for each in zip(*map(hex_to_rgb, palette.SCALE), strict=True)
    ]
    mixed = np.where(np.isnan(ranks)[:, None], hex_to_rgb(palette.PALE), np.transpose(channels))
    return list(map(tuple, mixed.round().astype(int).tolist()))


def group_name(column: str, level: str) -> str:
    """A level that is a bare code says what it is a code of: "city 69", or "grade: B"."""
    if len(level) > 1 and any(map(str.isalpha, level)):
        return level
    if coded := CODE_COLUMN.search(column):
        return f"{coded[1]} {level}"
    return f"{shorten(column, 16)}: {level}"


def legend_entries(
    colours: Colours, rows: IntArray, marked: BoolArray | None = None, hidden: Sequence[int] = ()
) -> list[LegendEntry]:
    """The drawn `rows`, shared out among the entries. What is drawn underneath comes first.

    An entry is listed if the table has a `marked` row in it, so that zooming leaves the legend as
    it is. One that is `hidden` is listed too, or it could not be shown again.
    """
    counted = slice(None) if marked is None else marked
    listed = {*pd.unique(colours.entries[counted]), *hidden}
    own = colours.entries[rows]
    greys = [
        LegendEntry(code, f"<i>{name}</i>", rows[own == code], marker)
        for code, name, marker in GREYS
        if code in listed
    ]
    if isinstance(colours, Gradient):
        return [*greys, _scale(colours, rows[own == 0])]
    names = [group_name(colours.title, label) for label in colours.labels[:IN_LEGEND]]
    largest = [
        LegendEntry(code, plain(name, 24), rows[own == code], {"color": group_colour(code)})
        for code, name in enumerate(names)
        if code in listed
    ]
    if IN_LEGEND not in listed:
        return greys + largest
    levels = np.count_nonzero(pd.unique(colours.codes[counted]) >= IN_LEGEND)
    return [*greys, _smaller(colours, rows[own == IN_LEGEND], int(levels)), *largest]


def _smaller(groups: Groups, rows: IntArray, levels: int) -> LegendEntry:
    marker = {
        "color": (groups.codes[rows] % len(WHEEL)).astype(np.uint8),
        "colorscale": [[step / (len(WHEEL) - 1), colour] for step, colour in enumerate(WHEEL)],
        "cmin": 0,
        "cmax": len(WHEEL) - 1,
    }
    name = count(levels, "smaller level")
    return LegendEntry(IN_LEGEND, f"<i>{name}</i>", rows, marker)


def _scale(scale: Gradient, rows: IntArray) -> LegendEntry:
    steps = np.linspace(0, 1, len(palette.SCALE))
    bar = {"orientation": "h", "y": 0, "yanchor": "top", "ypad": 6, "len": 0.55, "thickness": 10}
    ticks = {"tickvals": list(scale.ticks), "ticktext": list(scale.ticks.values()), "tickangle": 0}
    marker = {
        "color": scale.ranks[rows].astype(np.float32),
        "colorscale": [[step, colour] for step, colour in zip(steps, palette.SCALE, strict=True)],
        "cmin": 0,
        "cmax": 1,
        "colorbar": bar | ticks | {"x": 0.6, "outlinewidth": 0},
    }
    return LegendEntry(0, "", rows, marker)
