"""The Clean page: the suspects to accept or reject, the filled blanks, and the cleaned table."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from catlab.clean.checking import ONLY_COUNTED
from catlab.clean.filling import Filled, check_guessable, has_fillable_blanks, no_guesses
from catlab.clean.findings import KINDS
from catlab.clean.jobs import GUESSES, MAX_SUSPECTS, NOTES, SCORES
from catlab.clean.validation import advice, scores_text, validation_bars
from catlab.errors import CatlabError
from catlab.theme import palette
from catlab.ui import plot
from catlab.ui.downloads import download, download_table, table_stem
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.terms import explained, meaning
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action
from catlab.wording import count
from catlab.workspace.clean import (
    Corrections,
    Original,
    clean_job,
    clean_result,
    has_result,
    start_cleaning,
)
from catlab.workspace.record import Entry
from catlab.workspace.workspace import Workspace

ALL = "all"
CHECKING = (
    "Check looks for numbers far from the rest, fillers such as −999, text among numbers, typos, "
    "and rows that break a rule which the others keep. A masked VAE adds the cells that do not "
    "fit their row. You decide which to change."
)
OUTDATED = "An earlier catlab made this list, and looked only for cells that do not fit their row."

SHOWN_ROWS = 200
FILLING = "A masked VAE learns what goes with what, and then guesses each blank from its row."


def finished_job(workspace: Workspace, label: str, purpose: str) -> Entry:
    """Until the job is done, the page offers or watches it and ends here."""
    ref = workspace.table_ref()
    table, spec = workspace.table(ref), clean_job(workspace, ref)
    model = ", with your current masked run" if spec.run else ""
    st.caption(f"{count(len(table), 'row')} of **{literal(ref.name)}**{model}.")
    if not (job := workspace.find(spec)):
        st.info(purpose)
        action(label, lambda: start_cleaning(workspace, ref), type="primary")
        st.stop()
    if not watch(workspace, job):
        st.stop()
    return job


def file_name(workspace: Workspace, what: str, suffix: str = ".csv") -> str:
    return f"{table_stem(workspace.table_ref().name)}_{what}{suffix}"


def downloads(workspace: Workspace, review: Corrections) -> None:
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


def show_check(workspace: Workspace) -> None:
    job = finished_job(workspace, "Check the table", explained(CHECKING))
    review = Corrections(workspace, job.job)
    if review.is_outdated:
        st.info(OUTDATED)
        action("Check again", lambda: workspace.start_again(job))
    if (every := review.cells).empty:
        st.success("No cell looks like a mistake.")
    else:
        cells = _of_one_kind(Form(workspace, "clean"), every)
        _suspects(review, cells, job.job)
        _decisions(workspace, review, cells)
    for note in review.notes:
        st.caption(literal(note))
    with st.expander("The kinds of mistake"):
        st.markdown(bullets(f"{kind.capitalize()}: {about}." for kind, about in KINDS.items()))
    if has_result(workspace.store, job.job, SCORES):
        with st.expander("How well the VAE knows each column"):
            show_validation_scores(clean_result(workspace.store, job.job, SCORES))


def _of_one_kind(form: Form, cells: pd.DataFrame) -> pd.DataFrame:
    first = "The first " if len(cells) == MAX_SUSPECTS else ""
    st.markdown(
        f"**{first}{count(len(cells), 'suspect')}**, the likeliest mistake first. An unusual value "
        "can still be true, so nothing changes until you tick it or type a correction."
    )
    counts = {ALL: len(cells)} | cells["kind"].value_counts().to_dict()
    kind = form.select(
        "kind",
        "Kind of mistake",
        [each for each in (ALL, *KINDS) if each in counts],
        st.pills,
        format_func=lambda each: f"{each.capitalize()} ({counts[each]:,})",
        label_visibility="collapsed",
    )
    return cells if kind == ALL else cells[cells["kind"] == kind]


def _suspects(review: Corrections, cells: pd.DataFrame, job: str) -> None:
    # The editor keeps its edits by position, so it starts afresh whenever they would be stale.
    key = f"suspects.{job}.{cells.index[0]}.{len(cells)}.{st.session_state.get('suspects.turn', 0)}"

    def take() -> None:
        edits = st.session_state[key]["edited_rows"]
        review.decide({cells.index[int(position)]: edit for position, edit in edits.items()})

    column = st.column_config
    columns: dict[str, Any] = {
        "accept": column.CheckboxColumn("Accept", width=80),
        "line": column.NumberColumn("Line", width=60, help="As a spreadsheet numbers it."),
        "column": "Column",
        "value": "Value",
        "suggestion": column.TextColumn(
            "Suggestion", help="You can type another. Left empty, it makes the cell blank."
        ),
        "kind": "Kind",
        "surprise": column.NumberColumn(
            "Score", width=55, format="%.1f", help=meaning("anomaly score")
        ),
        "reason": "Reason",
    }
    st.data_editor(
        cells[list(columns)],
        hide_index=True,
        column_config=columns,
        disabled=[name for name in columns if name not in ("accept", "suggestion")],
        key=key,
        on_change=take,
    )


def _decisions(workspace: Workspace, review: Corrections, cells: pd.DataFrame) -> None:
    def for_all(label: str, decide: Callable[[pd.DataFrame], None]) -> None:
        def do() -> None:
            decide(cells)
            st.session_state["suspects.turn"] = st.session_state.get("suspects.turn", 0) + 1

        action(label, do)

    with st.container(horizontal=True, vertical_alignment="center"):
        for_all("Accept all shown", review.accept_all)
        for_all("Reject all shown", review.reject_all)
        name = file_name(workspace, "suspects")
        download_table("Download the suspects", lambda: review.found, name)
    downloads(workspace, review)


def show_fill(workspace: Workspace) -> None:
    ref, store = workspace.table_ref(), workspace.store
    table = workspace.table(ref)
    if not has_fillable_blanks(table):
        st.info(literal(" ".join(Filled(table, no_guesses()).summary)))
        return
    if not clean_job(workspace, ref).run:
        check_guessable(table)
    job = finished_job(workspace, "Fill the blanks", explained(FILLING)).job
    if not has_result(store, job, GUESSES):
        raise CatlabError(clean_result(store, job, NOTES)["note"][0].removeprefix(ONLY_COUNTED))
    review = Corrections(workspace, job)
    filled = Filled(table, review.guesses)
    left, right = st.columns([1, 1.5], gap="large")
    with left:
        show_validation_scores(clean_result(store, job, SCORES))
    with right:
        st.markdown(literal(" ".join(filled.summary)))
        st.dataframe(_marked(*filled.preview(SHOWN_ROWS)))
        about = (
            "Filled cells are coloured. A number has the range that holds it with a chance of 80%. "
            "A level has the chance that it is right, in orange if that is under 50%."
        )
        st.caption(explained(about))
        downloads(workspace, review)


def _marked(rows: pd.DataFrame, sure: pd.DataFrame) -> object:
    colours = sure.map(lambda each: palette.SKY if each >= 0.5 else palette.ORANGE)
    styles = ("background-color: " + colours + "66").where(sure.notna(), "")
    return rows.style.apply(lambda _: styles, axis=None)
