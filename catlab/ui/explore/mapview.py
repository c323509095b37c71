"""The map itself, and what the visitor does on it. `latent_map.js` is its half in the browser."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from catlab.cache import bounded_cache
from catlab.maps.charts import LEGEND_ROOM, Overlay, map_figure, small_map, with_path
from catlab.maps.choices import Outline
from catlab.maps.columns import POINTS
from catlab.maps.detail import Window
from catlab.maps.plane import AXIS_ROOM, on_plane, with_posterior
from catlab.maps.projections import Map, Plane
from catlab.theme.figures import Figure, plain, to_json
from catlab.ui import plane, plot
from catlab.ui.downloads import run_stem
from catlab.ui.explore.state import open_panel, open_panel_name, open_row_panel
from catlab.ui.runs import show_when_ready
from catlab.ui.terms import explained
from catlab.ui.text import literal, show_warnings
from catlab.ui.widgets import action
from catlab.vae.support import has_tensorflow
from catlab.workspace.exploration import Exploration
from catlab.workspace.maps import best_columns, kept, what_map_shows
from catlab.workspace.runs import GROUPING, Run, cost_of_grouping, group_by

MAP, ANSWERED, PIXELS = "latent_map", "latent_map.answered", "latent_map.pixels"
USUAL_PIXELS, BESIDE_READOUT = (880, 520), (580, 520)
SMALL_MAPS, SMALL_HEIGHT = 3, 115
MATCHES_MARKED = 100  # more than these stand out by dimming the rest


def show(exploration: Exploration, found: Map) -> None:
    width, height = _pixels(found)
    overlay = overlay_of(exploration, found, (width, height))
    if open_panel_name() == "Row":  # their rings would hide the row's ellipse
        overlay = replace(overlay, neighbours=())
    figure = figure_of(exploration, found, overlay, height)
    title, facts = caption(exploration, found, figure)
    figure["layout"]["meta"] |= {"title": plain(title, 90)}
    _sentence(exploration, found)

    def click(row: int) -> None:
        if 0 <= row < len(exploration.table):
            choices.look_at(row)
            open_row_panel()

    def select(outline: Outline, add: bool) -> None:
        exploration.select(found.places, found.key, outline, add)
        open_panel("Region")

    choices, picture, below = exploration.choices, st.container(), st.container(gap=None)
    with below:
        drawn = literal(f"{title}. {_rows_drawn(found, figure)}")
        st.caption(explained(drawn), help=literal(facts), width="content")
        decoder = plane.send_decoder(
            exploration.decoding if isinstance(found, Plane) else None, MAP
        )
    with picture:
        mount(exploration, figure, found.key, found.name, click, select, decoder)


def mount(
    exploration: Exploration,
    figure: Figure,
    key: str,
    name: str,
    click: Callable[[int], None],
    select: Callable[[Outline, bool], None] | None = None,
    decoder: str | None = None,
) -> None:
    """Put a map on the page. Zooms are kept under its `key`, and its size under its `name`."""
    state, choices = st.session_state, exploration.choices

    def act(action: dict[str, Any]) -> None:
        match action:
            case {"row": int(point)}:
                click(point)
            case {"outline": outline, "add": add} if select:
                select(outline, add)
            case {"window": None}:
                choices.zoom(key, None)
            case {"window": [left, right, bottom, top]} if left < right and bottom < top:
                choices.zoom(key, Window(left, right, bottom, top))
            case {"camera": camera}:
                choices.camera = camera
            case {"hidden": hidden}:
                choices.hidden = hidden
            case {"pixels": [width, height]}:
                state[f"{PIXELS}.{name}"] = max(width, 100), max(height, 100)

    def take_actions() -> None:
        """They are numbered and sent until they are answered, since Streamlit may merge reruns."""
        for each in state[MAP]["actions"] or []:
            if each["number"] > state.get(ANSWERED, 0):
                state[ANSWERED] = each["number"]
                if each["map"] == key:
                    act(each)

    figure["layout"]["meta"] |= {"file": f"{run_stem(exploration.entry)}_map"}
    data = {
        "figure": to_json(figure),
        "map": key,
        "camera": choices.camera,
        "pixels": pixels(name, BESIDE_READOUT if "paint" in figure else USUAL_PIXELS),
        "answered": state.get(ANSWERED, 0),
        "decoder": decoder,
        "selects": bool(select),
    }
    plot.mount("ui/explore/latent_map.js", data, MAP, plane.NEEDS, on_actions_change=take_actions)


def _sentence(exploration: Exploration, found: Map) -> None:
    """What the picture shows, and the way to make it show more."""
    workspace, run, colour = exploration.workspace, exploration.run, exploration.colour

    def group() -> None:
        workspace.choose(exploration.entry)  # it stays on screen until the new run has ended
        show_when_ready(group_by(workspace, exploration.entry, colour))

    said = what_map_shows(run, found, colour, exploration.facet(colour))
    if colour in exploration.table.columns and colour not in run.model().inputs.columns:
        said += " The VAE was not given this column."
    said += " This view was told the column." * found.is_told
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(explained(literal(said)), width="stretch")
        if exploration.can_group and has_tensorflow():
            about = f"Train again, with {GROUPING} times the weight on this column."
            action("Group by this column", group, help=about, size="small")


def show_notes(exploration: Exploration) -> None:
    with st.container():
        show_warnings(exploration.unmet)
        if cost := cost_of_grouping(exploration.workspace, exploration.run, exploration.colour):
            st.info(explained(literal(cost)))


def small_maps(exploration: Exploration, found: Map) -> None:
    """The columns that this map shows best. Each one's button covers its picture."""
    names = best_columns(exploration.run, found)[:SMALL_MAPS]
    if len(names) < 2 or not found.is_flat:
        return
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for place, name in enumerate(names):
            with st.container(key=f"small-map-{place}", gap=None):
                plot.show(_small_map(exploration.run, found, name), f"small.{place}")
                choose = partial(exploration.choices.colour_by, name)
                action(name, choose, key=f"enlarge.{place}", type="tertiary", width="stretch")


