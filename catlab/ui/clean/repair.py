"""Fill and Check. They work on the Data page's table, and share one job."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from catlab.charts import palette
from catlab.charts.repair import anomaly_bars, validation_bars
from catlab.decoding.filling import Filled, check_guessable, has_fillable_blanks, no_guesses
from catlab.decoding.validation import advice, scores_text
from catlab.jobs.kinds.repair import GUESSES, ODD, SCORES
from catlab.jobs.workspace import Workspace
from catlab.runs.decoding import repair_result, repairing, start_repair
from catlab.ui import plot
from catlab.ui.downloads import download_table, table_stem
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.wording import count

SHOWN_ROWS = 200


def fill(workspace: Workspace) -> None:
    ref = workspace.table_ref()
    table, stem = workspace.table(ref), table_stem(ref.name)
    if not has_fillable_blanks(table):
        st.info(literal(" ".join(Filled(table, no_guesses()).summary)))
        return
    result = _results(workspace, "Fill the blanks", "guesses each blank from the rest of its row")
    filled = Filled(table, result(GUESSES))
    left, right = st.columns([1, 1.5], gap="large")
    with left:
        _validation_scores(result(SCORES))
    with right:
        st.markdown(literal(" ".join(filled.summary)))
        st.dataframe(_marked(*filled.preview(SHOWN_ROWS)))
        st.caption(
            "Filled cells are coloured, and say how sure the model is: of that very level, or "
            "that a number or date is within 10 percentiles. Orange is under 50%."
        )
        with st.container(horizontal=True):
            download_table("Download the filled table", filled.to_frame, f"{stem}_filled.csv")
            download_table("Download the guesses", lambda: filled.guesses, f"{stem}_guesses.csv")


def check(workspace: Workspace) -> None:
    result = _results(workspace, "Find the odd cells", "finds the cells that do not fit their row")
    cells, stem = result(ODD), table_stem(workspace.table_ref().name)
    left, right = st.columns([1.2, 1], gap="large")
    with left:
        st.markdown("**The oddest cells**, each with what the model would have written")
        plot.show(anomaly_bars(cells), "odd")
        st.caption(
            "The anomaly score is log(a value's share of its column / its chance given the "
            "rest of the row). At 4.6, the row makes it 100 times less likely. Odd is not "
            "always wrong."
        )
        download_table("Download the odd cells", lambda: cells, f"{stem}_odd_cells.csv")
        score = st.column_config.NumberColumn("anomaly score", format="%.1f")
        st.dataframe(cells, hide_index=True, column_config={"surprise": score})
    with right:
        _validation_scores(result(SCORES))


def _results(workspace: Workspace, label: str, purpose: str) -> Callable[[str], pd.DataFrame]:
    """The job's results by name. Until it is done, the page offers or watches it and ends here."""
    ref = workspace.table_ref()
    table, spec = workspace.table(ref), repairing(workspace, ref)
    model = "your current masked run" if spec.run else "a masked model of its own"
    st.caption(f"{count(len(table), 'row')} of **{literal(ref.name)}**, with {model}.")
    if not spec.run:
        check_guessable(table)
    if not (job := workspace.find(spec)):
        st.info(f"A masked VAE learns what goes with what, and then {purpose}.")
        action(label, lambda: start_repair(workspace, ref), type="primary")
        st.stop()
    if not watch(workspace, job):
        st.stop()
    return lambda name: repair_result(workspace.store, job.job, name)


def _validation_scores(report: pd.DataFrame) -> None:
    st.markdown("**Validation scores**, on cells that were hidden from training")
    if not report["cells"].any():
        st.info(literal(" ".join(advice(report))))
        return
    plot.show(validation_bars(report), "validation")
    with st.expander("The figures"):
        st.dataframe(scores_text(report), hide_index=True)
        st.caption(literal(" ".join(advice(report))))


def _marked(rows: pd.DataFrame, sure: pd.DataFrame) -> object:
    colours = sure.map(lambda each: palette.SKY if each >= 0.5 else palette.ORANGE)
    styles = ("background-color: " + colours + "66").where(sure.notna(), "")
    return rows.style.apply(lambda _: styles, axis=None)
