"""A run's maps, cached within bounds."""

import numpy as np

from catlab.cache import bounded_cache
from catlab.jobs.kinds.tsne import LAYOUT, PLACES, Layout
from catlab.jobs.runs import MB, Run
from catlab.jobs.workspace import Workspace
from catlab.maps import pca, tsne
from catlab.maps.clusters import Clusters, find_clusters
from catlab.maps.projection import Map
from catlab.neighbours import neighbours_kept


@bounded_cache(100 * MB, lambda clusters: clusters.numbers.nbytes + MB)
def clusters(run: Run, wanted: int) -> Clusters:
    return find_clusters(run.table(), run.embedding().vectors, wanted)


def ready_map(workspace: Workspace, run: Run) -> Map:
    """The run's latest finished t-SNE if there is one, or else its PCA. It starts no job."""
    for entry in workspace.entries("tsne"):
        if workspace.spec(entry, Layout).run == run.job and workspace.status(entry).state == "done":
            return tsne_map(run, entry.job)
    return pca_map(run, 2)


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def pca_map(run: Run, dimensions: int) -> Map:
    return pca.pca_map(run.embedding().vectors, dimensions)


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def tsne_map(run: Run, job: str) -> Map:
    """The map of a t-SNE job that has ended. A stopped one has only its sample's layout."""
    folder, vectors = run.store.job_folder(job), run.embedding().vectors
    plan = tsne.plan_tsne(vectors, Layout.load(run.store, job).settings)
    if (folder / PLACES).exists():
        return tsne.tsne_map(vectors, plan, np.load(folder / PLACES))
    return tsne.tsne_map(vectors, plan, tsne.place_all(vectors, plan, np.load(folder / LAYOUT)))


@bounded_cache(16)
def kept(run: Run, found: Map) -> float:
    """The share of each row's true neighbours that the map keeps."""
    return neighbours_kept(run.embedding().vectors, found.places, queries=500)
