"""New rows drawn from the model, beside the real ones."""

from dataclasses import replace

import streamlit as st

from catlab.charts import palette
from catlab.charts.samples import distributions, pair_grid
from catlab.decoding.samples import Likeness, SampleSettings, strength
from catlab.jobs.workspace import Workspace
from catlab.maps.key_columns import key_columns
from catlab.settings import specs
from catlab.ui import plot
from catlab.ui.decode.choosing import open_tab
from catlab.ui.downloads import download_table, run_stem
from catlab.ui.text import literal

MAX_ROWS = 20_000  # these are drawn by the server itself; `sample` in Python has no such limit
ACROSS, PAIRS, SHOWN_ROWS = 3, 3, 100


def show(workspace: Workspace) -> None:
    entry, decoding, form, controls, picture = open_tab(workspace)
    with controls:
        rows = replace(specs(SampleSettings)["rows"], high=MAX_ROWS)
        settings = SampleSettings(
            rows.check(form.number("rows", rows)),
            form.number("seed", specs(SampleSettings)["seed"]),
        )
        samples, likeness = decoding.samples(settings), decoding.likeness(settings)
        columns = {each.name: each for each in likeness.columns}
        keys = [name for name in key_columns(decoding.run.table()) if name in columns]
        first = list(dict.fromkeys(keys[: ACROSS - 1] + likeness.telling_columns))[:ACROSS]
        shown = form.several("columns", "Columns", list(columns), first)
        name = f"{run_stem(entry)}_samples.csv"
        download_table("Download the samples", lambda: samples.written, name)
        st.caption(
            "Each sample is a random point of the latent space, decoded. Ids, tags and free text "
            "are never made up."
        )
    with picture:
        st.markdown(" ".join(likeness.summary))
        for start in range(0, len(shown), ACROSS):
            for place, name in zip(st.columns(ACROSS), shown[start:], strict=False):
                with place:
                    st.caption(f"**{literal(name)}**")
                    plot.show(distributions(columns[name]), f"sample.{shown.index(name)}")
        _pairs(likeness)
        st.dataframe(samples.written.head(SHOWN_ROWS), hide_index=True)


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
                plot.show(pair_grid(pair, joint, colour), f"pair.{number}.{name}")
