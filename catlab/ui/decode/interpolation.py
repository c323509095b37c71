"""The straight line from one row's vector to another's, decoded step by step."""

import streamlit as st

from catlab.cache import bounded_cache
from catlab.charts.decoding import interpolation_on_map, interpolation_strips
from catlab.charts.figures import Figure
from catlab.charts.maps import plain_map
from catlab.decoding.reconstruction import STEPS, far_row
from catlab.jobs.workspace import Workspace
from catlab.maps.key_columns import key_columns
from catlab.maps.projection import Map
from catlab.runs.maps import ready_map
from catlab.runs.run import Run
from catlab.ui import plot
from catlab.ui.decode.choosing import open_tab, pick_row
from catlab.ui.text import literal


def show(workspace: Workspace) -> None:
    _, decoding, form, controls, picture = open_tab(workspace)
    run = decoding.run
    with controls:
        start = pick_row(form, run, "From")
        end = pick_row(form, run, "To", far_row(run.embedding().vectors, 0))
        st.caption(
            "The rows on the way are in no table. A strip is blue while its cell is as at the "
            "start, orange once it is as at the end, and grey between. Changed cells are bold."
        )
    with picture:
        share = form.slider(
            "share", "Along the way", 50, max_value=100, step=100 // STEPS, format="%d%%"
        )
        step, found = share * STEPS // 100, ready_map(workspace, run)
        line, (left, right) = decoding.interpolate(start, end), st.columns([1, 1.25])
        with left:
            path = decoding.path(start, end, found)
            plot.show(interpolation_on_map(_base_map(run, found), path, step), "interpolation.map")
            st.caption(f"{found.name}, coloured by {literal(key_columns(run.table())[0])}.")
        with right:
            plot.show(interpolation_strips(line, step), "interpolation.strips")
        rows = line.rows.iloc[[0, step, -1]].set_axis(["From", "Here", "To"])
        st.dataframe(rows)


@bounded_cache(16, key=lambda run, found: (run, found.key))
def _base_map(run: Run, found: Map) -> Figure:
    table = run.table()
    return plain_map(found.places, table.facet(key_columns(table)[0]).colours(), height=420)
