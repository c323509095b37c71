"""The map itself, and what the visitor does on it. `latent_map.js` is its half in the browser."""

from dataclasses import replace
from typing import Any

import streamlit as st

from catlab.charts.figures import Figure, to_json
from catlab.charts.maps import Overlay, map_figure
from catlab.maps.detail import Window
from catlab.maps.projection import Map
from catlab.runs.exploration import Exploration
from catlab.runs.maps import kept
from catlab.ui import plot
from catlab.ui.downloads import run_stem
from catlab.ui.explore.state import open_panel, open_row_panel
from catlab.ui.text import literal

MAP, ANSWERED, PIXELS = "latent_map", "latent_map.answered", "latent_map.pixels"
USUAL_PIXELS = (880, 500)
MATCHES_MARKED = 100  # more than these stand out by dimming the rest


def show(exploration: Exploration, found: Map) -> None:
    state = st.session_state
    width, height = state.get(PIXELS, USUAL_PIXELS)
    figure = figure_of(exploration, found, overlay_of(exploration, found, width), height)

    def take_actions() -> None:
        """They are numbered and sent until they are answered, since Streamlit may merge reruns."""
        for each in state[MAP]["actions"] or []:
            if each["number"] > state.get(ANSWERED, 0):
                state[ANSWERED] = each["number"]
                if each["map"] == found.key:
                    _act(exploration, found, each)

    data = {
        "figure": to_json(figure),
        "map": found.key,
        "camera": exploration.choices.camera,
        "pixels": [width, height],
        "answered": state.get(ANSWERED, 0),
        "file": f"{run_stem(exploration.entry)}_map",
    }
    plot.mount("ui/explore/latent_map.js", data, MAP, on_actions_change=take_actions)
    title, facts = caption(exploration, found, figure)
    st.caption(f"**{literal(title)}.** {literal(facts)}")


def overlay_of(exploration: Exploration, found: Map, width: int) -> Overlay:
    choices, near = exploration.choices, exploration.neighbours
    overlay = Overlay(choices.zooms.get(found.key), width, choices.hidden, exploration.region)
    if choices.selection and choices.selection.drawn_on == found.key:
        overlay = replace(overlay, outlines=choices.selection.outlines)
    if len(exploration.matches.rows) <= MATCHES_MARKED:
        overlay = replace(overlay, matches=exploration.matches.rows.tolist())
    elif exploration.region is None:
        overlay = replace(overlay, marked=exploration.matching)
    if near:
        overlay = replace(overlay, row=near.row, neighbours=near.rows.tolist())
    if exploration.moved is not None:
        overlay = replace(
            overlay, moved_to=found.locate(exploration.moved, exploration.vectors, choices.row)
        )
    return overlay


def figure_of(exploration: Exploration, found: Map, overlay: Overlay, height: int) -> Figure:
    return map_figure(
        found.places, exploration.colours, exploration.table, overlay, found.axes, height
    )


def caption(
    exploration: Exploration, found: Map, figure: Figure, can_fetch: bool = True
) -> tuple[str, str]:
    facts, counts = [], figure["layout"]["meta"]
    if counts["drawn"] < counts["in_view"]:
        more = "; zoom in for the rest" if found.is_flat and can_fetch else ""
        facts.append(f"Showing {counts['drawn']:,} of {counts['in_view']:,} rows{more}.")
    if not found.is_told:
        facts.append(
            f"It keeps {kept(exploration.run, found):.0%} of each row's ten true neighbours."
        )
    title = f"{found.name}, coloured by {exploration.colours.title.strip()}"
    return title, " ".join([*facts, found.note, exploration.colours.note])


def zoom_to_row(exploration: Exploration, found: Map) -> None:
    if near := exploration.neighbours:
        centre = found.places[near.row]
        if exploration.moved is not None:
            centre = found.locate(exploration.moved, exploration.vectors, near.row)
        window = Window.around(found.places).closer(centre, found.places[near.rows])
        exploration.choices.zoom(found.key, window)


def _act(exploration: Exploration, found: Map, action: dict[str, Any]) -> None:
    choices = exploration.choices
    match action:
        case {"row": int(row)} if 0 <= row < len(exploration.table):
            choices.look_at(row)
            open_row_panel()
        case {"outline": outline, "add": add}:
            exploration.select(found.places, found.key, outline, add)
            open_panel("Region")
        case {"window": None}:
            choices.zoom(found.key, None)
        case {"window": [left, right, bottom, top]} if left < right and bottom < top:
            choices.zoom(found.key, Window(left, right, bottom, top))
        case {"camera": camera}:
            choices.camera = camera
        case {"hidden": hidden}:
            choices.hidden = hidden
        case {"pixels": [width, height]}:
            st.session_state[PIXELS] = max(width, 100), max(height, 100)
