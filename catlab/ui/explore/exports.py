"""Downloads of a run and of its map."""

from dataclasses import replace

import streamlit as st

from catlab.maps import player
from catlab.maps.exports import figure_html, metadata_tsv, player_html, vectors_tsv
from catlab.maps.lookup import source_rows
from catlab.maps.projections import Map, Plane, place_names, with_places
from catlab.theme.scripts import page, section
from catlab.ui.downloads import download, download_table, run_stem
from catlab.ui.explore import mapview
from catlab.ui.explore.state import EXPORT
from catlab.ui.runs import embedding_buttons
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.wording import count, listing
from catlab.workspace.exploration import Exploration
from catlab.workspace.runs import replay

ABOUT_REPLAY = (
    "A variational autoencoder (VAE) learns to describe each row by two numbers, z0 and z1, from "
    "which it can rebuild the row. Drag the slider to go back in time."
)


def show(exploration: Exploration, found: Map) -> None:
    menu = st.popover("Export", icon=":material/download:", key=EXPORT, on_change="rerun")
    if menu.open:
        with menu, st.container(gap="xsmall", width=430):
            _embedding(exploration)
            _map(exploration, found)
            _projector(exploration)


def _embedding(exploration: Exploration) -> None:
    rows, size = exploration.vectors.shape
    about = (
        f"**The embedding:** {size} numbers for each of {count(rows, 'row')}, "
        "in the table's order, as CSV or Parquet."
    )
    st.markdown(explained(about))
    with st.container(horizontal=True, gap="xsmall"):
        embedding_buttons(exploration.entry, exploration.run)


def _map(exploration: Exploration, found: Map) -> None:
    table, stem = exploration.table, run_stem(exploration.entry)
    axes = listing(place_names(list(table.columns), len(found.axes)))
    extras = " with its decoder and the training's replay," if isinstance(found, Plane) else ""
    st.markdown(
        f"**The map,**{extras} as one file that works offline, or as a table with each row's "
        f"place in the columns {literal(axes)}. Both hold the table's rows, so give them only to "
        "those who may see it."
    )
    with st.container(horizontal=True, gap="xsmall"):
        download("Map as HTML", lambda: _page(exploration, found), f"{stem}_map.html")
        download_table(
            "Rows with their places",
            lambda: with_places(source_rows(table, typed=True), found.places),
            f"{stem}_map.parquet",
        )


def _projector(exploration: Exploration) -> None:
    table, stem = exploration.table, run_stem(exploration.entry)
    st.markdown("**For TensorBoard's Embedding Projector,** load these two together:")
    with st.container(horizontal=True, gap="xsmall"):
        download("vectors.tsv", lambda: vectors_tsv(exploration.vectors), f"{stem}_vectors.tsv")
        download(
            "metadata.tsv",
            lambda: metadata_tsv(source_rows(table, typed=True)),
            f"{stem}_metadata.tsv",
        )


def _page(exploration: Exploration, found: Map) -> bytes:
    """The whole map, since the file has no server to fetch other parts from."""
    overlay = mapview.overlay_of(exploration, found, (1_200, 640))
    figure = mapview.figure_of(exploration, found, replace(overlay, window=found.whole(2)), 640)
    title, facts = mapview.caption(exploration, found, figure, can_fetch=False)
    name = exploration.entry.table_name
    if not isinstance(found, Plane):
        return page(f"{name}: {title}", section(figure_html(figure), facts))
    steps = exploration.decoding.steps() if exploration.decoding else None
    plane = section(figure_html(figure, steps), facts, title)
    return page(f"{name}: what a VAE has learnt", _replay(exploration), plane)


def _replay(exploration: Exploration) -> str:
    """Nothing for a run that has no frames but its last, as a loaded model has."""
    run = exploration.run
    found = replay(run, is_live=False)
    if len(found.frames) < 2:
        return ""
    table = exploration.table  # segments and named regions are no columns of it
    colour = exploration.colour if exploration.colour in table.columns else run.usual_colour
    scene = player.scene(table, run.settings, colour)
    fragment = player_html(scene, player.feed(found, first=0, is_live=False))
    return section(fragment, ABOUT_REPLAY, "The training")
