"""The Check tab: the suspects, each to be accepted or rejected, and the corrected table."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from catlab.cleaning.findings import KINDS
from catlab.jobs.kinds.repair import MAX_SUSPECTS, SCORES
from catlab.jobs.workspace import Workspace
from catlab.runs.cleaning import Review, has_result, repair_result
from catlab.ui.clean.shared import downloads, file_name, finished_job, show_validation_scores
from catlab.ui.downloads import download_table
from catlab.ui.form import Form
from catlab.ui.terms import explained, meaning, show_terms
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action
from catlab.wording import count

ALL = "all"
PURPOSE = (
    "Check looks for numbers far from the rest, fillers such as −999, text among numbers, typos, "
    "and rows that break a rule which the others keep. A masked VAE adds the cells that do not "
    "fit their row. You decide which to change."
)
OUTDATED = "An earlier catlab made this list, and looked only for cells that do not fit their row."


def show(workspace: Workspace) -> None:
    job = finished_job(workspace, "Check the table", explained(PURPOSE, "VAE"))
    review = Review(workspace, job.job)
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
            show_validation_scores(repair_result(workspace.store, job.job, SCORES))
        show_terms("VAE", "level")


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


def _suspects(review: Review, cells: pd.DataFrame, job: str) -> None:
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


def _decisions(workspace: Workspace, review: Review, cells: pd.DataFrame) -> None:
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
