"""Downloads of a run."""

import pandas as pd
import streamlit as st

from catlab.jobs.runs import Run
from catlab.maps.lookup import source_rows
from catlab.maps.projection import Map
from catlab.maps.projector import metadata_tsv, vectors_tsv
from catlab.tables.export import side_by_side
from catlab.ui.train.downloads import embedding_buttons, model_button, run_stem
from catlab.ui.widgets import download, download_table


def show(run: Run, latent_map: Map | None) -> None:
    table = run.table()
    st.markdown(f"Every file has all {len(table):,} rows, in the table's order.")
    with st.container(horizontal=True):
        embedding_buttons(run)
        if latent_map is not None:
            places = pd.DataFrame(latent_map.places[:, :2], columns=["x", "y"])
            download_table(
                f"Rows with {latent_map.name} x and y",
                lambda: side_by_side(source_rows(table), places),
                f"{run_stem(run)}_map.parquet",
            )
        model_button(run)
    st.markdown("For TensorBoard's Embedding Projector, load these two together:")
    with st.container(horizontal=True):
        download("vectors.tsv", lambda: vectors_tsv(run.embedding().vectors), "vectors.tsv")
        download("metadata.tsv", lambda: metadata_tsv(source_rows(table)), "metadata.tsv")
