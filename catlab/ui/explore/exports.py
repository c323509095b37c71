"""Downloads of a run and of its map."""

from dataclasses import replace

import streamlit as st

from catlab.charts.offline import figure_page
from catlab.maps.lookup import source_rows
from catlab.maps.projection import Map, place_names, with_places
from catlab.maps.projector import metadata_tsv, vectors_tsv
from catlab.runs.exploration import Exploration
from catlab.ui.downloads import download, download_table, run_stem
from catlab.ui.explore import mapview
from catlab.ui.train.downloads import embedding_buttons, model_button
from catlab.wording import listing


def show(exploration: Exploration, found: Map) -> None:
    run, table, stem = exploration.run, exploration.table, run_stem(exploration.entry)
    axes = listing(place_names(list(table.columns), len(found.axes)))
    st.markdown("**The map.** One file that works offline; **Picture**, on the map, gives a PNG.")
    download("Map as HTML", lambda: _page(exploration, found), f"{stem}_map.html")
    st.markdown(f"**The rows.** Every file has all {len(table):,}, in the table's order.")
    with st.container(horizontal=True, gap="xsmall"):
        download_table(
            f"Rows with {found.name} {axes}",
            lambda: with_places(source_rows(table, typed=True), found.places),
            f"{stem}_map.parquet",
        )
        embedding_buttons(exploration.entry, run)
        model_button(exploration.entry, run)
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
    overlay = replace(mapview.overlay_of(exploration, found, width=1_200), window=None)
    figure = mapview.figure_of(exploration, found, overlay, height=640)
    title, facts = mapview.caption(exploration, found, figure, can_fetch=False)
    return figure_page(figure, f"{exploration.entry.table_name}: {title}", facts)
