"""What Check and Fill share: one job on the Data page's table, its scores, and the download."""

import pandas as pd
import streamlit as st

from catlab.charts.repair import validation_bars
from catlab.decoding.validation import advice, scores_text
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.runs.cleaning import Original, Review, repairing, start_repair
from catlab.ui import plot
from catlab.ui.downloads import download, download_table, table_stem
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.wording import count


def finished_job(workspace: Workspace, label: str, purpose: str) -> Entry:
    """Until the job is done, the page offers or watches it and ends here."""
    ref = workspace.table_ref()
    table, spec = workspace.table(ref), repairing(workspace, ref)
    model = ", with your current masked run" if spec.run else ""
    st.caption(f"{count(len(table), 'row')} of **{literal(ref.name)}**{model}.")
    if not (job := workspace.find(spec)):
        st.info(purpose)
        action(label, lambda: start_repair(workspace, ref), type="primary")
        st.stop()
    if not watch(workspace, job):
        st.stop()
    return job


def file_name(workspace: Workspace, what: str, suffix: str = ".csv") -> str:
    return f"{table_stem(workspace.table_ref().name)}_{what}{suffix}"


def downloads(workspace: Workspace, review: Review) -> None:
    """One table with the accepted corrections and the filled blanks, and one log of both."""
    original, fills = Original(workspace), len(review.guesses)
    label = f"Leave the {count(fills, 'blank')} unfilled"
    with_fills = fills > 0 and not Form(workspace, "clean").toggle("unfilled", label)
    corrections = len(review.corrections)
    is_unchanged = not (corrections or with_fills)
    about = f"{count(corrections, 'correction')} and {count(fills * with_fills, 'filled blank')}"
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            "Download the cleaned table",
            lambda: original.changed(review.changes(with_fills)),
            file_name(workspace, "cleaned", original.suffix),
            as_it_is=original.is_kept,
            help="Your file as it came, but for these cells." if original.is_kept else None,
            type="primary",
            disabled=is_unchanged,
        )
        download_table(
            "Download the log of changes",
            lambda: review.log(with_fills),
            file_name(workspace, "changes"),
            disabled=is_unchanged,
        )
        st.markdown(f"With **{about}**")


def show_validation_scores(report: pd.DataFrame) -> None:
    st.markdown("**Validation scores**, on cells that were hidden from training")
    if not report["cells"].any():
        st.info(literal(" ".join(advice(report))))
        return
    plot.show(validation_bars(report), "validation")
    with st.expander("The figures"):
        st.dataframe(scores_text(report), hide_index=True)
        st.caption(literal(" ".join(advice(report))))
