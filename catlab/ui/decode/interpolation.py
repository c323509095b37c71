"""Two rows, their reconstructions, and the straight line between them, decoded step by step."""

import streamlit as st

from catlab.cache import bounded_cache
from catlab.charts.decoding import interpolation_strips
from catlab.charts.figures import Figure
from catlab.charts.maps import plain_map, with_path, without_names
from catlab.charts.plane import on_plane
from catlab.decoding.reconstruction import STEPS, far_row, reconstruction_summary
from catlab.jobs.workspace import Workspace
from catlab.maps.plane import Plane
from catlab.maps.projection import Map
from catlab.runs.decoding import Decoding
from catlab.runs.maps import ready_map
from catlab.ui import plane, plot
from catlab.ui.decode.choosing import open_tab, pick_colour, pick_row
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import folded

HEIGHT = 400


def show(workspace: Workspace) -> None:
    _, decoding, form, controls, picture = open_tab(workspace)
    run = decoding.run
    with controls:
        start = pick_row(form, run, "From")
        end = pick_row(form, run, "To", far_row(run.embedding().vectors, 0))
        share = form.slider(
            "share", "Along the way", 50, max_value=100, step=100 // STEPS, format="%d%%"
        )
        colour = pick_colour(form, run)
    step, line = round(share * STEPS / 100), decoding.interpolate(start, end)
    ends = decoding.reconstruct(start), decoding.reconstruct(end)
    with picture, st.container(gap="xsmall"):
        _path(decoding, ready_map(workspace, run), colour, start, end, step)
        about = (
            "The line ends at the two rows' reconstructions. The rows themselves stand beside them:"
        )
        st.markdown(explained(about, "reconstruction"))
        st.dataframe(line.beside(*ends, step), height="content", row_height=28)
        summaries = "**From:** {} **To:** {}".format(*map(reconstruction_summary, ends))
        st.caption(explained(summaries, "level"))
        folded(
            "Where each column changes", "strips", lambda: _strips(interpolation_strips(line, step))
        )


def _strips(figure: Figure) -> None:
    plot.show(figure, "interpolation.strips")
    st.caption(
        "A strip is blue while its cell decodes as at the start, orange once it "
        "decodes as at the end, and grey between. Changed cells are bold."
    )


def _path(decoding: Decoding, found: Map, colour: str, start: int, end: int, step: int) -> None:
    path = decoding.path(start, end, found)
    figure = with_path(_base_map(decoding, found, colour), path, step)
    about = "An interpolation follows the straight line between two rows in the latent space."
    if isinstance(found, Plane):
        plane.show(figure | {"rest": path[step].tolist()}, decoding, "interpolation.map")
    else:
        plot.show(figure, "interpolation.map")
        about += (
            f" It has {decoding.run.settings.latent_size} dimensions, seen here by {found.name}."
        )
    terms = "interpolation", "latent space", "PCA", "t-SNE"
    st.caption(f"{explained(about, *terms)} Coloured by {literal(colour)}.")


@bounded_cache(16, key=lambda decoding, found, colour: (decoding, found.key, colour))
def _base_map(decoding: Decoding, found: Map, colour: str) -> Figure:
    colours = decoding.run.facet(colour).colours()
    base = without_names(plain_map(found.places, colours, None, HEIGHT, found.whole(1.4)))
    base["data"] = [trace | {"opacity": 0.55} for trace in base["data"]]
    return on_plane(base, plane.paint_of(decoding, colours)) if isinstance(found, Plane) else base
