"""The views that the map can show. One that is not to be had says why, and another stands in."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from catlab.charts.maps import forming_map
from catlab.errors import CatlabError
from catlab.jobs.kinds.tsne import LAYOUT, ROWS
from catlab.jobs.progress import load_array
from catlab.maps.projection import Map
from catlab.runs.exploration import Exploration
from catlab.runs.maps import lda_map, pca_map, ready_map, tsne_job, tsne_map
from catlab.ui import plot
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action

FORMING_HEIGHT = 170


@dataclass(frozen=True)
class View:
    label: str
    make: Callable[[Exploration], Map]


def current_map(exploration: Exploration) -> Map:
    with st.container(gap="xxsmall"):  # always there, so that what follows keeps its place
        try:
            return VIEWS[exploration.choices.view].make(exploration)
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
            plot.show(forming_map(layout, rows, exploration.colours, FORMING_HEIGHT), "forming")

    has_ended = watch(workspace, job, draw)
    if workspace.status(job).state == "stopped":
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":orange[t-SNE was stopped early.]")
            action("Run it to the end", lambda: workspace.start_again(job), size="small")
    if has_ended and (folder / LAYOUT).exists():
        return tsne_map(exploration.run, job.job)
    return ready_map(workspace, exploration.run)


VIEWS = {
    "tsne": View("t-SNE", _tsne),
    "pca": View("PCA", lambda exploration: pca_map(exploration.run, 2)),
    "pca3": View("3-D", lambda exploration: pca_map(exploration.run, 3)),
    "lda": View(
        "Best for this column", lambda exploration: lda_map(exploration.run, exploration.colours)
    ),
}
