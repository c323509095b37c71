"""Neighbourhood preservation: how well neighbours agree on a column. 0 is chance, 1 perfect.

Each function scores every query row on its own, so that a mean has a standard error. `near` holds
each query's neighbours, (queries, neighbours). A column that never varies scores NaN.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray

Scorer = Callable[[IntArray, IntArray], FloatArray]  # of queries and their neighbours


def level_preservation(codes: IntArray, queries: IntArray, near: IntArray) -> FloatArray:
    """How often a neighbour has the row's level."""
    chance = ((np.unique_counts(codes).counts / len(codes)) ** 2).sum()
    return _beyond(chance, (codes[near] == codes[queries, None]).mean(axis=1))


def rank_preservation(values: FloatArray, queries: IntArray, near: IntArray) -> FloatArray:
    """R² of the neighbours' mean rank as a guess at the row's own."""
    ranks = pd.Series(values).rank(pct=True).fillna(0.5).to_numpy()
    errors = (ranks[near].mean(axis=1) - ranks[queries]) ** 2
    return np.asarray(1 - errors / (ranks.var() if np.ptp(ranks) else np.nan))


def overlap_preservation(
    features: sparse.csr_array, queries: IntArray, near: IntArray
) -> FloatArray:
    """The Jaccard index of a row's tags and a neighbour's; for n-grams, its weighted form."""
    own, sizes = features[queries], features.power(2).sum(axis=1)

    def overlap(others: IntArray) -> FloatArray:
        shared = own.multiply(features[others]).sum(axis=1)
        either = sizes[queries] + sizes[others] - shared
        return np.divide(shared, either, out=np.ones(len(shared)), where=either > 0)

    strangers = np.random.default_rng(0).integers(len(sizes), size=near.shape)
    found, chance = (np.mean([overlap(k) for k in each.T], axis=0) for each in (near, strangers))
    return _beyond(chance.mean(), found)


def _beyond(chance: float, agreement: FloatArray) -> FloatArray:
    return (agreement - chance) / (1 - chance if chance < 1 - 1e-6 else np.nan)
