"""t-SNE, fitted on a sample. Every other row is placed among its neighbours in that sample."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.maps.projections import Map, fit_pca
from catlab.maps.settings import MIN_ROWS, TSNESettings
from catlab.neighbours import closest, nearest, nearest_others
from catlab.wording import count

EARLY_STEPS, LATE_STEPS = 80, 220
EARLY_EXAGGERATION = 12
STEPS_PER_FRAME = 20
GRID_ROWS = 2_000  # below this, Barnes–Hut is quicker than openTSNE's FFT grid
ANCHORS = 5

# Called with the share of the work done and the sample's layout so far. Raise to stop.
Watcher = Callable[[float, FloatArray], object]


@dataclass(frozen=True, eq=False)
class Plan:
    """Which rows t-SNE is fitted on, and how."""

    rows: IntArray
    perplexity: float
    exaggeration: float
    notes: list[str]


@dataclass(frozen=True, eq=False)
class TSNEMap(Map):
    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        """The weighted geometric median of its neighbours' places, by Weiszfeld's steps.

        Unlike a mean, it lies where most of them are, and not in the gap between two clusters.
        """
        distances, near = closest(vectors, vector, without=row)
        spots, weights = self.places[near].astype(float), 1 / (distances**2 + 1e-12)
        spot = np.average(spots, axis=0, weights=weights)
        for _ in range(30):
            pulls = weights / (np.linalg.norm(spots - spot, axis=1) + 1e-9)
            spot = np.average(spots, axis=0, weights=pulls)
        return spot


def tsne_map(vectors: FloatArray, plan: Plan, places: FloatArray) -> TSNEMap:
    notes = ["The gaps between clusters and the sizes of clusters mislead."]
    if len(plan.rows) < len(vectors):
        notes.append(
            f"Fitted on {len(plan.rows):,} of {len(vectors):,} rows; the others are placed near "
            "their neighbours."
        )
    return TSNEMap("t-SNE", places, ["", ""], " ".join(notes + plan.notes))


def plan_tsne(vectors: FloatArray, settings: TSNESettings) -> Plan:
    """Identical rows are fitted once, since t-SNE would tear them apart, or crash on them."""
    sample = sample_rows(len(vectors), settings.points, settings.seed)
    rows = sample[~pd.DataFrame(vectors[sample]).duplicated().to_numpy()]
    if len(rows) < MIN_ROWS:
        raise CatlabError(
            f"t-SNE needs at least {MIN_ROWS} different rows and found {len(rows)}. Use PCA."
        )
    if settings.exaggeration != 1 and not find_spec("openTSNE"):
        raise CatlabError("Exaggeration needs openTSNE, which is not installed. Set it to 1.")
    perplexity = min(settings.perplexity, (len(rows) - 1) / 3)
    notes = []
    if perplexity < settings.perplexity:
        notes.append(
            f"Perplexity was lowered to {perplexity:.3g}, the most that "
            f"{count(len(rows), 'different row')} allow."
        )
    return Plan(rows, perplexity, settings.exaggeration, notes)


def fit_tsne(
    vectors: FloatArray, plan: Plan, watch: Watcher = lambda done, layout: None
) -> FloatArray:
    """The layout of the plan's rows: (rows, 2)."""
    points = vectors[plan.rows]
    start = fit_pca(points)(points)[:, :2].astype(float)
    start = 1e-4 * start / start[:, 0].std() + np.random.default_rng(0).normal(0, 1e-6, start.shape)
    watch(0.0, start)
    if find_spec("openTSNE"):
        return _open_tsne(points, start, plan, watch)
    # openTSNE has no wheel for Linux on Arm. This is slower, and shows no steps on the way.
    return TSNE(perplexity=plan.perplexity, init=start, random_state=0).fit_transform(points)


def place(queries: FloatArray, fitted: FloatArray, layout: FloatArray) -> FloatArray:
    """Put each query near its nearest fitted row, drawn a little toward the next nearest.

    A plain mean of the neighbours could fall in the empty space between two clusters. So each
    one's pull fades with its distance, on the map, from the nearest.
    """
    distances, anchors = nearest(fitted, queries, ANCHORS)
    spots = layout[anchors]
    spacing = np.median(nearest_others(layout, sample_rows(len(layout), 500))[0][:, -1])
    apart = np.linalg.norm(spots - spots[:, :1], axis=2) / max(spacing, 1e-12)
    weights = np.exp(-(apart**2) / 8) / (distances**2 + 1e-12)
    return (weights[..., None] * spots).sum(axis=1) / weights.sum(axis=1, keepdims=True)


def place_all(vectors: FloatArray, plan: Plan, layout: FloatArray) -> FloatArray:
    """A place for every row: (rows, 2)."""
    places = np.empty((len(vectors), 2), np.float32)
    places[plan.rows] = layout
    others = np.setdiff1d(np.arange(len(vectors)), plan.rows, assume_unique=True)
    if len(others):
        places[others] = place(vectors[others], vectors[plan.rows], layout)
    return places


def _open_tsne(points: FloatArray, start: FloatArray, plan: Plan, watch: Watcher) -> FloatArray:
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    perplexity = plan.perplexity
    distances, neighbours = nearest_others(points, np.arange(len(points)), round(3 * perplexity))
    index = PrecomputedNeighbors(neighbours, distances.astype(float))
    affinities = PerplexityBasedNN(knn_index=index, perplexity=perplexity)
    method = "bh" if len(points) < GRID_ROWS else "fft"
    # A grid half as fine as openTSNE's own takes half the time, and keeps 1% fewer neighbours.
    layout = TSNEEmbedding(
        start, affinities, negative_gradient_method=method, ints_in_interval=2, min_num_intervals=20
    )
    for done in range(0, EARLY_STEPS + LATE_STEPS, STEPS_PER_FRAME):
        exaggeration = EARLY_EXAGGERATION if done < EARLY_STEPS else plan.exaggeration
        layout.optimize(STEPS_PER_FRAME, exaggeration=exaggeration, momentum=0.8, inplace=True)
        watch((done + STEPS_PER_FRAME) / (EARLY_STEPS + LATE_STEPS), np.asarray(layout))
    return np.asarray(layout)
