"""A table's encoded columns. They can be far larger than the table, so they come in batches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.counting import Hashing, OneHot
from catlab.encoders.encoder import Encoder, dense
from catlab.encoders.parts import Matrix, Part
from catlab.encoders.training import Columns
from catlab.tables.export import side_by_side

BATCH_BYTES = 16 * 10**6


@dataclass(frozen=True, eq=False)
class EncodedRows:
    encoder: Encoder
    columns: Columns  # of every row
    trained_on: IntArray = field(default_factory=lambda: np.empty(0, int))  # in ascending order
    cross_fitted: Mapping[Part, Matrix] = field(default_factory=dict)  # a row for each of those

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).codes)

    @property
    def width(self) -> int:
        return len(self.encoder.names)

    def to_array(self) -> FloatArray:
        return np.hstack(self._blocks(np.arange(len(self))), dtype=float)

    def beside(self, own: pd.DataFrame, start: int = 0) -> pd.DataFrame:
        """`own`, which has the table's rows from `start` on, and then their encoded columns."""
        blocks = self._blocks(start + np.arange(len(own)))
        frames = (
            pd.DataFrame(block, columns=part.names, copy=False)
            for part, block in zip(self.encoder.parts, blocks, strict=True)
        )
        return side_by_side(own, *frames, keep=0)

    def batches_beside(self, own: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """As `beside`, a few rows at a time."""
        row_bytes = sum(len(part.names) * _dtype(part).itemsize for part in self.encoder.parts)
        step = max(1, BATCH_BYTES // max(1, row_bytes))
        for start in range(0, max(1, len(own)), step):
            yield self.beside(own.iloc[start : start + step], start)

    def count_blank(self, rows: IntArray) -> int:
        """How many of these training rows cross-fitting has left without a value."""
        positions, blank = np.searchsorted(self.trained_on, rows), np.zeros(len(rows), bool)
        for block in self.cross_fitted.values():
            blank |= np.isnan(dense(block[positions])).any(axis=1)
        return int(blank.sum())

    def _blocks(self, rows: IntArray) -> list[np.ndarray]:
        """For each part, (rows, its names)."""
        was_trained_on = np.isin(rows, self.trained_on)
        positions = np.searchsorted(self.trained_on, rows[was_trained_on])
        blocks = []
        for part in self.encoder.parts:
            if part in self.cross_fitted:
                block = np.empty((len(rows), len(part.names)), _dtype(part))
                block[was_trained_on] = dense(self.cross_fitted[part][positions])
                if not was_trained_on.all():
                    block[~was_trained_on] = self._as_new(part, rows[~was_trained_on])
                blocks.append(block)
            else:
                blocks.append(self._as_new(part, rows))
        return blocks

    def _as_new(self, part: Part, rows: IntArray) -> np.ndarray:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        block = part.encode(columns, self.encoder.entities).astype(_dtype(part), copy=False)
        return np.asarray(block.toarray() if isinstance(block, sparse.csr_array) else block)


def _dtype(part: Part) -> np.dtype:
    """A column of zeros and ones takes a byte for each row."""
    return np.dtype(np.int8 if isinstance(part, OneHot | Hashing) else float)
