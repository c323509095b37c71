"""The encoders that need no target: they number, count or hash a column's levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.encoders.entities import Entities
from catlab.encoders.parts import FittedPart, Lookup, Matrix, Part, numbered
from catlab.encoders.training import Categories, TrainingData
from catlab.stored import stored
from catlab.table.columns.levels import one_hot as one_hot_rows

BUCKETS = 32  # columns that hashing and dense one-hot may spend on one category column
NATIVE_LEVELS = 255  # as many as the booster takes


@stored("one_hot")
@dataclass(frozen=True, eq=False)
class OneHot(Part):
    labels: pd.Index  # any other label gets the last column
    sparse: bool

    def look_up(self, labels: pd.Index, entities: Entities) -> Matrix:
        width = len(self.labels) + 1
        rows = one_hot_rows(self.labels.get_indexer(labels) % width, width)
        return rows if self.sparse else rows.toarray()


@stored("hashing")
@dataclass(frozen=True, eq=False)
class Hashing(Part):
    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        from sklearn.utils import murmurhash3_32  # `catlab --help` does without

        hashes = np.array([murmurhash3_32(str(text), positive=True) for text in labels], int)
        return np.asarray(one_hot_rows(hashes % len(self.names), len(self.names)).toarray())


def label(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Number the levels in order of first appearance. An unseen level is −1."""
    return _in_order(name, column.labels[pd.unique(column.codes)])


def label_random(name: str, column: Categories, training: TrainingData) -> FittedPart:
    shuffled = np.random.default_rng([training.seed, 1]).permutation(pd.unique(column.codes))
    return _in_order(name, column.labels[shuffled])


def frequency(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """The level's count in training. An unseen level is 0."""
    counts = np.bincount(column.codes, training.weights, column.size + 1)[:, None] * 1.0
    return FittedPart(Lookup(name, [f"{name}_frequency"], column.labels, counts))


def one_hot(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """A column for each common level, or for all if sparse. Any other level gets the last."""
    kept = column.labels if training.sparse else commonest(column, BUCKETS - 1)
    return FittedPart(
        OneHot(name, numbered(f"{name}_one_hot", len(kept) + 1), kept, training.sparse)
    )


def hashing(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """One-hot of a hash of the label. Nothing is learnt, and unrelated levels collide."""
    return FittedPart(Hashing(name, numbered(f"{name}_hashing", BUCKETS)))


def native(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Codes that the booster splits as categories. Rare and unseen levels share the last."""
    kept = commonest(column, NATIVE_LEVELS - 1)
    codes = np.arange(len(kept) + 1.0)[:, None]
    return FittedPart(Lookup(name, [f"{name}_native"], kept, codes, categorical=True))


def commonest(column: Categories, at_most: int) -> pd.Index:
    """The labels with the most rows, among those that repeat."""
    common = np.argsort(-column.counts, kind="stable")[:at_most]
    return column.labels[common[column.counts[common] > 1]]


def _in_order(name: str, labels: pd.Index) -> FittedPart:
    codes = np.append(np.arange(len(labels)), -1.0)[:, None]
    return FittedPart(Lookup(name, [f"{name}_label"], labels, codes))
