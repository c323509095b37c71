"""The Train page's run: what it is of, the player, how it ended, and the quality card."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.archive import MODEL_FILE
from catlab.cache import bounded_cache
from catlab.table.charts import MAX_BARS
from catlab.table.columns.kind import Novelty
from catlab.theme.figures import Figure
from catlab.ui import plot
from catlab.ui.compare.controls import compare_with
from catlab.ui.downloads import download, run_stem
from catlab.ui.runs import colour_input, embedding_buttons, run_picker, watch_others
from catlab.ui.terms import explained
from catlab.ui.text import defer_notice, literal, show_warnings
from catlab.ui.train import form
from catlab.ui.train.notebook import notebook_button
from catlab.ui.train.player import watch_training
from catlab.ui.widgets import action, confirm
from catlab.vae.charts import quality_card
from catlab.vae.history import ROWS, diagnose
from catlab.vae.quality import SPANNED, TELLING_RUN, why_not_ahead
from catlab.vae.settings import VAESettings
from catlab.vae.support import has_tensorflow
from catlab.wording import count, duration, shorten
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run, changes_since, kept_model, usable_runs
from catlab.workspace.workspace import Workspace, misfit


def _downloads(entry: Entry, run: Run) -> None:
    with st.popover("Download", icon=":material/download:", key="train.download"):
        embedding_buttons(entry, run)
        about = "To embed new rows later. It holds the names of the table's levels, but no rows."
        download("Model", run.model_file, f"{run_stem(entry)}_model{MODEL_FILE.suffix}", help=about)
        notebook_button(entry, run)


def notice(workspace: Workspace, entry: Entry) -> None:
    if changes := changes_since(workspace, entry):
        rows = count(Run(workspace.store, entry.job).spec.rows, "row")
        st.warning(
            f"This run and its downloads are of **{literal(entry.table_name)}** ({rows}). "
            f"{literal(changes)}",
            icon=":material/history:",
        )


def offer(workspace: Workspace, entry: Entry | None) -> None:
    """Unless the run on screen is of the present table, a model that fits that can embed it."""
    ref = workspace.table_ref()
    table, kept = workspace.table(ref), workspace.record.uploads.get("model")
    why_not = kept and misfit(kept_model(workspace.store, kept.id), table)
    if kept and why_not:
        show_warnings([f"The model {kept.name} does not fit {ref.name}. {why_not}"])
        action("Put the model away", lambda: workspace.empty("model"), size="small")
    if entry and Run(workspace.store, entry.job).spec.table == ref.id:
        return
    if kept and not why_not:
        action(
            f"Apply the saved model {kept.name} to {ref.name}",
            lambda: workspace.apply_model(ref, workspace.file(kept), kept.name),
            type="primary",
        )
    if entry and entry in usable_runs(workspace):
        run = Run(workspace.store, entry.job)
        if not (kept and run.spec.model_name == kept.name) and not misfit(run.model(), table):
            action(
                f"Apply this run's model to {ref.name}",
                lambda: workspace.apply_model(ref, run.model_file()),
            )


def novelties(found: list[Novelty]) -> None:
    """A line per column and kind of novelty, with news first."""
    if not found:
        st.caption("Every cell is of a kind that the model met in training.")
        return
    rows = [
        (each.column, each.rows, each.what, shorten(each.example, 40), each.treatment)
        for each in sorted(found, key=lambda each: not each.is_news)
    ]
    frame = pd.DataFrame(rows, columns=["Column", "Rows", "With", "Such as", "What was done"])
    st.dataframe(frame, hide_index=True)


def latest_run(workspace: Workspace, entry: Entry | None, asked: VAESettings | None) -> None:
    if entry is None:
        offer(workspace, None)
        return
    run = Run(workspace.store, entry.job)
    colour = _bar(workspace, entry, run)
    with st.container():
        notice(workspace, entry)
        offer(workspace, entry)
        watch_others(workspace, entry)
    status = st.container()

    def again() -> None:
        if asked:  # or else the form says what is wrong with it
            form.train(workspace, asked)
            workspace.delete(entry)

    if watch_training(workspace, entry, colour, again, status):
        _ended(workspace, entry, run, status)
    elif workspace.status(entry).is_live:
        _how_to_read(run)
    else:
        status.caption("It starts on the present table, with what the form shows now.")


def _bar(workspace: Workspace, entry: Entry, run: Run) -> str:
    """Which run is shown, and in which column's colours. Returns that column."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        run_picker(workspace, workspace.entries("train"), entry)
        beside = st.container(width=260)
        confirm(
            "Delete",
            f"Delete run {entry.number}, its maps and its comparisons? This cannot be undone.",
            lambda: workspace.delete(entry),
            key=entry.job,
            icon=":material/delete:",
        )
    with beside:  # last, so that a run whose table is lost can still be deleted
        usual = run.training_colour(not workspace.status(entry).is_live)
        look = {"icon": ":material/palette:", "label_visibility": "collapsed"}
        return colour_input(workspace, run, usual, **look)


