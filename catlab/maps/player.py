"""The data of the training player, player.js: a scene that stays, and a feed that grows."""

import base64
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import convert_colors_to_same_type, sample_colorscale

from catlab.arrays import IntArray
from catlab.maps.choices import key_columns
from catlab.maps.colours import group_colour, group_names
from catlab.maps.lookup import row_names
from catlab.table.columns.colours import MISSING, OTHER, Colours, Gradient
from catlab.table.table import Table
from catlab.theme import palette
from catlab.vae.history import ROWS_WITH_SIGMA, Replay, frame_rows, frame_steps
from catlab.vae.settings import VAESettings
from catlab.wording import shorten

LINES = {"training": palette.GREY, "validation": palette.VIOLET}  # unlike the first groups of dots
SCRIPTS = ("maps/player_picture.js", "maps/player.js", "maps/player.css")
SHADES = 32
PARTS = ("loss", "reconstruction", "kl")
GREYS = {OTHER: ("all others", palette.PALE), MISSING: ("no value", palette.GREY)}


def scene(table: Table, settings: VAESettings, colour: str) -> dict[str, Any]:
    """All that the player shows but for the frames and the curves. Rows are the frames' rows."""
    rows = frame_rows(len(table))
    described = dict.fromkeys([colour, *key_columns(table)])
    return {
        "dimensions": settings.latent_size,
        "epochs": settings.epochs,
        "lastFrame": len(frame_steps(settings.epochs * settings.steps_per_epoch(len(table)))),
        "names": [shorten(name, 40) for name in row_names(table, rows)],
        "title": shorten(colour, 40),
        "facts": [_fact(table, name, rows) for name in described if name != table.id_name],
        "lines": LINES,
        **_colouring(table.facet(colour).colours(), rows),
    }


def feed(replay: Replay, first: int, is_live: bool) -> dict[str, Any]:
    """The frames from the `first` on, and the curves as a whole."""
    history, points = replay.history, replay.history.thinned_curve()
    return {
        "first": first,
        "rows": replay.frames["places"].shape[1],
        "sigmaRows": ROWS_WITH_SIGMA,
        "frames": base64.b64encode(replay.frames[first:].tobytes()).decode(),
        "live": is_live,
        "best": history.chosen.epoch if history.chosen and not is_live else None,
        "epochs": [round(point.epoch, 4) for point in points],
        "curves": {
            key: [round(getattr(point, key), 3) for point in points]
            for part in PARTS
            for key in (part, f"val_{part}")
        },
    }


def _fact(table: Table, name: str, rows: IntArray) -> dict[str, Any]:
    """A line of the label of the row that is pointed at: row i's is `lines[picks[i]]`."""
    picks, cells = pd.factorize(table[name].cells[rows], use_na_sentinel=False)
    texts = ["no value" if pd.isna(cell) else shorten(cell, 28) for cell in cells]
    return {"lines": [f"{shorten(name, 28)}: {text}" for text in texts], "picks": picks.tolist()}


def _colouring(colours: Colours, rows: IntArray) -> dict[str, Any]:
    """Each row's colour as a place in `paints`, and its entry in the `legend`."""
    entries = colours.entries[rows]
    legend, scale = dict(GREYS), None
    if isinstance(colours, Gradient):
        shades = sample_colorscale(convert_colors_to_same_type(palette.SCALE)[0], SHADES)
        steps = np.rint(np.nan_to_num(colours.ranks[rows]) * (SHADES - 1)).astype(int)
        own = [shades[step] for step in steps]
        scale = {"colours": shades, "ticks": list(colours.ticks.items())}
    else:
        own = [group_colour(max(code, 0)) for code in colours.codes[rows]]
        named = enumerate(group_names(colours))
        legend = {code: (name, group_colour(code)) for code, name in named} | GREYS
    own = [GREYS[entry][1] if entry < 0 else each for entry, each in zip(entries, own, strict=True)]
    paints, painted = np.unique(own, return_inverse=True)
    return {
        "paints": paints.tolist(),
        "painted": painted.tolist(),
        "entries": entries.tolist(),
        "legend": [
            {"entry": entry, "label": label, "colour": colour}
            for entry, (label, colour) in legend.items()
            if entry in entries
        ],
        "scale": scale,
    }
