"""The Train page's curves, quality card and explanation."""

import pandas as pd
import streamlit as st

from catlab.charts.columns import MAX_BARS
from catlab.charts.quality import quality_card
from catlab.embedding import architecture
from catlab.embedding.history import diagnose
from catlab.embedding.settings import VAESettings
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace, planned_inputs
from catlab.runs.run import Run
from catlab.ui import plot
from catlab.ui.runs import loss_curves, run_picker, watch_training
from catlab.ui.text import literal, show_warnings
from catlab.ui.train import downloads, form, source
from catlab.ui.widgets import confirm
from catlab.wording import count, duration

EXPLANATION = r"""
An **embedding** gives each row a short list of numbers, such that similar rows get similar lists.
The *encoder* squeezes a row $x$ into those numbers, and the *decoder* must rebuild the row.

**Sampling.** The encoder gives a mean $\mu$ and a spread $\sigma$, and the decoder sees only a
noisy draw, $z = \mu + \sigma\,\varepsilon$. Rows whose clouds overlap get mixed up, so the encoder
learns to put only similar rows side by side. The embedding is $\mu$; the standard preset also
stretches the axes where $\sigma$ is small, since those hold the most.

**KL** is the price of moving a row's cloud away from the standard normal, or of shrinking it:
$\tfrac12\sum(\mu^2 + \sigma^2 - 1 - \log\sigma^2)$. With too high a KL weight no information is
worth its price, and the latent space *collapses*.
"""


def latest_run(workspace: Workspace, asked: VAESettings | None) -> None:
    if not (entries := workspace.entries("train")):
        source.offer(workspace, None)
        st.info("Press **Train**, and the loss curves will be drawn here as it learns.")
        return
    entry = entries[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        run_picker(workspace, entries, entry)
        confirm(
            "Delete this run",
            f"Delete run {entry.number}, its maps and its comparisons? This cannot be undone.",
            lambda: workspace.delete(entry),
            key=entry.job,
            icon=":material/delete:",
        )
    with st.container():
        source.notice(workspace, entry)
        source.offer(workspace, entry)

    def again() -> None:
        if asked:  # or else the form says what is wrong with it
            form.train(workspace, asked)
            workspace.delete(entry)

    run = Run(workspace.store, entry.job)
    if watch_training(workspace, entry, again=again):
        _ended(workspace, entry, run)
    elif not workspace.status(entry).is_live:
        st.caption("It starts on the present table, with what the form shows now.")
        if run.history().curve:
            loss_curves(run.history())


def explanation(workspace: Workspace, asked: VAESettings | None) -> None:
    with st.expander("How a VAE works, and this one's layers"):
        st.markdown(EXPLANATION)
        if asked:
            ref = workspace.table_ref()
            layers = architecture.layers(planned_inputs(ref, workspace.table(ref), asked), asked)
            rows = [
                (each.name, each.inputs, each.outputs, f"{each.parameters:,}") for each in layers
            ]
            frame = pd.DataFrame(rows, columns=["Layer", "In", "Out", "Parameters"])
            st.table(frame, border="horizontal", hide_index=True)
            st.markdown(f"**{sum(each.parameters for each in layers):,} parameters** in all.")


def _ended(workspace: Workspace, entry: Entry, run: Run) -> None:
    if not run.has_model:
        st.info("This run was stopped before it had any weights to keep.")
        return
    history, model = run.history(), run.model()
    if run.spec.loaded:
        rows = count(run.spec.rows, "row")
        st.success(f"The saved model has embedded {rows} of **{literal(entry.table_name)}**.")
        source.novelties(run.novelties())
    else:
        stopped = workspace.status(entry).state == "stopped"
        seconds = duration(history.curve[-1].seconds if history.curve else 0)
        kept = "its latest weights"
        if best := history.best:
            kept = f"the best epoch, {best.epoch:.0f} of {history.planned_epochs}"
            kept += f" (validation loss {best.val_loss:.2f})"
        problems = diagnose(history, model.active_dimensions)
        summary = (
            f"{'Stopped after' if stopped else 'Trained in'} {seconds}. The embedding uses {kept}."
        )
        (st.markdown if problems else st.success)(summary)
        show_warnings(problems)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/explore.py", label="Explore the map", icon=":material/arrow_forward:")
        downloads.embedding_buttons(entry, run)
        downloads.model_button(entry, run)
    if history.curve:
        loss_curves(history)

    st.subheader("Is it any good?")
    with st.spinner("Scoring the embedding against plain PCA…"):
        quality = run.quality()
    st.markdown(literal(quality.verdict))
    if quality.scores.empty:
        return
    plot.show(quality_card(quality), "quality")
    shown = f" The {MAX_BARS} widest gaps are shown." if len(quality.scores) > MAX_BARS else ""
    st.caption(
        "How well each column of a row can be guessed from its ten nearest neighbours, among "
        f"{count(quality.rows, 'row')} of {len(run.table()):,}. A line marks a gap beyond the "
        f"sampling error. PCA has the same inputs and weights. {quality.active_dimensions} of "
        f"{quality.latent_size} latent dimensions are active.{shown}"
    )