@bounded_cache(64, key=lambda run, found, name: (run, found.key, name))
def _small_map(run: Run, found: Map, name: str) -> Figure:
    return small_map(found.places, run.facet(name).colours(), SMALL_HEIGHT)


def overlay_of(exploration: Exploration, found: Map, pixels: tuple[int, int]) -> Overlay:
    choices, near = exploration.choices, exploration.neighbours
    window = choices.zooms.get(found.key) or _whole(found, pixels)
    overlay = Overlay(
        window, pixels[0], choices.hidden, exploration.region, named_by=choices.named_by
    )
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


def _rows_drawn(found: Map, figure: Figure, can_fetch: bool = True) -> str:
    counts = figure["layout"]["meta"]
    more = "; zoom in for the rest" if found.is_flat and can_fetch else ""
    said = f"Showing {counts['drawn']:,} of {counts['in_view']:,} rows{more}."
    return said if counts["drawn"] < counts["in_view"] else ""


def caption(
    exploration: Exploration, found: Map, figure: Figure, can_fetch: bool = True
) -> tuple[str, str]:
    facts = [_rows_drawn(found, figure, can_fetch)]
    if isinstance(found, Plane):
        facts.append(_about_plane(exploration, figure))
    elif not found.is_told and len(found.places) > 1:
        among = f" among {POINTS:,} rows" * (len(found.places) > POINTS)
        facts.append(
            f"It keeps {kept(exploration.run, found):.0%} of each row's true neighbours{among}."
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


def pixels(name: str, usual: tuple[int, int] = USUAL_PIXELS) -> tuple[int, int]:
    """The size that the browser last reported for this kind of map."""
    width, height = st.session_state.get(f"{PIXELS}.{name}", usual)
    return width, height


def _pixels(found: Map) -> tuple[int, int]:
    return pixels(found.name, BESIDE_READOUT if isinstance(found, Plane) else USUAL_PIXELS)


def _whole(found: Map, pixels: tuple[int, int]) -> Window:
    return found.whole((pixels[0] - AXIS_ROOM) / max(pixels[1] - LEGEND_ROOM, 1))


def zoom_to_row(exploration: Exploration, found: Map) -> None:
    if near := exploration.neighbours:
        centre = found.places[near.row]
        if exploration.moved is not None:
            centre = found.locate(exploration.moved, exploration.vectors, near.row)
        whole = _whole(found, _pixels(found))
        window = whole.closer(centre, found.places[near.rows if len(near.rows) else [near.row]])
        exploration.choices.zoom(found.key, window)
