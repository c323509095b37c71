"""Downloads of a run."""

import pandas as pd
import streamlit as st

from catlab.embedding.saving import SUFFIX, dump_model
from catlab.jobs.runs import Map, Run
from catlab.maps.lookup import source_rows
from catlab.maps.projector import metadata_tsv, vectors_tsv
from catlab.tables.export import file_stem, side_by_side
from catlab.ui.widgets import download, download_table


def embedding_buttons(run: Run) -> None:
    metadata = {"trained_on": run.model().inputs.columns}
    for label, suffix in [("Embedding as CSV", ".csv"), ("Embedding as Parquet", ".parquet")]:
        name = f"{_stem(run)}_embedding{suffix}"
        download_table(label, lambda: run.embedding().to_frame(), name, metadata)


def model_button(run: Run) -> None:
    help_text = "To embed new rows later. It holds the names of the table's levels, but no rows."
    download(
        "Model", lambda: dump_model(run.model()), f"{_stem(run)}_model{SUFFIX}", help=help_text
    )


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
                f"{_stem(run)}_map.parquet",
            )
        model_button(run)
    st.markdown("For TensorBoard's Embedding Projector, load these two together:")
    with st.container(horizontal=True):
        download("vectors.tsv", lambda: vectors_tsv(run.embedding().vectors), "vectors.tsv")
        download("metadata.tsv", lambda: metadata_tsv(source_rows(table)), "metadata.tsv")


def _stem(run: Run) -> str:
    return file_stem(run.table().id_name)
