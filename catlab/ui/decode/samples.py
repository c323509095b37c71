"""New rows drawn from the model, beside the real ones."""

import math
from dataclasses import replace

import streamlit as st

from catlab.charts import palette
from catlab.charts.samples import distributions, pair_grid
from catlab.decoding.sampler import ONLY_THE_PRIOR, SampleSettings
from catlab.decoding.samples import Likeness, strength
from catlab.embedding.settings import VAESettings
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.maps.key_columns import key_columns
from catlab.runs.run import Run
from catlab.settings import specs
from catlab.ui import plot
from catlab.ui.decode.choosing import open_tab
from catlab.ui.downloads import download_table, run_stem
from catlab.ui.form import Form
from catlab.ui.runs import let_go_of_run
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import action

MAX_ROWS = 20_000  # these are drawn by the server itself; `sample` in Python has no such limit
ACROSS, PAIRS, SHOWN_ROWS = 3, 3, 100
SOURCES = {"rows": "Where the rows lie", "prior": "The prior, N(0, I)"}
ROOMY_SIZE = 8  # latent dimensions, with which the deep preset's samples are near their best


def show(workspace: Workspace) -> None:
    entry, decoding, form, controls, picture = open_tab(workspace)
    run = decoding.run
    with controls:
        settings = _settings(form, run)
        samples, likeness = decoding.samples(settings), decoding.likeness(settings)
        columns = {each.name: each for each in likeness.columns}
        keys = [name for name in key_columns(run.table()) if name in columns]
        first = list(dict.fromkeys([*keys[: ACROSS - 1], *likeness.telling_columns]))[:ACROSS]
        shown = form.several("columns", "Columns", list(columns), first)
        name = f"{run_stem(entry)}_samples.csv"
        download_table("Download the samples", lambda: samples.written, name)
        st.caption("Ids, tags and free text are never made up.")
    with picture:
        _verdict(likeness)
        if likeness.can_be_told:
            _way_out(workspace, entry, run, settings)
        for start in range(0, len(shown), ACROSS):
            for place, name in zip(st.columns(ACROSS), shown[start:], strict=False):
                with place:
                    st.caption(f"**{literal(name)}**")
                    plot.show(distributions(columns[name]), f"sample.{shown.index(name)}")
        st.caption(literal(" ".join(likeness.summary)))
        _pairs(likeness)
        st.dataframe(samples.written.head(SHOWN_ROWS), hide_index=True)


def _settings(form: Form, run: Run) -> SampleSettings:
    spec, source = specs(SampleSettings), "prior"
    if run.model().population:
        how = (
            "A sample is a random point z of the latent space, decoded. The prior also has places "
            "where no row lies, and there the decoder can only guess. Either way, each column's "
            "chances are then adjusted to the one column that it depends on most."
        )
        label = spec["source"].label
        source = form.select(
            "source", label, list(SOURCES), st.radio, format_func=SOURCES.get, help=how
        )
    else:
        st.caption(explained(ONLY_THE_PRIOR, "prior"))
    rows = replace(spec["rows"], high=MAX_ROWS)
    return SampleSettings(
        rows.check(form.number("rows", rows)), form.number("seed", spec["seed"]), source
    )


def _verdict(likeness: Likeness) -> None:
    if math.isnan(likeness.auc):
        st.markdown("There are too few rows to test whether samples can be told from real ones.")
        return
    verdict = (
        f"**{likeness.verdict}** A classifier that tries has an AUC of {likeness.auc:.2f}, where "
        f"0.5 is guessing. On real rows with each column shuffled, it gets "
        f"{likeness.shuffled_auc:.2f}."
    )
    (st.warning if likeness.is_poor else st.markdown)(explained(verdict, "sample", "AUC"))


def _way_out(workspace: Workspace, entry: Entry, run: Run, settings: SampleSettings) -> None:
    """What to try first for better samples."""
    better = VAESettings("deep", latent_size=ROOMY_SIZE, weights=run.settings.weights)
    is_deep = run.settings.preset == better.preset

    def train() -> None:
        workspace.train(run.table_ref(entry), better)
        let_go_of_run()

    if is_deep and run.settings.latent_size >= ROOMY_SIZE and run.model().population:
        st.caption(
            "Try drawing z from where the rows lie."
            if settings.source == "prior"
            else "More epochs may help. Exact rules between columns, such as a total and its "
            "parts, are never kept exactly."
        )
        return
    why = (
        "A larger latent size holds more of each row."
        if is_deep
        else "The deep preset may draw better samples."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        action(f"Train deep with latent size {ROOMY_SIZE}", train)
        st.caption(explained(why, "preset", "latent size"))


def _pairs(likeness: Likeness) -> None:
    if likeness.pairs:
        st.markdown(
            "**The strongest pairs of columns.** A strength of 1 means one fixes the other."
        )
    for number, pair in enumerate(likeness.pairs[:PAIRS]):
        sides = [("Real", pair.real, palette.BLUE), ("Sampled", pair.sampled, palette.ORANGE)]
        for place, (name, joint, colour) in zip(st.columns(2), sides, strict=True):
            with place:
                st.caption(f"{name}: strength {strength(joint):.2f}")
                plot.show(pair_grid(pair, joint, colour, name), f"pair.{number}.{name}")
