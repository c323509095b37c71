"""The Explain tab: any category's encoding, as the formula with its own numbers."""

import streamlit as st

from catlab.comparison.charts import prior_reasons
from catlab.comparison.export import savable_encodings
from catlab.comparison.jobs import FitJob, fitted_encoder
from catlab.comparison.results import Results
from catlab.comparison.suggestions import worth_asking
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.encoders.explanation import Explanation, explain
from catlab.ui import plot
from catlab.ui.compare import new_entities
from catlab.ui.form import Form
from catlab.ui.jobs import finished
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.wording import count, quote
from catlab.workspace.record import Entry
from catlab.workspace.workspace import Workspace

FORMULA = (
    "The prior is a guess from what is known of the category apart from its rows. "
    "It counts for as many rows as the smoothing M."
)


def show_explanation(workspace: Workspace, entry: Entry, results: Results) -> None:
    able = [name for name, each in ENCODINGS.items() if each.explains]
    encoding = next((name for name in savable_encodings(results) if name in able), able[0])
    if encoding not in savable_encodings(results):
        lacking = f"Compare again with “{encoding_name(encoding)}” ticked: it can be explained."
        st.info(literal(results.unsavable.get(encoding, lacking)))
        return
    if not (job := finished(workspace, entry, FitJob(comparison=entry.job, encoding=encoding))):
        return
    encoder, form = fitted_encoder(workspace.store, job.job), Form(workspace, f"why.{entry.job}")
    key, given = encoder.encoder.entities.key, new_entities.given(workspace, entry, encoding)
    encoder, _ = encoder.knowing(*given.open(workspace.store, key))
    examples = worth_asking(encoder)
    with st.container(horizontal=True, wrap=False):
        column = form.select("column", "Column", list(examples))
        category = form.text(
            f"category.{column}", "Type any category, old or new", examples[column]
        )
        of_class = ""
        if len(encoder.classes) > 2:
            of_class = form.select(
                "class",
                "Class",
                ["", *encoder.classes],
                format_func=lambda name: name or "Its likeliest",
            )
    explanation = explain(encoder, column, category, of_class or None)
    for side, known in encoder.encoder.entities.sides.items():
        if column == key and explanation.category not in known:
            st.warning(
                literal(
                    f"{quote(explanation.category)} was not found in the {side}, so nothing from "
                    "there moves its prior. Check the spelling, or add it under Export."
                )
            )
    _formula(explanation)
    reasons, similar = st.columns([1, 1.15], gap="medium")
    with reasons:
        _reasons(explanation)
    with similar:
        _similar(explanation)


def _formula(explanation: Explanation) -> None:
    name = quote(explanation.category) if explanation.category else "A blank"
    rows = (
        f"has {count(explanation.rows, 'training row')}" if explanation.rows else "was never seen"
    )
    with st.container(key="formula"):
        st.markdown(literal(f"{name} {rows}. “Informed” estimates its {explanation.averaged}:"))
        mean = f"{explanation.mean:.4g}" if explanation.rows else r"\text{none}"
        m = f"{explanation.smoothing:g}"
        st.latex(
            r"\frac{\text{rows} \times \text{mean} + M \times \text{prior}}{\text{rows} + M} = "
            rf"\frac{{{explanation.rows} \times {mean} + {m} \times {explanation.prior:.4g}}}"
            rf"{{{explanation.rows} + {m}}} = \mathbf{{{explanation.encoding:.4g}}}"
        )
    st.caption(explained(FORMULA))


def _reasons(explanation: Explanation) -> None:
    if explanation.reasons.empty:
        st.markdown(f"**Its prior is the overall mean, {explanation.overall:.4g}**")
        st.caption("Nothing that is known of it has told the categories apart in training.")
        return
    st.markdown(
        f"**What moved its prior from {explanation.overall:.4g} to {explanation.prior:.4g}**"
    )
    plot.show(prior_reasons(explanation), "reasons")


def _similar(explanation: Explanation) -> None:
    alike = "nearest in meaning" if explanation.by_meaning else "most like it"
    st.markdown(f"**The known categories {alike}**")
    if explanation.similar.empty:
        st.caption("None has anything in common with it.")
        return
    st.caption("A similarity of 1 is the same, and 0 is nothing in common.")
    formats = {"Similarity": "%.2f", "Mean": "%.4g", "Encoding": "%.4g"}
    st.dataframe(
        explanation.similar.rename(columns=str.capitalize),
        hide_index=True,
        row_height=28,
        column_config={
            name: st.column_config.NumberColumn(format=each) for name, each in formats.items()
        },
    )
