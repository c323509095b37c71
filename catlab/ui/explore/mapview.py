"""The map itself, and what the visitor does on it. `latent_map.js` is its half in the browser."""

from dataclasses import replace
from typing import Any

import streamlit as st

from catlab.maps.charts import LEGEND_ROOM, Overlay, map_figure, with_path
from catlab.maps.detail import Window
from catlab.maps.plane import AXIS_ROOM, on_plane, with_posterior
from catlab.maps.projections import Map, Plane
from catlab.theme.figures import Figure, plain, to_json
from catlab.ui import plane, plot
from catlab.ui.downloads import run_stem
from catlab.ui.explore.state import open_panel, open_panel_name, open_row_panel
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.workspace.exploration import Exploration
from catlab.workspace.maps import kept

MAP, ANSWERED, PIXELS = "latent_map", "latent_map.answered", "latent_map.pixels"
USUAL_PIXELS, BESIDE_READOUT = (880, 540), (580, 540)
MATCHES_MARKED = 100  # more than these stand out by dimming the rest


def show(exploration: Exploration, found: Map) -> None:
    state = st.session_state
    width, height = _pixels(found)
    overlay = overlay_of(exploration, found, (width, height))
    if open_panel_name() == "Row":  # their rings would hide the row's ellipse
        overlay = replace(overlay, neighbours=())
    figure = figure_of(exploration, found, overlay, height)
    title, facts = caption(exploration, found, figure)
    figure["layout"]["meta"] |= {
        "title": plain(title, 90),
        "file": f"{run_stem(exploration.entry)}_map",
    }

    def take_actions() -> None:
        """They are numbered and sent until they are answered, since Streamlit may merge reruns."""
        for each in state[MAP]["actions"] or []:
            if each["number"] > state.get(ANSWERED, 0):
                state[ANSWERED] = each["number"]
                if each["map"] == found.key:
                    _act(exploration, found, each)

    data: dict[str, Any] = {
        "figure": to_json(figure),
        "map": found.key,
        "camera": exploration.choices.camera,
        "pixels": [width, height],
        "answered": state.get(ANSWERED, 0),
    }
    picture, below = st.container(), st.container(gap=None)
    with below:
        st.caption(explained(f"**{literal(title)}.** {literal(facts)}"))
        is_plane = isinstance(found, Plane)
        data["decoder"] = plane.send_decoder(exploration.decoding if is_plane else None, MAP)
    with picture:
        plot.mount(
            "ui/explore/latent_map.js", data, MAP, plane.NEEDS, on_actions_change=take_actions
        )


def overlay_of(exploration: Exploration, found: Map, pixels: tuple[int, int]) -> Overlay:
    choices, near = exploration.choices, exploration.neighbours
    window = choices.zooms.get(found.key) or _whole(found, pixels)
    overlay = Overlay(window, pixels[0], choices.hidden, exploration.region)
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
    colours, decoding, row = exploration.colours, exploration.decoding, exploration.choices.row
    figure = map_figure(found.places, colours, exploration.table, overlay, found.axes, height)
    if isinstance(found, Plane):
        figure = on_plane(figure, plane.paint_of(decoding, colours))
        if decoding and row is not None:
            figure = with_posterior(figure, *decoding.posterior(row))
    if decoding and exploration.line and found.is_flat:
        figure = with_path(figure, decoding.path(*exploration.line, found))
    return figure


def caption(
    exploration: Exploration, found: Map, figure: Figure, can_fetch: bool = True
) -> tuple[str, str]:
    facts, counts = [], figure["layout"]["meta"]
    if counts["drawn"] < counts["in_view"]:
        more = "; zoom in for the rest" if found.is_flat and can_fetch else ""
        facts.append(f"Showing {counts['drawn']:,} of {counts['in_view']:,} rows{more}.")
    if isinstance(found, Plane):
        facts.append(_about_plane(exploration, figure))
    elif not found.is_told:
        facts.append(
            f"It keeps {kept(exploration.run, found):.0%} of each row's ten true neighbours."
        )
    title = f"{found.name}, coloured by {exploration.colours.title.strip()}"
    return title, " ".join([*facts, found.note, exploration.colours.note])


def _about_plane(exploration: Exploration, figure: Figure) -> str:
    said = "Each point is a row's place in the latent space, and the dashed circles are the prior."
    if figure["paint"]:
        return f"{said} The background is what the decoder makes of each place."
    if exploration.decoding:
        return f"{said} The decoder does not write this column, so the background is blank."
    return said


def _pixels(found: Map) -> tuple[int, int]:
    """The size that the browser last reported for this kind of map."""
    usual = BESIDE_READOUT if isinstance(found, Plane) else USUAL_PIXELS
    width, height = st.session_state.get(f"{PIXELS}.{found.name}", usual)
    return width, height


def _whole(found: Map, pixels: tuple[int, int]) -> Window:
    return found.whole((pixels[0] - AXIS_ROOM) / max(pixels[1] - LEGEND_ROOM, 1))


def zoom_to_row(exploration: Exploration, found: Map) -> None:
    if near := exploration.neighbours:
        centre = found.places[near.row]
        if exploration.moved is not None:
            centre = found.locate(exploration.moved, exploration.vectors, near.row)
        whole = _whole(found, _pixels(found))
        window = whole.closer(centre, found.places[near.rows])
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
            st.session_state[f"{PIXELS}.{found.name}"] = max(width, 100), max(height, 100)
