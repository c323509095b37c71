"""A map's legend, and the colour of each group."""

from colorsys import hls_to_rgb
from dataclasses import dataclass
from typing import Any

import numpy as np

from catlab.arrays import IntArray
from catlab.charts import palette
from catlab.charts.figures import plain
from catlab.maps.colouring import IN_LEGEND, MISSING, OTHER, Colours, Groups, Scale
from catlab.wording import count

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
class Entry:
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


def legend_entries(colours: Colours, rows: IntArray) -> list[Entry]:
    """`rows`, shared out among the whole table's entries. What is drawn underneath comes first."""
    entries = colours.entries
    own = entries[rows]
    greys = [
        Entry(code, f"<i>{name}</i>", rows[own == code], marker)
        for code, name, marker in GREYS
        if (entries == code).any()
    ]
    if isinstance(colours, Scale):
        return [*greys, _scale(colours, rows[own == 0])]
    largest = [
        Entry(code, plain(label, 24), rows[own == code], {"color": group_colour(code)})
        for code, label in enumerate(colours.labels[:IN_LEGEND])
    ]
    smaller = [_smaller(colours, rows[own == IN_LEGEND])] if colours.labels[IN_LEGEND:] else []
    return greys + smaller + largest


def _smaller(groups: Groups, rows: IntArray) -> Entry:
    marker = {
        "color": (groups.codes[rows] % len(WHEEL)).astype(np.uint8),
        "colorscale": [[step / (len(WHEEL) - 1), colour] for step, colour in enumerate(WHEEL)],
        "cmin": 0,
        "cmax": len(WHEEL) - 1,
    }
    name = count(len(groups.labels) - IN_LEGEND, "smaller level")
    return Entry(IN_LEGEND, f"<i>{name}</i>", rows, marker)


def _scale(scale: Scale, rows: IntArray) -> Entry:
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
    return Entry(0, "", rows, marker)