def _how_to_read(run: Run) -> None:
    rows = run.spec.rows
    text = "Each dot is a row" if rows <= ROWS else f"The dots are {ROWS:,} of the {rows:,} rows"
    if run.settings.latent_size == 2:
        text += " in the latent space. The dashed circles hold 39% and 86% of the prior."
    else:
        text += " in the latent space, flattened to two dimensions by PCA."
    text += " A colour stands for a level, or for a range of numbers."
    if not run.spec.loaded:
        text += (
            f" Point at a dot to see its path. The loss, which is reconstruction + "
            f"{run.settings.kl_weight:g} × KL, should fall from epoch to epoch. Reconstruction is "
            "what the decoder gets wrong, and KL is how much z tells it: near 0, z tells nothing. "
            "Validation rows are never trained on, so their loss is the fairer one."
        )
    st.expander("How to read this").markdown(explained(text))


def _ended(workspace: Workspace, entry: Entry, run: Run, status: DeltaGenerator) -> None:
    if not run.has_model:
        status.info("This run was stopped before it had any weights to keep.")
        return
    with status:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(explained(_summary(workspace, entry, run)), width="stretch")
            _downloads(entry, run)
            if st.button("See the map", type="primary", icon=":material/scatter_plot:"):
                st.switch_page("pages/explore.py")
        show_warnings(diagnose(run.history(), run.model().active_dimensions))
    if run.spec.loaded:
        novelties(run.novelties())
    _quality(workspace, entry, run)
    if not run.spec.loaded and (respelt := run.respellings()):
        with st.expander("Rare spellings that were read as other levels"):
            novelties(respelt)
    _how_to_read(run)


def _summary(workspace: Workspace, entry: Entry, run: Run) -> str:
    if run.spec.loaded:
        rows = count(run.spec.rows, "row")
        return f"The saved model has embedded {rows} of **{literal(entry.table_name)}**."
    history, is_stopped = run.history(), workspace.status(entry).state == "stopped"
    said = "**Stopped after" if is_stopped else "**Trained in"
    said += f" {duration(history.curve[-1].seconds if history.curve else 0)}.**"
    if best := history.best:
        said += f" The validation loss went from {history.curve[0].val_loss:.1f} to "
        said += f"{best.val_loss:.1f} by epoch {best.epoch:.0f}."
    return said


def _quality(workspace: Workspace, entry: Entry, run: Run) -> None:
    st.subheader("Is it any good?", anchor=False)
    with st.spinner("Scoring the embedding against plain PCA…"):
        quality = run.quality()
    st.markdown(explained(literal(quality.finding)))
    if quality.scores.empty:
        return
    plot.show(_card(run), "quality")
    st.caption(explained(quality.balance))
    if st.button("Use it as a feature", type="primary", icon=":material/arrow_forward:"):
        compare_with(workspace, entry)
        defer_notice(f"The embedding of run {entry.number} is joined. Choose a target to predict.")
        st.switch_page("pages/compare.py")
    with st.expander("How it is scored"):
        shown = f" The {MAX_BARS} widest gaps are shown." * (len(quality.scores) > MAX_BARS)
        about = (
            f"Among {count(quality.rows, 'row')}, each column is scored on how well a row's ten "
            "nearest neighbours agree with it. A line marks a gap beyond the sampling error. PCA "
            f"has the same columns, weights and number of dimensions.{shown} In the VAE's "
            f"{quality.latent_size} dimensions, {SPANNED:.0%} of the variance lies along "
            f"{count(quality.directions, 'direction')}."
        )
        st.markdown(explained(about))
        if quality.winner != "vae":
            st.markdown(explained(why_not_ahead(quality, run.model())))
            _offer_the_telling_run(workspace, entry, run)


@bounded_cache(64)
def _card(run: Run) -> Figure:
    return quality_card(run.quality())


def _offer_the_telling_run(workspace: Workspace, entry: Entry, run: Run) -> None:
    def start() -> None:
        form.fill(workspace, ref, TELLING_RUN)
        form.start(workspace, ref, TELLING_RUN)

    ref = run.table_ref(entry)
    is_that_run = run.settings == TELLING_RUN.for_table(run.spec.rows, run.spec.roles)
    is_done = workspace.status(entry).state == "done"
    if has_tensorflow() and not (is_that_run and is_done):
        label = f"Train {TELLING_RUN.preset} with {TELLING_RUN.latent_size} dimensions"
        action(label, start, icon=":material/play_arrow:")
