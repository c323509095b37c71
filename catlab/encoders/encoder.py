"""A fitted encoder: parts side by side. The simulation, the comparison and the API all use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.encoders.entities import Entities
from catlab.encoders.parts import Lookup, Matrix, Part
from catlab.encoders.training import Columns
from catlab.stored import stored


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
