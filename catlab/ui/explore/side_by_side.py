"""Two runs side by side."""

import streamlit as st

from catlab.charts.losses import loss_curve
from catlab.charts.maps import plain_map
from catlab.charts.quality import quality_card
from catlab.embedding.settings import VAESettings
from catlab.jobs.record import Entry
from catlab.jobs.run_maps import pca_map
from catlab.jobs.runs import Run, run_label, usable_runs
from catlab.jobs.workspace import Workspace
from catlab.maps.colouring import key_columns
from catlab.maps.facets import colour_by
from catlab.ui import plot
from catlab.ui.text import literal
from catlab.ui.widgets import action


def show(workspace: Workspace, entry: Entry, colour: str) -> None:
    others = {run_label(workspace, each): each for each in usable_runs(workspace) if each != entry}
    if not others:
        run = Run(workspace.store, entry.job)
        preset = "standard" if run.settings.is_classic else "classic"
        st.markdown("This needs a second run.")
        action(
            f"Train {preset} on the same table",
            lambda: workspace.train(run.table_ref(entry), VAESettings(preset)),
        )
        return
    other = others[st.selectbox("Set it beside", list(others), width=420)]
    st.caption(
        "Each loss has its own axis: losses under different presets or KL weights measure "
        "different things. Quality can always be compared."
    )
    for column, each in zip(st.columns(2, gap="large"), (entry, other), strict=True):
        with column:
            st.markdown(f"**{literal(run_label(workspace, each))}**")
            _one_run(Run(workspace.store, each.job), colour)


def _one_run(run: Run, colour: str) -> None:
    table, found, quality = run.table(), pca_map(run, 2), run.quality()
    colour = colour if colour in table.columns else key_columns(table)[0]
    colours = colour_by(table, colour)
    plot.show(plain_map(found.places, colours, table), f"map.{run.job}")
    plot.show(loss_curve(run.history(), height=220), f"loss.{run.job}")
    st.markdown(literal(quality.verdict))
    if not quality.scores.empty:
        plot.show(quality_card(quality), f"quality.{run.job}")
