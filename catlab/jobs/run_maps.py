"""A run's maps and clusters, cached within bounds."""

from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.cache import bounded_cache
from catlab.jobs.kinds.tsne import LAYOUT, PLACES, Layout
from catlab.jobs.runs import MB, Run
from catlab.maps.clusters import Clusters, find_clusters
from catlab.maps.pca import Projection, fit_pca
from catlab.maps.tsne import place, place_all, plan_tsne
from catlab.neighbours import neighbours_kept


@dataclass(frozen=True, eq=False)
class Map:
    """A place for every row, and what a reader should know about it."""

    name: str
    places: FloatArray  # (rows, 2 or 3)
    axes: list[str]
    kept: float  # the share of true neighbours
    note: str
    projection: Projection | None = None
    fitted: IntArray | None = None  # the rows that t-SNE was fitted on

    def locate(self, vector: FloatArray, vectors: FloatArray) -> FloatArray:
        """Where a new vector would land."""
        if self.projection is not None:
            return self.projection(vector)[: self.places.shape[1]]
        return place(vector[None], vectors[self.fitted], self.places[self.fitted])[0]


@bounded_cache(100 * MB, lambda clusters: clusters.numbers.nbytes + MB)
def clusters(run: Run, wanted: int) -> Clusters:
    return find_clusters(run.table(), run.embedding().vectors, wanted)


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def pca_map(run: Run, dimensions: int) -> Map:
    vectors = run.embedding().vectors
    projection = fit_pca(vectors)
    places = projection(vectors)[:, :dimensions]
    shares = projection.explained[:dimensions]
    axes = [f"PC {axis + 1} ({share:.1%})" for axis, share in enumerate(shares)]
    note = f"These {dimensions} axes explain {shares.sum():.0%} of the variance."
    return Map("PCA", places, axes, _kept(vectors, places), note, projection)


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def tsne_map(run: Run, job: str) -> Map:
    """The map of a t-SNE job that has ended. A stopped one has only its sample's layout."""
    folder, vectors = run.store.job_folder(job), run.embedding().vectors
    plan = plan_tsne(vectors, Layout.load(run.store, job).settings)
    if (folder / PLACES).exists():
        places = np.load(folder / PLACES)
    else:
        places = place_all(vectors, plan, np.load(folder / LAYOUT))
    notes = ["On a t-SNE map, the gaps between clusters and the sizes of clusters mislead."]
    if len(plan.rows) < len(vectors):
        among_fitted = _kept(vectors[plan.rows], places[plan.rows])
        notes.append(
            f"Fitted on {len(plan.rows):,} of {len(vectors):,} rows, among which it keeps "
            f"{among_fitted:.0%}; the others are placed near their neighbours."
        )
    note = " ".join(notes + plan.notes)
    return Map("t-SNE", places, ["", ""], _kept(vectors, places), note, fitted=plan.rows)


def _kept(vectors: FloatArray, places: FloatArray) -> float:
    return neighbours_kept(vectors, places, queries=500)
