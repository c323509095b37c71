"""Choosing a run, on the pages that need one."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.ui.jobs import watch
from catlab.ui.terms import explained
from catlab.ui.text import literal, show_warnings
from catlab.ui.train.player import watch_training
from catlab.ui.widgets import action, bound
from catlab.vae.history import diagnose
from catlab.vae.settings import VAESettings
from catlab.wording import count
from catlab.workspace.examples import default_preset
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run, changes_since, run_label, usable_runs
from catlab.workspace.workspace import Workspace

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
    if everything and everything[0] not in usable and workspace.status(everything[0]).is_live:
        with picture:
            (watch if usable else watch_training)(workspace, everything[0])
        if not usable:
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
    if str(entry.number) != shown:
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
