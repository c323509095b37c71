"""The Compare page's results."""

from typing import Any

import pandas as pd
import streamlit as st

from catlab.charts.comparison import comparison_scores
from catlab.comparison.question import Question
from catlab.comparison.results import METRICS, Results
from catlab.comparison.run import FOLDS_AT_ONCE
from catlab.comparison.snippet import python_snippet
from catlab.comparison.verdict import verdict
from catlab.encoders.arms import ARMS, arm_name
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.kinds.encode import ENCODED, Encoding
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.tables.export import file_stem, to_bytes
from catlab.tables.table import Table
from catlab.ui import plot
from catlab.ui.jobs import Progress, watch
from catlab.ui.text import bullets, literal, show_warnings
from catlab.ui.widgets import action, download, download_table, figure_table
from catlab.wording import count, duration, figure, listing, quote

VIEWS = {"Overall": ["all"], "Seen and unseen": ["unseen", "seen"], "Leakage": ["all", "train"]}
INTRODUCTION = """
Choose a target and press **Compare**. Each encoding feeds the same gradient-boosted model over the
same folds. It is scored on all rows, on rows whose category training has **seen**, and on rows
whose category is **unseen**.
"""


def latest_comparison(workspace: Workspace, asked: dict[str, Any]) -> None:
    if not (entries := workspace.entries("compare")):
        st.info(INTRODUCTION)
        return
    entry = entries[0]
    spec = workspace.spec(entry, Comparing)
    question = spec.question
    about = literal(_describe(question, entry))
    if spec.table != asked["table"] or any(
        getattr(question, k) != (tuple(v) if isinstance(v, list) else v)
        for k, v in asked["question"].items()
    ):
        about += " :orange[The controls now ask something else. Press Compare to answer that.]"
    st.markdown(about)

    def results() -> Results | None:
        saved = workspace.progress(entry)
        return Results(**saved["results"]) if saved and saved["results"]["arms"] else None

    def progress() -> Progress:
        saved, finished = workspace.progress(entry), results()
        if not saved or not finished:
            return (saved["done"] if saved else 0.0), "Comparing: the first encoding"
        work = finished.to_frame()["seconds"].mean() * len(question.arms or ()) / FOLDS_AT_ONCE
        left = work * (1 - saved["done"])
        done = count(len(finished.arms), "encoding")
        return saved["done"], f"Comparing: {done} done, roughly {duration(left)} left"

    def draw() -> None:
        if so_far := results():
            _chart(so_far, ["all"])

    if not watch(workspace, entry, progress, draw):
        return
    if workspace.status(entry).state == "stopped":
        st.markdown(":orange[Stopped early: only the encodings that had finished are shown.]")
    if found := results():
        _report(workspace, entry, found)
        _downloads(workspace, entry, question, found)


def _describe(question: Question, entry: Entry) -> str:
    target = quote(question.target)
    if question.above is not None:
        target += f" above {question.above:g}"
    elif question.positive is not None:
        target += f" = {quote(question.positive)}"
    split = "random folds"
    if question.group:
        split = f"folds grouped by {quote(question.group)}"
    elif question.time:
        split = f"folds in order of {quote(question.time)}"
    elif question.hold_out is not None:
        split = "draws of held-out categories"
    columns = listing(map(quote, question.columns or ()), at_most=3)
    return (
        f"Predicting {target} in {entry.table_name} from {columns}, over {question.folds} {split}."
    )


def _chart(results: Results, subsets: list[str]) -> None:
    plot.show(comparison_scores(results, subsets), "scores")


def _report(workspace: Workspace, entry: Entry, results: Results) -> None:
    show_warnings(results.warnings)
    with st.container(border=True, key="verdict"):
        first, *rest = verdict(results)
        st.markdown(f"**{literal(first)}**\n{bullets(rest)}")
    view = st.segmented_control(
        "View", list(VIEWS), default="Overall", required=True, label_visibility="collapsed"
    )
    _chart(results, VIEWS[str(view)])
    st.caption(
        f"Bars are ± 1 sd over the folds. {results.unseen_share:.1%} of test rows were unseen."
    )

    frame = results.to_frame().sort_values("score", ascending=False)

    figure_table(
        [
            {
                "Encoding": arm_name(arm),
                METRICS[results.metric]: figure(row["score"], row["sd"]),
                "Seen": figure(row["seen"], row["seen_sd"]),
                "Unseen": figure(row["unseen"], row["unseen_sd"]),
                "Training": figure(row["train"]),
                "Time": f"{row['seconds']:.1f}\u00a0s",
            }
            for arm, row in frame.iterrows()
        ]
    )
    notes = list(results.notes)
    if results.unseen_share in (0, 1):
        absent = "seen" if results.unseen_share else "unseen"
        notes.append(f"No test row was {absent}, so that score is undefined.")
    if "embedding" in results.arms:
        notes.append("The VAE knew the attributes of unseen entities, but never their labels.")
    st.caption(bullets(notes))
    with st.expander("What each encoding is"):
        st.markdown("\n".join(f"- **{ARMS[arm].name}.** {ARMS[arm].about}" for arm in results.arms))


def _downloads(workspace: Workspace, entry: Entry, question: Question, results: Results) -> None:
    frame = results.to_frame().sort_values("score", ascending=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        download_table("Results as CSV", frame.reset_index, "comparison.csv")
        arm = st.selectbox(
            "Encode the table with", list(frame.index), format_func=arm_name, width=220
        )
        spec = Encoding(comparison=entry.job, arm=arm)
        job = workspace.find(spec)
        if job is None:
            action("Encode", lambda: workspace.start(spec, entry.table_name, entry.synthetic))
    if job and watch(workspace, job, lambda: (0.5, "Encoding every row, cross-fitted")):
        path = workspace.store.job_folder(job.job) / ENCODED
        stem = f"{file_stem(entry.table_name.rsplit('.', 1)[0])}_{arm}"
        with st.container(horizontal=True):
            if path.exists():
                download(
                    "Encoded table as CSV",
                    lambda: to_bytes(pd.read_parquet(path), ".csv"),
                    f"{stem}.csv",
                )
                download("As Parquet", path.read_bytes, f"{stem}.parquet")
            else:
                action("Encode again", lambda: workspace.start_again(job))
    with st.expander("The same in Python"):
        _snippet(workspace, entry, question, arm)


def _snippet(workspace: Workspace, entry: Entry, question: Question, arm: str) -> None:
    """The code, and the files it reads: exact copies of what the comparison used."""
    spec, store = workspace.spec(entry, Comparing), workspace.store
    sources: dict[str, object] = {"roles": spec.changed_roles(store)}
    with st.container(horizontal=True):
        _table_copy(spec.open(store), "table.parquet")
        if embedding := spec.open_embedding(store):
            name = sources["embedding"] = "embedding.parquet"
            download_table(name, embedding.to_frame, name, embedding.metadata)
        if attributes := spec.attributes:
            name = sources["attributes"] = "attributes.parquet"
            sources["attribute_roles"] = attributes.changed_roles(store)
            _table_copy(attributes.open(store), name)
    st.code(python_snippet(question, "table.parquet", arm, **sources), wrap_lines=True)


def _table_copy(table: Table, name: str) -> None:
    download_table(name, lambda: table.cells, name, {"decimal": table.facts.get("decimal")})
