"""The Compare page's results: which comparison, its verdict, and its scores."""

from functools import partial

import streamlit as st

from catlab.charts.comparison import comparison_scores
from catlab.comparison.results import METRICS, Results
from catlab.comparison.verdict import remarks, verdict
from catlab.encoders.registry import ENCODINGS, encoding_name
from catlab.jobs.kinds.compare import CompareJob, results_in
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.ui import plot
from catlab.ui.compare import explain, export
from catlab.ui.downloads import download_table
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.text import bullets, literal, show_warnings
from catlab.ui.widgets import bound, confirm, figure_table
from catlab.wording import figure, listing

VIEWS = {"Overall": ["all"], "Seen and unseen": ["unseen", "seen"], "Leakage": ["all", "train"]}
INTRODUCTION = """
Choose a target and press **Compare**. Each encoding feeds the same model over the same folds. It is
scored on all test rows, on those whose category training has **seen**, and on those whose category
is **unseen**.

Then see why any category, old or new, gets the number that it does, and export the winner to
encode tomorrow's rows.
"""


def show_comparison(workspace: Workspace, asked: CompareJob | None) -> None:
    """The comparison last started or picked. `asked` is the one that the controls stand at."""
    if not (entries := workspace.entries("compare")):
        st.info(INTRODUCTION)
        return
    entry = _pick(workspace, entries)
    spec = workspace.spec(entry, CompareJob)
    about = literal(spec.describe(workspace.store, entry.table_name))
    if spec != asked:
        changed = f" ({listing(spec.differences(asked), at_most=3)})" if asked else ""
        about += f" :orange[The controls now ask something else{changed}.]"
    st.markdown(f":small[{about}]")

    def draw() -> None:
        if (so_far := results_in(workspace.progress(entry))) and so_far.encodings:
            plot.show(comparison_scores(so_far, ["all"]), "scores")

    if not watch(workspace, entry, draw):
        return
    if workspace.status(entry).state == "stopped":
        st.markdown(":orange[Stopped early: only the encodings that had finished are shown.]")
    if (results := results_in(workspace.progress(entry))) and results.encodings:
        _report(workspace, entry, results)
    elif results:
        show_warnings(results.warnings)


def _pick(workspace: Workspace, entries: list[Entry]) -> Entry:
    """The first of `entries` is the current one. Picking another makes that the current one."""
    current, labels = entries[0], _labels(workspace, entries)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        bound(
            st.selectbox,
            "Comparison",
            next(label for label, entry in labels.items() if entry == current),
            lambda label: workspace.choose(labels[label]),
            "comparison",
            options=list(labels),
            label_visibility="collapsed",
        )
        confirm(
            "Delete",
            f"Delete comparison {current.number}, with the encoders fitted for it?",
            lambda: workspace.delete(current),
            current.job,
        )
    return current


def _labels(workspace: Workspace, entries: list[Entry]) -> dict[str, Entry]:
    """The latest first. Those that a summary does not tell apart also say how they differ."""
    specs = {entry: workspace.spec(entry, CompareJob) for entry in entries}
    summaries = {entry: _summary(entry, spec) for entry, spec in specs.items()}
    labels = {}
    for entry in sorted(entries, key=lambda each: -each.number):
        alike = [specs[other] for other in entries if summaries[other] == summaries[entry]]
        words = "; ".join([summaries[entry], *specs[entry].distinctions(alike)])
        labels[f"Comparison {entry.number}: {words}"] = entry
    return labels


def _summary(entry: Entry, spec: CompareJob) -> str:
    question = spec.question
    return ", ".join([f"{question.aim} in {entry.table_name}", question.split_words, *spec.sides])


def _report(workspace: Workspace, entry: Entry, results: Results) -> None:
    with st.container(border=True, key="verdict"):
        first, *rest = verdict(results)
        st.markdown(f"**{literal(first)}**\n{bullets(rest)}")
    show_warnings(results.warnings)
    panels = {"Scores": _scores, "Explain": explain.show_explanation, "Export": export.show_exports}
    Form(workspace, f"comparison.{entry.job}").tabs(
        "tab", {name: partial(show, workspace, entry, results) for name, show in panels.items()}
    )


def _scores(workspace: Workspace, entry: Entry, results: Results) -> None:
    view = Form(workspace, "compare").select(
        "view",
        "View",
        list(VIEWS),
        st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    plot.show(comparison_scores(results, VIEWS[view]), "scores")
    st.caption(
        f"Bars are ± 1 sd over the folds. {results.unseen_share:.1%} of test rows were unseen: "
        "they have a category that the training rows lack."
    )
    frame = results.to_frame().sort_values("score", ascending=False)
    figure_table(
        [
            {
                "Encoding": encoding_name(encoding),
                METRICS[results.metric]: figure(row["score"], row["sd"]),
                "Seen": figure(row["seen"], row["seen_sd"]),
                "Unseen": figure(row["unseen"], row["unseen_sd"]),
                "Training": figure(row["train"]),
                "Time": f"{row['seconds']:.1f}\u00a0s",
            }
            for encoding, row in frame.iterrows()
        ]
    )
    caveats = [
        ENCODINGS[encoding].caveat for encoding in results.encodings if ENCODINGS[encoding].caveat
    ]
    st.caption(bullets([*remarks(results), *caveats]))
    with st.expander("What each encoding is"):
        st.markdown(
            "\n".join(
                f"- **{ENCODINGS[encoding].name}.** {ENCODINGS[encoding].about}"
                for encoding in results.encodings
            )
        )
    download_table("Results as CSV", frame.reset_index, f"{export.download_stem(entry)}_scores.csv")
