"""The Fill tab: the table with a guess in each blank."""

import pandas as pd
import streamlit as st

from catlab.charts import palette
from catlab.decoding.checking import ONLY_COUNTED
from catlab.decoding.filling import Filled, check_guessable, has_fillable_blanks, no_guesses
from catlab.errors import CatlabError
from catlab.jobs.kinds.repair import GUESSES, NOTES, SCORES
from catlab.jobs.workspace import Workspace
from catlab.runs.cleaning import Review, has_result, repair_result, repairing
from catlab.ui.clean.shared import downloads, finished_job, show_validation_scores
from catlab.ui.terms import explained
from catlab.ui.text import literal

SHOWN_ROWS = 200
PURPOSE = "A masked VAE learns what goes with what, and then guesses each blank from its row."


def show(workspace: Workspace) -> None:
    ref, store = workspace.table_ref(), workspace.store
    table = workspace.table(ref)
    if not has_fillable_blanks(table):
        st.info(literal(" ".join(Filled(table, no_guesses()).summary)))
        return
    if not repairing(workspace, ref).run:
        check_guessable(table)
    job = finished_job(workspace, "Fill the blanks", explained(PURPOSE, "VAE")).job
    if not has_result(store, job, GUESSES):
        raise CatlabError(repair_result(store, job, NOTES)["note"][0].removeprefix(ONLY_COUNTED))
    review = Review(workspace, job)
    filled = Filled(table, review.guesses)
    left, right = st.columns([1, 1.5], gap="large")
    with left:
        show_validation_scores(repair_result(store, job, SCORES))
    with right:
        st.markdown(literal(" ".join(filled.summary)))
        st.dataframe(_marked(*filled.preview(SHOWN_ROWS)))
        about = (
            "Filled cells are coloured. A number has the range that holds it with a chance of 80%. "
            "A level has the chance that it is right, in orange if that is under 50%."
        )
        st.caption(explained(about, "level"))
        downloads(workspace, review)


def _marked(rows: pd.DataFrame, sure: pd.DataFrame) -> object:
    colours = sure.map(lambda each: palette.SKY if each >= 0.5 else palette.ORANGE)
    styles = ("background-color: " + colours + "66").where(sure.notna(), "")
    return rows.style.apply(lambda _: styles, axis=None)
