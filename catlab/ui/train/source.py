"""What the run on screen was computed from, and what to do if the table has changed since."""

import pandas as pd
import streamlit as st

from catlab.columns.inputs import Novelty
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace, misfit
from catlab.runs.labels import changes_since
from catlab.runs.run import Run, kept_model, usable_runs
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.wording import count, shorten


def notice(workspace: Workspace, entry: Entry) -> None:
    if changes := changes_since(workspace, entry):
        rows = count(Run(workspace.store, entry.job).spec.rows, "row")
        st.warning(
            f"This run and its downloads are of **{literal(entry.table_name)}** ({rows}). "
            f"{literal(changes)}",
            icon=":material/history:",
        )


def offer(workspace: Workspace, entry: Entry | None) -> None:
    """Unless the run on screen is of the present table, a model at hand can embed that."""
    ref = workspace.table_ref()
    if entry and Run(workspace.store, entry.job).spec.table == ref.id:
        return
    table, kept = workspace.table(ref), workspace.record.uploads.get("model")
    if kept and not misfit(kept_model(workspace.store, kept.id), table):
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
