"""A trained encoder: a few arrays, applied in NumPy, so embedding rows needs no TensorFlow."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.embedding.inputs import UNKNOWN, Batch, Inputs
from catlab.embedding.settings import VAESettings
from catlab.tables.table import Table

ROWS_AT_ONCE = 4_096


@dataclass(frozen=True, eq=False)
class Model:
    inputs: Inputs
    settings: VAESettings
    arrays: dict[str, FloatArray]  # see docs/formats.md
    leak: float
    id_name: str
    active_dimensions: int

    def embed(self, table: Table) -> FloatArray:
        """The posterior mean of every row, in order: (rows, latent size)."""
        data = self.inputs.encode(table)
        level_rows = self._level_rows()
        vectors = np.empty((len(table), self.settings.latent_size), np.float32)
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            vectors[rows] = self._forward(data.take(rows), level_rows)
        return vectors

    def adopt(self, table: Table) -> Table:
        """Label a new table's rows by the model's own id column, if it has that column."""
        return table.with_roles({self.id_name: "id"} if self.id_name in table.columns else {})

    def _forward(self, batch: Batch, level_rows: FloatArray) -> FloatArray:
        arrays, levels = self.arrays, sum(self.inputs.sizes)
        average_rows = levels + np.arange(len(self.inputs.categories))
        positions = np.where(
            batch.codes == UNKNOWN, average_rows, batch.codes + self.inputs.offsets
        )
        hidden = one_hot(positions, len(level_rows)) @ level_rows
        hidden += batch.numbers @ arrays["hidden_kernel"][levels:] + arrays["hidden_bias"]
        hidden = np.maximum(hidden, self.leak * hidden)
        return (hidden @ arrays["mean_kernel"] + arrays["mean_bias"]) * arrays["axis_scale"]

    def _level_rows(self) -> FloatArray:
        """The kernel's row for each level, then each column's average row, for unknown levels."""
        kernel = self.arrays["hidden_kernel"]
        averages = [
            np.asarray(each.shares, np.float32) @ kernel[start : start + each.size]
            for each, start in zip(self.inputs.categories, self.inputs.offsets, strict=True)
        ]
        return np.vstack([kernel[: sum(self.inputs.sizes)], *averages])


def one_hot(positions: np.ndarray, width: int) -> sparse.csr_array:
    """A sparse (rows, width) matrix with a 1 at each of a row's positions."""
    rows, per_row = positions.shape
    ones = np.ones(positions.size, np.float32)
    starts = np.arange(rows + 1, dtype=np.int32) * per_row
    return sparse.csr_array((ones, positions.ravel().astype(np.int32), starts), (rows, width))
