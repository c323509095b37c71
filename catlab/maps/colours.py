"""A map's legend, and the colour of each group."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from catlab.arrays import BoolArray, IntArray
from catlab.table.columns.colours import IN_LEGEND, MISSING, OTHER, Colours, Gradient, Groups
from catlab.theme import palette
from catlab.theme.figures import plain
from catlab.wording import shorten

CODE_COLUMN = re.compile(r"([^\W\d_]+)[\W_](?:id|code)$", re.IGNORECASE)

NAME_LENGTH = 30
GREYS: list[tuple[int, str, dict[str, Any]]] = [
    (OTHER, "all others", {"color": palette.PALE, "opacity": 0.35}),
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
    return palette.GROUPS[code]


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


def group_names(groups: Groups) -> list[str]:
    """A short name for each code. Long names that begin alike keep the part where they differ."""
    names = [" ".join(group_name(groups.title, label).split()) for label in groups.labels]

    def short(name: str) -> str:
        alike = max((_letters_alike(name, each) for each in names if each != name), default=0)
        if len(name) <= NAME_LENGTH or alike < NAME_LENGTH // 2:
            return shorten(name, NAME_LENGTH)
        room = NAME_LENGTH - 6
        word = alike - len(re.split(r"\W", name[:alike][-room // 2 :])[-1])
        return f"{name[:5]}…{shorten(name[min(word, len(name) - room) :], room)}"

    return list(map(short, names))


def _letters_alike(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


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
    sizes = np.bincount(colours.entries - MISSING, minlength=IN_LEGEND - MISSING)

    def entry(code: int, name: str, marker: dict[str, Any]) -> LegendEntry:
        return LegendEntry(code, f"{name} ({sizes[code - MISSING]:,})", rows[own == code], marker)

    greys = [
        entry(code, f"<i>{name}</i>", marker) for code, name, marker in GREYS if code in listed
    ]
    if isinstance(colours, Gradient):
        return [*greys, _scale(colours, rows[own == 0])]
    return greys + [
        entry(code, plain(name), {"color": group_colour(code)})
        for code, name in enumerate(group_names(colours))
        if code in listed
    ]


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
