"""Exact nearest neighbours, by which every embedding and map here is judged."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from catlab.arrays import FloatArray, IntArray, sample_rows

NEIGHBOURS = 10


def nearest(points: FloatArray, queries: FloatArray, k: int) -> tuple[FloatArray, IntArray]:
    """Distances to, and rows of, the k points nearest each query; both (queries, k)."""
    index = NearestNeighbors(n_neighbors=min(k, len(points)), algorithm="brute").fit(points)
    return index.kneighbors(queries)


def nearest_others(
    points: FloatArray, rows: IntArray, k: int = NEIGHBOURS
) -> tuple[FloatArray, IntArray]:
    """As `nearest`, for rows of `points` itself. A row's twins count; the row does not."""
    distances, found = nearest(points, points[rows], k + 1)
    drop = found == rows[:, None]
    drop[~drop.any(axis=1), -1] = True  # among more than k twins, the row itself may be absent
    return distances[~drop].reshape(len(rows), -1), found[~drop].reshape(len(rows), -1)


def closest(
    points: FloatArray, query: FloatArray, without: int | None = None
) -> tuple[FloatArray, IntArray]:
    """As `nearest` for one query, and quick enough for a click. Ties go to the earlier row."""
    blocks = np.array_split(points, len(points) // 2_048 + 1)  # each fits the processor's cache
    squares = np.concatenate([np.einsum("ij,ij->i", *[block - query] * 2) for block in blocks])
    if without is not None:
        squares[without] = np.inf
    k = min(NEIGHBOURS, len(points) - (without is not None))
    rows = np.flatnonzero(squares <= np.partition(squares, k - 1)[k - 1])
    rows = rows[np.argsort(squares[rows], kind="stable")[:k]]
    return np.sqrt(squares[rows]), rows


def neighbours_kept(vectors: FloatArray, layout: FloatArray, queries: int = 1_000) -> float:
    """The share of a row's true neighbours that are also its neighbours on a map."""
    rows = sample_rows(len(vectors), queries)
    true_distances, _ = nearest_others(vectors, rows)
    _, on_map = nearest_others(layout, rows)
    # Comparing distances, not row numbers, is fair to ties among identical rows.
    distances = np.linalg.norm(vectors[on_map] - vectors[rows, None], axis=2)
    return float((distances <= true_distances[:, -1:] * (1 + 1e-4) + 1e-6).mean())
