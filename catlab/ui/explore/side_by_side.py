"""Two runs of one table, side by side."""

import streamlit as st

from catlab.maps.charts import plain_map
from catlab.maps.projections import Map
from catlab.ui import plot
from catlab.ui.form import Form
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import folded
from catlab.vae.charts import card_order, loss_curve, quality_card
from catlab.workspace.exploration import Exploration
from catlab.workspace.maps import kept, pca_map, ready_map
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run, run_label, usable_runs


def show(exploration: Exploration) -> None:
    if not (others := _other_runs(exploration)):
        return
    folded("Compare two runs", "two_runs", lambda: _two_runs(exploration, others))


def _other_runs(exploration: Exploration) -> dict[str, Entry]:
    """Those on the same table, by their labels."""
    workspace, entry, run = exploration.workspace, exploration.entry, exploration.run
    return {
        run_label(workspace, each): each
        for each in usable_runs(workspace)
        if each != entry and Run(workspace.store, each.job).spec.table == run.spec.table
    }


def _two_runs(exploration: Exploration, others: dict[str, Entry]) -> None:
    workspace, entry = exploration.workspace, exploration.entry
    form = Form(workspace, f"beside.{entry.job}")
    entries = entry, others[form.select("run", "Set it beside", list(others), width=420)]
    about = (
        "Each loss has its own axis: losses under different presets or KL weights measure "
        "different things. Quality can always be compared."
    )
    st.caption(explained(about))
    runs = [Run(workspace.store, each.job) for each in entries]
    maps = [ready_map(workspace, each) for each in runs]
    if maps[0].name != maps[1].name:
        maps = [pca_map(each, 2) for each in runs]
    order = list(dict.fromkeys(name for each in runs for name in card_order(each.quality())))
    for side, column in enumerate(st.columns(2, gap="large")):
        with column:
            st.markdown(f"**{literal(run_label(workspace, entries[side]))}**")
            _one_run(exploration, runs[side], maps[side], order)


def _one_run(exploration: Exploration, run: Run, found: Map, order: list[str]) -> None:
    plot.show(plain_map(found.places, exploration.colours, exploration.table), f"map.{run.job}")
    st.caption(
        f"{found.name}, coloured by {literal(exploration.colours.title)}. "
        f"It keeps {kept(run, found):.0%} of true neighbours."
    )
    plot.show(loss_curve(run.history(), height=220), f"loss.{run.job}")
    st.markdown(literal(run.quality().verdict))
    if not run.quality().scores.empty:
        plot.show(quality_card(run.quality(), order), f"quality.{run.job}")
