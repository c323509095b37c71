"""The Compare page's results: which comparison, its verdict, and its scores."""

import streamlit as st

from catlab.charts.comparison import comparison_scores
from catlab.comparison.results import METRICS, Results
from catlab.comparison.run import FOLDS_AT_ONCE
from catlab.comparison.verdict import remarks, verdict
from catlab.encoders.arms import ARMS, arm_name
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.stored import unpack
from catlab.ui import plot
from catlab.ui.compare import explain, export
from catlab.ui.downloads import download_table
from catlab.ui.jobs import Progress, watch
from catlab.ui.text import bullets, literal, show_warnings
from catlab.ui.widgets import confirm, figure_table
from catlab.wording import count, duration, figure, listing

VIEWS = {"Overall": ["all"], "Seen and unseen": ["unseen", "seen"], "Leakage": ["all", "train"]}
INTRODUCTION = """
Choose a target and press **Compare**. Each encoding feeds the same model over the same folds. It is
scored on all test rows, on those whose category training has **seen**, and on those whose category
is **unseen**.

Then see why any category, old or new, gets the number that it does, and export the winner to
encode tomorrow's rows.
"""


def show_comparison(workspace: Workspace, asked: Comparing | None) -> None:
    """The comparison last started or picked. `asked` is the one that the controls stand at."""
    if not (entries := workspace.entries("compare")):
        st.info(INTRODUCTION)
        return
    entry = _pick(workspace, entries)
    spec = workspace.spec(entry, Comparing)
    about = literal(spec.describe(workspace.store, entry.table_name))
    if spec != asked:
        changed = f" ({listing(spec.differences(asked), at_most=3)})" if asked else ""
        about += f" :orange[The controls now ask something else{changed}.]"
    st.markdown(f":small[{about}]")

    def draw() -> None:
        if so_far := _results(workspace, entry):
            plot.show(comparison_scores(so_far, ["all"]), "scores")

    if not watch(workspace, entry, lambda: _progress(workspace, entry, spec), draw):
        return
    if workspace.status(entry).state == "stopped":
        st.markdown(":orange[Stopped early: only the encodings that had finished are shown.]")
    if results := _results(workspace, entry):
        _report(workspace, entry, results)
    elif saved := workspace.progress(entry):
        show_warnings(saved["results"]["warnings"])


def _pick(workspace: Workspace, entries: list[Entry]) -> Entry:
    """The first of `entries` is the current one. Picking another makes that the current one."""
    current, key = entries[0], f"comparison.{entries[0].job}.{len(entries)}"
    labels = _labels(workspace, entries)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Comparison",
            list(labels),
            list(labels.values()).index(current),
            key=key,
            on_change=lambda: workspace.choose(labels[st.session_state[key]]),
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
    specs = {entry: workspace.spec(entry, Comparing) for entry in entries}
    summaries = {entry: _summary(entry, spec) for entry, spec in specs.items()}
    labels = {}
    for entry in sorted(entries, key=lambda each: -each.number):
        alike = [specs[other] for other in entries if summaries[other] == summaries[entry]]
        words = "; ".join([summaries[entry], *specs[entry].distinctions(alike)])
        labels[f"Comparison {entry.number}: {words}"] = entry
    return labels


def _summary(entry: Entry, spec: Comparing) -> str:
    question = spec.question
    return ", ".join([f"{question.aim} in {entry.table_name}", question.split_words, *spec.sides])


def _results(workspace: Workspace, entry: Entry) -> Results | None:
    saved = workspace.progress(entry)
    return unpack(Results, saved["results"]) if saved and saved["results"]["arms"] else None


def _progress(workspace: Workspace, entry: Entry, spec: Comparing) -> Progress:
    saved, finished = workspace.progress(entry), _results(workspace, entry)
    if not saved or not finished:
        return (saved["done"] if saved else 0.0), "Comparing: the first encoding"
    work = finished.to_frame()["seconds"].mean() * len(spec.question.arms or ()) / FOLDS_AT_ONCE
    done, left = count(len(finished.arms), "encoding"), work * (1 - saved["done"])
    return saved["done"], f"Comparing: {done} done, roughly {duration(left)} left"


def _report(workspace: Workspace, entry: Entry, results: Results) -> None:
    with st.container(border=True, key="verdict"):
        first, *rest = verdict(results)
        st.markdown(f"**{literal(first)}**\n{bullets(rest)}")
    show_warnings(results.warnings)
    scores, explaining, exporting = st.tabs(
        ["Scores", "Explain", "Export"], key=f"tab.{entry.job}", on_change="rerun"
    )
    with scores:
        _scores(entry, results)
    if explaining.open:  # each of these starts a job, so it waits until it is looked at
        with explaining:
            explain.show_explanation(workspace, entry, results)
    if exporting.open:
        with exporting:
            export.show_exports(workspace, entry, results)


def _scores(entry: Entry, results: Results) -> None:
    view = st.segmented_control(
        "View", list(VIEWS), default="Overall", required=True, label_visibility="collapsed"
    )
    plot.show(comparison_scores(results, VIEWS[str(view)]), "scores")
    st.caption(
        f"Bars are ± 1 sd over the folds. {results.unseen_share:.1%} of test rows were unseen: "
        "they have a category that the training rows lack."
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
    caveats = [ARMS[arm].caveat for arm in results.arms if ARMS[arm].caveat]
    st.caption(bullets([*remarks(results), *caveats]))
    with st.expander("What each encoding is"):
        st.markdown("\n".join(f"- **{ARMS[arm].name}.** {ARMS[arm].about}" for arm in results.arms))
    download_table("Results as CSV", frame.reset_index, f"{export.download_stem(entry)}_scores.csv")
