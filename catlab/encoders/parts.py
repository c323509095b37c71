"""The pieces of a fitted encoder. Each is plain data, and turns labels into a few numbers."""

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
