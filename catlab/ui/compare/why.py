"""Ask why: any category's encoding, as the formula with its own numbers."""

import streamlit as st

from catlab.charts.comparison import prior_reasons
from catlab.comparison.results import Results
from catlab.comparison.suggestions import worth_asking
from catlab.comparison.take_away import savable_arms
from catlab.encoders.why import Why, why
from catlab.jobs.kinds.fit import fitted_encoder
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.ui import plot
from catlab.ui.compare.follow_ups import fitted
from catlab.ui.compare.form import Form
from catlab.ui.text import literal
from catlab.wording import count, quote

ARM = "informed"


def ask_why(workspace: Workspace, entry: Entry, results: Results) -> None:
    if ARM not in savable_arms(results):
        lacking = (
            "Compare again with “Informed” among the encodings: it is the one that can say why."
        )
        st.info(literal(results.unsavable.get(ARM, lacking)))
        return
    if not (job := fitted(workspace, entry, ARM)):
        return
    encoder, form = fitted_encoder(workspace.store, job.job), Form(workspace, f"why.{entry.job}")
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
    answer = why(encoder, column, category, of_class or None)
    _formula(answer)
    reasons, similar = st.columns([1, 1.15], gap="medium")
    with reasons:
        _reasons(answer)
    with similar:
        _similar(answer)


def _formula(answer: Why) -> None:
    name = quote(answer.category) if answer.category else "A blank"
    rows = f"has {count(answer.rows, 'training row')}" if answer.rows else "was never seen"
    with st.container(key="formula"):
        st.markdown(literal(f"{name} {rows}. “Informed” estimates its {answer.averaged}:"))
        mean = f"{answer.mean:.4g}" if answer.rows else r"\text{none}"
        m = f"{answer.smoothing:g}"
        st.latex(
            r"\frac{\text{rows} \times \text{mean} + M \times \text{prior}}{\text{rows} + M} = "
            rf"\frac{{{answer.rows} \times {mean} + {m} \times {answer.prior:.4g}}}"
            rf"{{{answer.rows} + {m}}} = \mathbf{{{answer.encoding:.4g}}}"
        )


def _reasons(answer: Why) -> None:
    if answer.reasons.empty:
        st.markdown(f"**Its prior is the overall mean, {answer.overall:.4g}**")
        st.caption("Nothing that is known of it has told the categories apart in training.")
        return
    st.markdown(f"**What moved its prior from {answer.overall:.4g} to {answer.prior:.4g}**")
    plot.show(prior_reasons(answer), "reasons")


def _similar(answer: Why) -> None:
    st.markdown("**The known categories most like it**")
    if answer.similar.empty:
        st.caption("None has anything in common with it.")
        return
    formats = {"Similarity": "%.2f", "Mean": "%.4g", "Encoding": "%.4g"}
    st.dataframe(
        answer.similar.rename(columns=str.capitalize),
        hide_index=True,
        row_height=28,
        column_config={
            name: st.column_config.NumberColumn(format=each) for name, each in formats.items()
        },
    )
