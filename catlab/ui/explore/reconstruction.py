"""The panel about a row's way through the VAE: its μ and σ, and what the decoder makes of it."""

from functools import partial

import numpy as np
import streamlit as st

from catlab.arrays import FloatArray
from catlab.maps.lookup import row_names
from catlab.maps.projections import Map, Plane
from catlab.ui.explore.rows import chosen_row
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.vae.decoding.decoder import NO_COLUMNS, NO_DECODER
from catlab.vae.decoding.reconstruction import reconstruction_summary
from catlab.workspace.decoding import Decoding
from catlab.workspace.exploration import Exploration


def show(exploration: Exploration, found: Map) -> None:
    choices, decoding = exploration.choices, exploration.decoding
    if not (near := chosen_row(exploration, found)):
        return
    if decoding is None:
        st.info(NO_COLUMNS if exploration.run.model().has_decoder else NO_DECODER)
    elif exploration.line:
        _line(exploration, decoding, *exploration.line)
    else:
        if isinstance(found, Plane):
            _posterior(*decoding.posterior(near.row))
        if choices.line_from is not None:
            st.info("Now click the row at the other end of the line, or search for it.")
        elif found.is_flat:
            start = partial(setattr, choices, "line_from", near.row)
            action("Interpolate from this row", start, size="small")
        _reconstruction(decoding, near.row)


def _posterior(mu: FloatArray, sigma: FloatArray) -> None:
    st.markdown(f"**μ** = ({mu[0]:z.2f}, {mu[1]:z.2f}), **σ** = ({sigma[0]:.2g}, {sigma[1]:.2g})")
    about = "The encoder's posterior: a centre μ and a spread σ. The ellipses are at σ and 2σ."
    st.caption(explained(about))


def _reconstruction(decoding: Decoding, row: int, title: str = "Its reconstruction.") -> None:
    st.markdown(explained(f"**{title}** {reconstruction_summary(decoding.reconstruct(row))}"))
    st.page_link(
        "pages/decode.py",
        label="Follow it through the VAE, step by step",
        icon=":material/arrow_forward:",
        query_params={"tab": "steps", "row": str(row)},
    )


def _line(exploration: Exploration, decoding: Decoding, start: int, end: int) -> None:
    about = "The ends of an interpolation decode to reconstructions, not to the rows themselves."
    st.caption(explained(about))
    action(
        "Remove the line", partial(setattr, exploration.choices, "line_from", None), size="small"
    )
    first, last = row_names(exploration.table, np.array([start, end]))
    _reconstruction(decoding, start, f"From {literal(first[:200])}.")
    _reconstruction(decoding, end, f"To {literal(last[:200])}.")
