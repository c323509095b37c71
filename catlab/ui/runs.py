"""Choosing a run, on the pages that need one."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.ui.downloads import NOT_GZIPPED, download_table, run_stem
from catlab.ui.jobs import watch
from catlab.ui.terms import explained
from catlab.ui.text import literal, show_warnings
from catlab.ui.train.player import watch_training
from catlab.ui.widgets import action, bound
from catlab.vae.history import diagnose
from catlab.vae.settings import VAESettings
from catlab.vae.vectors import metadata_of
from catlab.wording import count
from catlab.workspace.examples import default_preset
from catlab.workspace.record import Entry
from catlab.workspace.runs import (
    Run,
    changes_since,
    choose_colour,
    chosen_colour,
    live_runs,
    run_label,
    usable_runs,
)
from catlab.workspace.workspace import Workspace

MANY_NUMBERS = 1_000_000  # in an embedding: 11 MB as CSV
SHOWN = "run"  # in the address, which a reload keeps and a link to another page does not


def run_picker(
    workspace: Workspace, entries: list[Entry], current: Entry, brief: bool = False
) -> None:
    """Picking another run makes that the most recently used."""
    by_job = {each.job: each for each in sorted(entries, key=lambda each: -each.number)}
    table = f" on {current.table_name}" if brief else ""
    labels = {job: run_label(workspace, each).removesuffix(table) for job, each in by_job.items()}

    def pick(job: str) -> None:
        workspace.choose(by_job[job])
        let_go_of_run()

    options = {"options": list(labels), "format_func": labels.get, "label_visibility": "collapsed"}
    bound(st.selectbox, "Run", current.job, pick, "run", **options)


def let_go_of_run() -> None:
    """From here on, `choose_run` gives the most recently used run again."""
    st.query_params.pop(SHOWN, None)


def show_when_ready(entry: Entry) -> None:
    """`choose_run` gives this run as soon as it has ended."""
    st.query_params[SHOWN] = str(entry.number)


def watch_others(workspace: Workspace, shown: Entry | None) -> None:
    """Every live run but the one on screen, each with its own Stop."""
    for entry in live_runs(workspace):
        if entry != shown:
            with st.container(gap=None):
                st.caption(literal(run_label(workspace, entry)))
                watch(workspace, entry)


def colour_input(workspace: Workspace, run: Run, usual: str, **rest: Any) -> str:
    """The column that colours a run's table. A choice holds on every page."""
    colour = chosen_colour(workspace, run) or usual
    choose = partial(choose_colour, workspace, run.spec.table)
    bound(st.selectbox, "Colour by", colour, choose, "colour", options=list(run.spec.roles), **rest)
    return colour


def embedding_buttons(entry: Entry, run: Run) -> None:
    mime = NOT_GZIPPED if run.spec.rows * run.settings.latent_size > MANY_NUMBERS else None
    for label, suffix in [("Embedding as CSV", ".csv"), ("Embedding as Parquet", ".parquet")]:
        name, metadata = f"{run_stem(entry)}_embedding{suffix}", metadata_of(run.model())
        download_table(label, lambda: run.embedding().to_frame(), name, metadata, mime=mime)


def choose_run(
    workspace: Workspace,
    controls: DeltaGenerator,
    picture: DeltaGenerator,
    why: str = "A map needs an embedding",
) -> tuple[Entry, Run]:
    """The run to explore. With none, the page offers to train one and ends here.

    It stays on screen until the visitor picks another or leaves the page, whatever ends meanwhile.
    """
    usable, everything = usable_runs(workspace), workspace.entries("train")
    live = live_runs(workspace)
    with picture:
        watch_others(workspace, live[0] if live and not usable else None)
        if live and not usable:
            watch_training(workspace, live[0])
            st.stop()
    if not usable:
        if everything:
            watch_training(workspace, everything[0])
        ref = workspace.table_ref()
        st.info(explained(f"{why}, and you have not trained one yet."))
        label, settings = f"Train one on {ref.name}", VAESettings(default_preset(ref.id))
        action(label, lambda: workspace.train(ref, settings), type="primary")
        st.stop()

    shown = st.query_params.get(SHOWN)
    entry = next((each for each in usable if str(each.number) == shown), usable[0])
    if shown not in [str(each.number) for each in (entry, *live)]:
        st.query_params[SHOWN] = str(entry.number)
    with controls:
        run_picker(workspace, usable, entry, brief=True)
        run = Run(workspace.store, entry.job)
        workspace.store.table(run.spec.table, entry.table_name)  # if it is damaged, say which
        about = f"{count(len(run.table()), 'row')} of **{literal(entry.table_name)}**."
        if changes := changes_since(workspace, entry):
            about += f" :orange[{literal(changes)}]"
        if usable[0].number > entry.number:
            about += f" Run {usable[0].number} is ready too."
        st.caption(about)
    with picture:
        show_warnings(diagnose(run.history(), run.model().active_dimensions))
    return entry, run
