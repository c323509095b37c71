"""A fitted encoder is parts side by side. Each is plain data, and turns labels into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.encoders.entities import Entities
from catlab.encoders.training import Categories, Columns
from catlab.stored import stored

Matrix: TypeAlias = FloatArray | sparse.csr_array


@dataclass(frozen=True, eq=False)
class Part:
    column: str  # the one that it reads
    names: list[str]  # of the columns that it gives

    def encode(self, columns: Columns, entities: Entities) -> Matrix:
        """(rows, names). Each label is looked up once, whatever the other rows are."""
        column = columns[self.column].present()
        return self.look_up(column.labels, entities)[column.codes]

    def look_up(self, labels: pd.Index, entities: Entities) -> Matrix:
        """(labels, names), for any labels, seen in training or not."""
        raise NotImplementedError


class FittedPart(NamedTuple):
    part: Part
    train: Matrix | None = None  # the training rows' encoding, where it is cross-fitted


@stored("lookup")
@dataclass(frozen=True, eq=False)
class Lookup(Part):
    labels: pd.Index
    values: FloatArray  # a row for each label, and a last one for any other
    smoothing: float | None = None  # M, if the values are shrunk means
    categorical: bool = False  # whether the values are codes, for a model that takes them as such

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.labels) + 1, len(self.names)):
            raise ValueError("each label needs one row of values")

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return self.values[self.labels.get_indexer(labels)]


@stored("vectors")
@dataclass(frozen=True, eq=False)
class Vectors(Part):
    """The entity's embedding; NaN if it has none."""

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return entities.embed(labels)


@stored("number")
@dataclass(frozen=True, eq=False)
class Number(Part):
    """A numeric attribute of the entity. Infinity becomes a very large number."""

    attribute: str

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return np.clip(entities.numbers(self.attribute, labels), -1e30, 1e30)[:, None]


@stored("through")
@dataclass(frozen=True, eq=False)
class Through(Part):
    """A categorical attribute of the entity, encoded as if it were a column of the rows."""

    inner: Lookup

    def look_up(self, labels: pd.Index, entities: Entities) -> Matrix:
        levels = Categories.of(entities.levels(self.inner.column, labels))
        return self.inner.encode({self.inner.column: levels}, entities)


def numbered(name: str, width: int) -> list[str]:
    return [name] if width == 1 else [f"{name}_{number}" for number in range(width)]


@stored(encoding="arm")
@dataclass(frozen=True, eq=False)
class Encoder:
    encoding: str
    parts: list[Part]
    entities: Entities

    @property
    def names(self) -> list[str]:
        return [name for part in self.parts for name in part.names]

    @property
    def columns(self) -> list[str]:
        """The ones that it reads."""
        return list(dict.fromkeys(part.column for part in self.parts))

    @property
    def categorical(self) -> list[bool]:
        """Which of the columns are codes, which the model must be told to take as categories."""
        parts = self.parts
        return [isinstance(part, Lookup) and part.categorical for part in parts for _ in part.names]

    @property
    def smoothing(self) -> dict[str, float]:
        """The M of each column that has one, as given or estimated."""
        found = {part.column: getattr(part, "smoothing", None) for part in reversed(self.parts)}
        return {name: value for name, value in reversed(found.items()) if value is not None}

    def transform(self, columns: Columns) -> Matrix:
        """(rows, names), for rows that were not trained on. `columns` includes the key."""
        rows = len(next(iter(columns.values())).codes)
        return beside([part.encode(columns, self.entities) for part in self.parts], rows)


class FitResult(NamedTuple):
    encoder: Encoder
    train: Matrix  # the training rows, cross-fitted where the encoding is


def dense(matrix: Matrix) -> FloatArray:
    return np.asarray(matrix.toarray() if isinstance(matrix, sparse.csr_array) else matrix, float)


def beside(blocks: Sequence[Matrix], rows: int) -> Matrix:
    """Matrices side by side; sparse if any of them is."""
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack([np.empty((rows, 0), np.float32), *blocks])
