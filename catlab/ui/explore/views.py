"""The views that the map can show. One that is not to be had says why, and another stands in."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from catlab.errors import CatlabError
from catlab.maps.charts import small_map
from catlab.maps.choices import LEVELS
from catlab.maps.jobs import LAYOUT, ROWS
from catlab.maps.projections import Map
from catlab.server.progress import load_array
from catlab.ui import plot
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.workspace.exploration import Exploration
from catlab.workspace.maps import lda_map, pca_map, plane_map, ready_map, tsne_job, tsne_map

FORMING_HEIGHT = 170


@dataclass(frozen=True)
class View:
    label: str
    make: Callable[[Exploration], Map]
    suits: Callable[[Exploration], bool] = lambda shown: True


def views_of(exploration: Exploration) -> dict[str, View]:
    """Those on offer. The page opens on the first."""
    return {name: view for name, view in VIEWS.items() if view.suits(exploration)}


def current_view(exploration: Exploration) -> str:
    views, wanted = views_of(exploration), exploration.choices.view
    return wanted if wanted in views else next(iter(views))


def current_map(exploration: Exploration) -> Map:
    with st.container(gap="xxsmall"):  # always there, so that what follows keeps its place
        try:
            return VIEWS[current_view(exploration)].make(exploration)
        except CatlabError as error:
            st.info(literal(error))
            return pca_map(exploration.run, 2)


def _tsne(exploration: Exploration) -> Map:
    """While it forms, in a small picture of its own, the visitor works on the map that is ready."""
    workspace = exploration.workspace
    job = tsne_job(workspace, exploration.entry, exploration.choices.tsne)
    folder = workspace.store.job_folder(job.job)

    def draw() -> None:
        if (folder / LAYOUT).exists():
            layout, rows = load_array(folder / LAYOUT), load_array(folder / ROWS)
            plot.show(small_map(layout, exploration.colours, FORMING_HEIGHT, rows), "forming")

    has_ended = watch(workspace, job, draw)
    if workspace.status(job).state == "stopped":
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":orange[t-SNE was stopped early.]")
            action("Run it to the end", lambda: workspace.start_again(job), size="small")
    if has_ended and (folder / LAYOUT).exists():
        return tsne_map(exploration.run, job.job)
    return ready_map(workspace, exploration.run)


VIEWS = {
    "plane": View(
        "Latent plane", lambda shown: plane_map(shown.run), lambda shown: shown.run.has_plane
    ),
    "tsne": View("t-SNE", _tsne),
    "pca": View("PCA", lambda shown: pca_map(shown.run, 2)),
    "pca3": View("3-D", lambda shown: pca_map(shown.run, 3), lambda shown: not shown.run.has_plane),
    "lda": View(
        "LDA",
        lambda shown: lda_map(shown.run, shown.colours),
        lambda shown: not shown.run.has_plane,
    ),
    LEVELS: View(
        "A dot per level",
        lambda shown: ready_map(shown.workspace, shown.run),  # for the exports of the rows
        lambda shown: bool(shown.level_columns),
    ),
}
