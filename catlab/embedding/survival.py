"""How well a column survives among neighbours: 0 is chance and 1 is perfect.

Each function scores every query row on its own, so that a mean has a standard error. `near` holds
each query's neighbours, (queries, neighbours). A column that never varies scores NaN.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.ngrams import Ngrams
from catlab.tables.column import Column

Scorer = Callable[[IntArray, IntArray], FloatArray]  # of queries and their neighbours


def scorer(column: Column, role: str, rows: IntArray) -> Scorer:
    """For a column in that role, among these rows."""
    if role in ("numeric", "date"):
        values = column.seconds() if role == "date" else column.numbers()
        return partial(rank_survival, values[rows])
    if role == "tags":
        return partial(overlap_survival, column.tags.per_cell[column.tags.cells[rows]])
    if role == "text":
        codes, texts = pd.factorize(pd.Series(column.levels[rows]).astype("str").fillna(""))
        grams = Ngrams.fit(texts.tolist()).transform(texts.tolist())
        return partial(overlap_survival, grams[codes])
    return partial(level_survival, column.levels.codes[rows])


def level_survival(codes: IntArray, queries: IntArray, near: IntArray) -> FloatArray:
    """How often a neighbour has the row's level."""
    chance = ((np.unique_counts(codes).counts / len(codes)) ** 2).sum()
    return _beyond(chance, (codes[near] == codes[queries, None]).mean(axis=1))


def rank_survival(values: FloatArray, queries: IntArray, near: IntArray) -> FloatArray:
    """R² of the neighbours' mean rank as a guess at the row's own."""
    ranks = pd.Series(values).rank(pct=True).fillna(0.5).to_numpy()
    errors = (ranks[near].mean(axis=1) - ranks[queries]) ** 2
    return np.asarray(1 - errors / (ranks.var() if np.ptp(ranks) else np.nan))


def overlap_survival(features: sparse.csr_array, queries: IntArray, near: IntArray) -> FloatArray:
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
