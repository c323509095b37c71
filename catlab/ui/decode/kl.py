"""What the KL term buys, and what it costs: one run under a low and a high weight."""

from dataclasses import replace

import streamlit as st

from catlab.charts import palette
from catlab.charts.decoding import bits_per_dimension
from catlab.charts.dreams import pair_grid
from catlab.decoding.dreams import DreamSettings
from catlab.decoding.trips import bits_summary, trip_summary
from catlab.embedding.settings import VAESettings
from catlab.jobs.kinds.contrast import MODELS, Contrast
from catlab.jobs.record import Entry
from catlab.jobs.run_decoding import Decoding, contrast_job, start_contrast
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.ui import plot
from catlab.ui.decode.choosing import open_part, pick_row, stage_of
from catlab.ui.decode.there_and_back import pictures
from catlab.ui.jobs import watch
from catlab.ui.widgets import action

WEIGHTS = {"Low KL weight": 0.02, "High KL weight": 2.0}
SHOWN_DREAMS = 5


def show(workspace: Workspace) -> None:
    entry, decoding, form, controls, picture = open_part(workspace)
    run, kl_weight = decoding.run, specs(VAESettings)["kl_weight"]
    with controls:
        chosen = [replace(kl_weight, label=name, default=each) for name, each in WEIGHTS.items()]
        low, high = (each.check(form.number(each.label, each)) for each in chosen)
        spec = Contrast(run=run.job, low=low, high=high)
        action("Train both", lambda: start_contrast(workspace, entry, spec), type="primary")
        row = pick_row(form, run, "Row")
        st.caption(
            "KL is the price of each bit that a vector holds. When bits are cheap, rows come back "
            "well, but a random point is unlike any row's vector and decodes to nonsense. When "
            "they are dear, the vectors fill the prior, and detail is forgotten."
        )
    with picture:
        job = contrast_job(workspace, run)
        if job:
            watch(workspace, job, lambda: stage_of(workspace, job))
        if job and workspace.status(job).state == "done":
            _both(workspace, job, decoding, row)
        st.markdown(
            f"**This run, KL weight {run.settings.kl_weight:g}.** " + bits_summary(decoding.bits())
        )
        plot.show(bits_per_dimension(decoding.bits(), height=340), "bits")


def _both(workspace: Workspace, job: Entry, own: Decoding, row: int) -> None:
    spec, settings = workspace.spec(job, Contrast), DreamSettings()
    sides = [Decoding(own.run, job.job, file) for file in MODELS]
    top = max(float(each.bits().max()) for each in sides)
    places = st.columns(2, gap="large")
    for place, side, weight in zip(places, sides, [spec.low, spec.high], strict=True):
        cells, likeness = side.there_and_back(row), side.likeness(settings)
        with place:
            st.subheader(f"KL weight {weight:g}", anchor=False)
            st.markdown(bits_summary(side.bits()))
            plot.show(bits_per_dimension(side.bits(), top, height=190), f"bits.{side.file}")
            st.markdown(f"**The same row.** {trip_summary(cells)}")
            pictures(cells, f"trip.{side.file}")
            st.markdown(f"**The same dreams.** {likeness.summary[0]}")
            for pair in likeness.pairs[:1]:
                plot.show(pair_grid(pair, pair.dreamt, palette.ORANGE), f"pair.{side.file}")
            st.dataframe(side.dreams(settings).written.head(SHOWN_DREAMS), hide_index=True)
