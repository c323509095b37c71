"""What the KL term buys, and what it costs: one run under a low and a high weight."""

from dataclasses import replace

import streamlit as st

from catlab.charts import palette
from catlab.charts.decoding import bits_per_dimension
from catlab.charts.samples import pair_grid
from catlab.decoding.reconstruction import bits_summary, reconstruction_summary
from catlab.decoding.sampler import SampleSettings
from catlab.embedding.settings import VAESettings
from catlab.jobs.kinds.kl_weights import MODELS, KLWeightsJob
from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.runs.decoding import Decoding, kl_weights_job, start_kl_weights
from catlab.settings import specs
from catlab.ui import plot
from catlab.ui.decode.choosing import open_tab, pick_row
from catlab.ui.decode.reconstruction import pictures
from catlab.ui.jobs import watch
from catlab.ui.widgets import action

WEIGHTS = {"Low KL weight": 0.02, "High KL weight": 2.0}
SHOWN_SAMPLES = 5


def show(workspace: Workspace) -> None:
    entry, decoding, form, controls, picture = open_tab(workspace)
    run, kl_weight = decoding.run, specs(VAESettings)["kl_weight"]
    with controls:
        chosen = [replace(kl_weight, label=name, default=each) for name, each in WEIGHTS.items()]
        low, high = (each.check(form.number(each.label, each)) for each in chosen)
        spec = KLWeightsJob(run=run.job, low=low, high=high)
        action("Train both", lambda: start_kl_weights(workspace, entry, spec), type="primary")
        row = pick_row(form, run, "Row")
        st.caption(
            "KL is the price of each bit that a vector holds. When bits are cheap, rows come back "
            "well, but a random point is unlike any row's vector and decodes to nonsense. When "
            "they are dear, the vectors fill the prior, and detail is forgotten."
        )
    with picture:
        job = kl_weights_job(workspace, run)
        if job and watch(workspace, job):
            _both(workspace, job, decoding, row)
        st.markdown(
            f"**This run, KL weight {run.settings.kl_weight:g}.** " + bits_summary(decoding.bits())
        )
        plot.show(bits_per_dimension(decoding.bits(), height=340), "bits")


def _both(workspace: Workspace, job: Entry, own: Decoding, row: int) -> None:
    spec, settings = workspace.spec(job, KLWeightsJob), SampleSettings()
    sides = [Decoding(own.run, job.job, file) for file in MODELS]
    top = max(float(each.bits().max()) for each in sides)
    places = st.columns(2, gap="large")
    for place, side, weight in zip(places, sides, [spec.low, spec.high], strict=True):
        cells, likeness = side.reconstruct(row), side.likeness(settings)
        with place:
            st.subheader(f"KL weight {weight:g}", anchor=False)
            st.markdown(bits_summary(side.bits()))
            plot.show(bits_per_dimension(side.bits(), top, height=190), f"bits.{side.file}")
            st.markdown(f"**The same row.** {reconstruction_summary(cells)}")
            pictures(cells, f"reconstruction.{side.file}")
            st.markdown(f"**The same samples.** {likeness.summary[0]}")
            for pair in likeness.pairs[:1]:
                plot.show(pair_grid(pair, pair.sampled, palette.ORANGE), f"pair.{side.file}")
            st.dataframe(side.samples(settings).written.head(SHOWN_SAMPLES), hide_index=True)
