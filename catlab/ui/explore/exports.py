"""Downloads of a run and of its map."""

from dataclasses import replace

import streamlit as st

from catlab.charts.offline import figure_page
from catlab.jobs.exploration import Exploration
from catlab.maps.lookup import source_rows
from catlab.maps.projection import Map, place_names, with_places
from catlab.maps.projector import metadata_tsv, vectors_tsv
from catlab.ui.downloads import download, download_table, run_stem
from catlab.ui.explore import mapview
from catlab.ui.train.downloads import embedding_buttons, model_button
from catlab.wording import listing


def show(seen: Exploration, found: Map) -> None:
    run, table, stem = seen.run, seen.table, run_stem(seen.entry)
    axes = listing(place_names(list(table.columns), len(found.axes)))
    st.markdown("**The map.** One file that works offline; **Picture**, on the map, gives a PNG.")
    download("Map as HTML", lambda: _page(seen, found), f"{stem}_map.html")
    st.markdown(f"**The rows.** Every file has all {len(table):,}, in the table's order.")
    with st.container(horizontal=True, gap="xsmall"):
        download_table(
            f"Rows with {found.name} {axes}",
            lambda: with_places(source_rows(table, typed=True), found.places),
            f"{stem}_map.parquet",
        )
        embedding_buttons(seen.entry, run)
        model_button(seen.entry, run)
    st.markdown("**For TensorBoard's Embedding Projector,** load these two together:")
    with st.container(horizontal=True, gap="xsmall"):
        download("vectors.tsv", lambda: vectors_tsv(seen.vectors), f"{stem}_vectors.tsv")
        download(
            "metadata.tsv",
            lambda: metadata_tsv(source_rows(table, typed=True)),
            f"{stem}_metadata.tsv",
        )


def _page(seen: Exploration, found: Map) -> bytes:
    """The whole map, since the file has no server to fetch other parts from."""
    overlay = replace(mapview.overlay_of(seen, found, width=1_200), window=None)
    figure = mapview.figure_of(seen, found, overlay, height=640)
    title, facts = mapview.caption(seen, found, figure, can_fetch=False)
    return figure_page(figure, f"{seen.entry.table_name}: {title}", facts)
