"""The Compare page's results: which comparison, its verdict, and its scores."""

from functools import partial

import streamlit as st

from catlab.comparison.charts import comparison_scores, level_means, means_by_level
from catlab.comparison.jobs import CompareJob, results_in
from catlab.comparison.results import METRICS, SUBSETS, Results
from catlab.comparison.verdict import answer, details, remarks
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.table.charts import level_count_bars
from catlab.table.columns.kind import Holds
from catlab.table.review import summarise
from catlab.table.table import Table
from catlab.ui import plot, terms
from catlab.ui.compare import controls, explain, export
from catlab.ui.downloads import download_table
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.terms import explained
from catlab.ui.text import bullets, literal, show_warnings, showing_errors
from catlab.ui.widgets import bound, confirm, figure_table
from catlab.wording import figure, listing
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.workspace import Workspace

VIEWS = {"Seen and unseen": ["unseen", "seen"], "Leakage": ["all", "train"]}
INTRODUCTION = """
A model needs numbers, so an encoding turns each level of a category into some. One such number is
the level's mean of the target. Choose a target and press **Compare**, to see which encoding
predicts best on rows that the model was not trained on.
"""
READING = {
    "Seen and unseen": "{unseen:.1%} of test rows were unseen: they have a category that the "
    "training rows lack. Their bars are ± 1 sd over the folds.",
    "Leakage": "A model does better on its own training rows. Where one encoding's gap is much "
    "wider than the others', suspect leakage. Bars are ± 1 sd over the folds.",
}


def show_comparison(workspace: Workspace, ref: TableRef, asked: CompareJob | None) -> None:
    """The comparison last started or picked. `asked` is the one that the controls stand at."""
    if not (entries := workspace.entries("compare")):
        _preview(workspace.table(ref), asked)
        return
    entry = _pick(workspace, entries)
    spec = workspace.spec(entry, CompareJob)
    if spec != asked:
        changed = f" ({listing(spec.differences(asked), at_most=3)})" if asked else ""
        st.caption(f":orange[The controls now ask something else{changed}.]")
    _outcome(workspace, entry)
    st.caption(explained(literal(spec.describe(workspace.store, entry.table_name))))


def _outcome(workspace: Workspace, entry: Entry) -> None:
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


def _preview(table: Table, asked: CompareJob | None) -> None:
    st.markdown(terms.explained(INTRODUCTION))
    if asked and asked.question.columns:
        with showing_errors():
            means = level_means(table, asked.question, asked.question.columns[0])
            st.markdown(f"**{literal(means.title)}**")
            plot.show(means_by_level(means), "means")
    elif levels := _levels(table):
        st.markdown("**The more levels a column has, the more its encoding matters**")
        plot.show(level_count_bars(levels), "levels")


def _levels(table: Table) -> dict[str, int]:
    """Of each column of categories, as the Data page counts them."""
    categories = table.holding(Holds.LEVELS)
    return {each.name: each.levels for each in summarise(table) if each.name in categories}


def _pick(workspace: Workspace, entries: list[Entry]) -> Entry:
    """The first of `entries` is the current one. Picking another makes that the current one."""
    current, labels = entries[0], _labels(workspace, entries)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        bound(
            st.selectbox,
            "Comparison",
            next(label for label, entry in labels.items() if entry == current),
            lambda label: controls.come_back_to(workspace, labels[label]),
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
        first, *rest = map(literal, answer(results))
        st.markdown(explained(f"**{first}** {' '.join(rest)}"))
    show_warnings(results.warnings)
    panels = {
        "Scores": _scores,
        "Details": _details,
        "Explain": explain.show_explanation,
        "Export": export.show_exports,
    }
    Form(workspace, f"comparison.{entry.job}").tabs(
        "tab", {name: partial(show, workspace, entry, results) for name, show in panels.items()}
    )


def _scores(workspace: Workspace, entry: Entry, results: Results) -> None:
    plot.show(comparison_scores(results, ["all"]), "scores")
    with st.container(horizontal=True, vertical_alignment="center"):
        export.download_winner(workspace, entry, results)
        st.caption(explained("Each dot is the mean over the folds, and its bar is ± 1 sd."))


def _one_against_another(workspace: Workspace, entry: Entry, results: Results) -> None:
    form, ranked = Form(workspace, f"comparison.{entry.job}"), results.ranked
    with st.container(horizontal=True, wrap=False):
        one = form.select("one", "Encoding", ranked, format_func=encoding_name)
        others = [each for each in ranked if each != one]
        other = form.select("other", "Against", others, format_func=encoding_name)
    figure_table(
        [
            {
                "On": SUBSETS[str(rows)].capitalize(),
                f"Lead in {METRICS[results.metric].name}": f"{gap['difference']:+z.3f}",
                "95% interval": f"{gap['low']:+z.3f} to {gap['high']:+z.3f}",
                "More than noise?": "Yes" if gap["is_clear"] else "No",
            }
            for rows, gap in results.differences(one, other).iterrows()
        ]
    )


def _details(workspace: Workspace, entry: Entry, results: Results) -> None:
    if sentences := details(results):
        st.markdown(explained(bullets(sentences)))
    if len(results.ranked) > 1:
        _one_against_another(workspace, entry, results)
    views = [
        view for view, subsets in VIEWS.items() if "unseen" not in subsets or _has_both(results)
    ]
    view = Form(workspace, "compare").select(
        "view", "View", views, st.segmented_control, required=True, label_visibility="collapsed"
    )
    plot.show(comparison_scores(results, VIEWS[view]), "details")
    reading = READING[view].format(unseen=results.unseen_share)
    st.caption(explained(reading))
    encodings = [ENCODINGS[encoding] for encoding in results.ranked]
    with st.expander("What each encoding is"):
        st.markdown(explained("\n".join(f"- **{each.name}.** {each.about}" for each in encodings)))
    with st.expander("All the figures"):
        _figures(entry, results)
    st.caption(
        explained(bullets([*remarks(results), *filter(None, (each.caveat for each in encodings))]))
    )


def _has_both(results: Results) -> bool:
    """Whether the seen and the unseen rows tell anything that all the test rows do not."""
    return results.has("unseen") and results.unseen_share < 1


def _figures(entry: Entry, results: Results) -> None:
    frame = results.to_frame().loc[results.ranked]
    parts = ("seen", "unseen") if _has_both(results) else ()
    figure_table(
        [
            {
                "Encoding": encoding_name(encoding),
                METRICS[results.metric].name: figure(row["score"], row["sd"]),
                **{part.title(): figure(row[part], row[f"{part}_sd"]) for part in parts},
                "Training": figure(row["train"]),
                "Time": f"{row['seconds']:.1f}\u00a0s",
            }
            for encoding, row in frame.iterrows()
        ]
    )
    download_table("Results as CSV", frame.reset_index, f"{export.download_stem(entry)}_scores.csv")
