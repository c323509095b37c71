"""What an encoder learns from.

A column arrives as integer codes and their labels, with missing as a level like any other.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.entities import Entities

MISSING = ""  # the label of a missing cell; no real level is blank

Fold = tuple[IntArray, IntArray]  # rows to learn from, and rows to apply it to


@dataclass(frozen=True, eq=False)
class Categories:
    """One column, for some rows."""

    codes: IntArray
    labels: pd.Index  # of every code, also those that these rows lack

    @classmethod
    def of(cls, levels: pd.Categorical) -> "Categories":
        """Code 0 is missing. The others follow the sorted labels, so row order changes nothing."""
        labels, order = levels.categories.astype("str").sort_values(return_indexer=True)
        codes = np.append(np.argsort(order) + 1, 0)
        return cls(codes[levels.codes], labels.insert(0, MISSING))

    @property
    def size(self) -> int:
        return len(self.labels)

    @cached_property
    def counts(self) -> IntArray:
        return np.bincount(self.codes, minlength=self.size)

    def take(self, rows: IntArray) -> "Categories":
        return Categories(self.codes[rows], self.labels)

    def codes_in(self, labels: pd.Index) -> IntArray:
        """Each row's position in other labels; −1 if it is not among them."""
        return np.asarray(labels.get_indexer(self.labels)[self.codes])

    def present(self) -> "Categories":
        """The same rows, without the labels that none of them has."""
        used = self.counts > 0
        return Categories((np.cumsum(used) - 1)[self.codes], self.labels[used])


Columns = Mapping[str, Categories]


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The training rows, and which of them may learn from which."""

    columns: Columns  # the ones to encode
    y: FloatArray  # (rows, outputs): one output, or one per class if there are more than two
    folds: list[Fold]  # for cross-fitting
    turns: IntArray  # for ordered statistics: a row sees only the rows of earlier turns
    smoothing: float | None = None  # M; None estimates it from the data
    numeric: bool = False  # whether y is a quantity, and not classes
    entities: Entities | None = None
    keys: Categories | None = None  # each row's entity, unless the key is among `columns`
    seed: int = 0
    ridge: float | None = None  # None estimates it from the data
    sparse: bool = False  # whether the model takes a sparse matrix, however wide
    meaning: str | None = None  # the name of the sentence model that reads names, if any does
    weights: FloatArray | None = None  # how many rows each row counts as; None is 1 for all
    column_smoothing: Mapping[str, float] | None = None  # in place of `smoothing`, for these

    def for_column(self, name: str) -> "TrainingData":
        """With this column's own M, if it has one."""
        return replace(self, smoothing=(self.column_smoothing or {}).get(name, self.smoothing))

    @cached_property
    def unit(self) -> float:
        """The weight of an average row. An estimated M is a multiple of it."""
        return 1.0 if self.weights is None else float(self.weights.mean())

    def weights_of(self, rows: IntArray) -> FloatArray | None:
        return None if self.weights is None else self.weights[rows]

    @property
    def inputs(self) -> Columns:
        """The columns to encode, and the entities' key."""
        if self.entities is None or self.keys is None:
            return self.columns
        return {self.entities.key: self.keys, **self.columns}

    @property
    def known(self) -> Entities:
        """The entities; empty if none are given."""
        return self.entities or Entities(MISSING)
