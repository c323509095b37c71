"""What the KL weight does: one table's latent plane under a low, a middling and a high weight."""

from dataclasses import replace
from functools import partial

import streamlit as st

from catlab.cache import bounded_cache
from catlab.charts.decoding import bits_per_dimension
from catlab.charts.figures import Figure
from catlab.charts.maps import plain_map, without_names
from catlab.charts.plane import on_plane, with_ellipses
from catlab.decoding.latent_use import COVERING_ROWS, bits_summary
from catlab.embedding.settings import VAESettings
from catlab.jobs.kinds.kl_weights import KLWeightsJob
from catlab.jobs.workspace import Workspace
from catlab.maps.plane import Plane
from catlab.runs.decoding import Decoding, kl_planes, kl_weights_job, start_kl_weights
from catlab.settings import specs
from catlab.ui import plane, plot
from catlab.ui.decode.choosing import open_tab, pick_colour
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.links import take_link
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import action, folded

WEIGHTS = {"low": 0.01, "middling": 1.0, "high": 30.0}
HEIGHT, SHORT_LEGEND = 340, 6
AS_ON_EXPLORE = {"icon": ":material/palette:", "label_visibility": "collapsed"}
ABOUT = (
    "A VAE's loss is its reconstruction error plus the KL weight × KL. The first rewards giving "
    "each row a place of its own, and KL pulls every row toward the prior. The weight decides "
    "which wins."
)


def show(workspace: Workspace) -> None:
    entry, decoding, form, _, picture = open_tab(workspace)
    run = decoding.run
    with picture, st.container(gap="xsmall"):
        terms = "VAE", "loss", "reconstruction", "KL weight", "KL", "prior"
        st.markdown(explained(ABOUT, *terms))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            button = st.container(width="content")
            with st.popover("Weights"):
                spec = KLWeightsJob(run=run.job, **_weights(form))
            colour = pick_colour(form, run, width=260, **AS_ON_EXPLORE)
    with button:
        start, is_new = partial(start_kl_weights, workspace, entry, spec), not workspace.find(spec)
        action("Train three planes", start, type="primary" if is_new else "secondary")
    if take_link(["train"]).parameters.get("train") == "1":
        start()

    def planes() -> None:
        trained = kl_planes(workspace, run)
        for place, (weight, each) in zip(st.columns(len(WEIGHTS)), trained, strict=False):
            with place, st.container(gap="xxsmall"):
                _plane(each, weight, colour)

    if not (job := kl_weights_job(workspace, run)):
        st.caption(f"This trains a small VAE on {literal(entry.table_name)} once for each weight.")
    elif watch(workspace, job, planes):
        planes()
        st.caption(
            "The dashed circles are the prior, at 1 and 2 standard deviations. Each point is a "
            f"row's μ, and the grey ellipses reach 2σ from up to {COVERING_ROWS} of them. The "
            "background is what the decoder makes of each place. Each plane has its own scale."
        )
    if not run.has_plane:
        title = f"This run's own dimensions, at a KL weight of {run.settings.kl_weight:g}"
        folded(title, "bits.open", partial(_own_dimensions, decoding))


def _weights(form: Form) -> dict[str, float]:
    weights = {}
    for name, default in WEIGHTS.items():
        label = f"{name.title()} KL weight"
        spec = replace(specs(VAESettings)["kl_weight"], label=label, default=default, help="")
        weights[name] = spec.check(form.number(label, spec))
    return weights


def _plane(decoding: Decoding, weight: float, colour: str) -> None:
    use, key = decoding.latent_use(), f"kl.{decoding.file}"
    st.markdown(explained(f"**Weight {weight:g}: {use.name.lower()}**", "collapse"))
    if isinstance(decoding.map(), Plane):
        plane.show(_figure(decoding, colour), decoding, key, has_readout=False)
    else:
        plot.show(_figure(decoding, colour), key)
    st.markdown(explained(f"{use.summary} {use.reconstruction}", "level"))


@bounded_cache(12)
def _figure(decoding: Decoding, colour: str) -> Figure:
    found, colours = decoding.map(), decoding.run.facet(colour).colours()
    base = plain_map(found.places, colours, None, HEIGHT, found.whole(1.2))
    if sum("meta" in trace for trace in base["data"]) <= SHORT_LEGEND:
        base = without_names(base)
    else:  # the names on the plane must do
        base["layout"]["showlegend"] = False
    if not isinstance(found, Plane):
        return base
    painted = on_plane(base, plane.paint_of(decoding, colours))
    return with_ellipses(painted, decoding.posteriors().some(COVERING_ROWS))


def _own_dimensions(decoding: Decoding) -> None:
    st.markdown(bits_summary(decoding.bits()))
    plot.show(bits_per_dimension(decoding.bits()), "bits")
