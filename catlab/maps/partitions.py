"""Cutting the latent space into segments, and measuring what a cut is worth.

Tight clusters prove nothing in a table of categories: any column with three levels makes three of
them. A cut is worth something if several columns agree on it. Its gain, in nats per row, is

    Σ_columns I(column; segment) − H(segment)

which is what the segments tell about the columns, less what it costs to name a row's segment. If
the columns are independent of each other, no cut has a gain above 0.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from catlab.arrays import FloatArray, IntArray
from catlab.table.columns.levels import one_hot
from catlab.table.table import Table

FIRST_GROUPS = 24
FIRST_STEPS, LATER_STEPS = 12, 4
PSEUDO_ROWS = 5  # pull a segment's shares toward the whole table's
RIDGE = 0.05


@dataclass(frozen=True, eq=False)
class Cut:
    """A row belongs to the nearest centre, with distance measured against the spread within."""

    weights: FloatArray  # (latent size, segments)
    offsets: FloatArray

    @classmethod
    def of(cls, vectors: FloatArray, members: FloatArray) -> "Cut":
        """`members` is (rows, segments): how far each row belongs to each."""
        sizes = members.sum(axis=0) + 1e-9
        centres = members.T @ vectors / sizes[:, None]
        within = (vectors.T @ vectors - (centres.T * sizes) @ centres) / len(vectors)
        ridge = (RIDGE * vectors.var(axis=0).mean() + 1e-9) * np.eye(len(within))
        weights = np.linalg.solve(within + ridge, centres.T)
        return cls(weights, -0.5 * (centres.T * weights).sum(axis=0))

    def __call__(self, vectors: FloatArray) -> IntArray:
        return np.argmax(vectors @ self.weights + self.offsets, axis=1)


def indicators(table: Table, rows: IntArray) -> sparse.csr_array:
    """(rows, values): 1 for the level, the bin or each tag's yes or no that a row has."""
    codes = [np.zeros(len(rows), int)]  # so that a table of text alone has a value too
    for name in table.inputs:
        codes += table.kinds[name].groupings(table[name], rows)
    dense = np.column_stack([pd.factorize(each)[0] for each in codes])
    widths = dense.max(axis=0) + 1
    return one_hot(dense + np.cumsum(widths) - widths, widths.sum())


def fit_cuts(vectors: FloatArray, values: sparse.csr_array, most: int, seed: int) -> list[Cut]:
    """The cuts into 1, 2, … `most` segments. The last ones repeat if too few rows differ.

    k-means makes many small groups, and the two that lose the least gain are joined, again and
    again. Between joins, rows move toward the group whose values they share (latent-class EM).
    """
    groups = min(max(FIRST_GROUPS, most), len(np.unique(vectors.round(4), axis=0)))
    labels = _k_means(vectors, groups, seed)(vectors)
    members = _settle(np.eye(groups, dtype=np.float32)[labels], values, FIRST_STEPS)
    cuts = []
    for size in range(groups, 0, -1):
        if size <= most:
            cut = Cut.of(vectors, members)
            is_whole = np.count_nonzero(np.bincount(cut(vectors))) == size
            # If the values bear out fewer groups than this, the vectors alone must make them.
            cuts.append(cut if is_whole else _k_means(vectors, size, seed))
        if size > 1:
            steps = LATER_STEPS if size - 1 <= most else 1  # the first joins are only on the way
            members = _settle(_join_closest(members, values), values, steps)
    return cuts[::-1] + cuts[:1] * (most - len(cuts))


def gains(labels: IntArray, values: sparse.csr_array, fitted: IntArray) -> FloatArray:
    """Each row's gain, with the shares counted on the `fitted` rows alone."""
    members = np.zeros((len(labels), labels.max() + 1), np.float32)
    members[fitted, labels[fitted]] = 1
    return _evidence(members, values)[np.arange(len(labels)), labels]


def _k_means(vectors: FloatArray, groups: int, seed: int) -> Cut:
    from sklearn.cluster import KMeans  # the server shows segments, but does not find them

    centres = KMeans(groups, n_init=1, max_iter=20, random_state=seed).fit(vectors).cluster_centers_
    return Cut(centres.T, -0.5 * (centres**2).sum(axis=1))


def _evidence(members: FloatArray, values: sparse.csr_array) -> FloatArray:
    """log P(segment) + Σ_columns log P(value | segment) / P(value): (rows, segments)."""
    counts, sizes = values.T @ members, members.sum(axis=0)
    overall = (counts.sum(axis=1, keepdims=True) + 1e-3) / sizes.sum()
    shares = (counts + PSEUDO_ROWS * overall) / (sizes + PSEUDO_ROWS)
    return values @ np.log(shares / overall) + np.log((sizes + 1) / (sizes + 1).sum())


def _settle(members: FloatArray, values: sparse.csr_array, steps: int) -> FloatArray:
    for _ in range(steps):
        evidence = _evidence(members, values).T.copy()  # NumPy sums long rows far sooner than short
        # The floor keeps out subnormal numbers, with which a processor is many times slower.
        odds = np.exp(np.maximum(evidence - evidence.max(axis=0), -30))
        members = (odds / odds.sum(axis=0)).T
    return members


def _join_closest(members: FloatArray, values: sparse.csr_array) -> FloatArray:
    counts, sizes = (values.T @ members).astype(float), members.sum(axis=0, dtype=float)

    def fit(counts: FloatArray, sizes: FloatArray) -> FloatArray:
        return xlogy(counts, counts / sizes).sum(axis=0) + xlogy(sizes, sizes)

    first, second = np.triu_indices(len(sizes), 1)
    apart = fit(counts, sizes)
    together = fit(counts[:, first] + counts[:, second], sizes[first] + sizes[second])
    best = np.argmax(together - apart[first] - apart[second])
    joined = members.copy()
    joined[:, first[best]] += members[:, second[best]]
    return np.delete(joined, second[best], axis=1)
