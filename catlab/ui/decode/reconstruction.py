"""One row beside its reconstruction."""

import streamlit as st

from catlab.charts.decoding import level_chances, number_misses
from catlab.decoding.reconstruction import ReconstructedCell, cells_frame, reconstruction_summary
from catlab.jobs.workspace import Workspace
from catlab.ui import plot
from catlab.ui.decode.choosing import open_tab, pick_row


def show(workspace: Workspace) -> None:
    _, decoding, form, controls, picture = open_tab(workspace)
    with controls:
        cells = decoding.reconstruct(pick_row(form, decoding.run, "Row"))
        st.caption(
            "The encoder squeezes the row into a vector, and the decoder rebuilds it from that "
            "vector alone. What does not come back is what the embedding has forgotten."
        )
    with picture:
        st.markdown(reconstruction_summary(cells))
        pictures(cells, "reconstruction", side_by_side=True)
        chance = st.column_config.ProgressColumn(
            format="percent",
            min_value=0,
            max_value=1,
            help="Given to the true value. For a number or a date, to the narrow range around it.",
        )
        st.dataframe(cells_frame(cells), hide_index=True, column_config={"chance": chance})


def pictures(cells: list[ReconstructedCell], key: str, side_by_side: bool = False) -> None:
    kinds = {
        level_chances: [cell for cell in cells if not cell.percentiles],
        number_misses: [cell for cell in cells if cell.percentiles],
    }
    figures = [chart(own) for chart, own in kinds.items() if own]
    places = st.columns(len(figures)) if side_by_side else [st.container() for _ in figures]
    for number, (place, figure) in enumerate(zip(places, figures, strict=True)):
        with place:
            plot.show(figure, f"{key}.{number}")
