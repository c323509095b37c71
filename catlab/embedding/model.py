"""A trained VAE: a few arrays, applied in NumPy, so embedding rows needs no TensorFlow."""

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
    headers: tuple[str, ...] = ()  # all the training table's columns; format 1 kept none

    @property
    def has_decoder(self) -> bool:
        """A model that was saved in format 1 has none."""
        return "output_kernel" in self.arrays

    def embed(self, table: Table) -> FloatArray:
        """The posterior mean of every row, in order: (rows, latent size)."""
        table = self.inputs.read(table)
        data, nudges = self.inputs.encode(table), self.inputs.nudges(table)
        level_rows = self._level_rows()
        vectors = np.empty((len(table), self.settings.latent_size), np.float32)
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            hidden = self._first_layer(data.take(rows), level_rows)
            for levels, by_spelling in nudges:
                hidden += by_spelling[rows] @ level_rows[levels]
            vectors[rows] = self._mean(hidden)
        return vectors

    def adopt(self, table: Table) -> Table:
        """A new table under the model's headers, labelled by the model's id column if it has it."""
        table = table.matched_to([*self.inputs.columns, self.id_name])
        is_id = self.id_name in table.columns and self.id_name != table.id_name
        return table.with_roles({self.id_name: "id"} if is_id else {})

    def _first_layer(self, batch: Batch, level_rows: FloatArray) -> FloatArray:
        arrays, offsets, levels = self.arrays, self.inputs.offsets, sum(self.inputs.sizes)
        average_rows = levels + np.arange(len(offsets))
        positions = np.where(batch.codes == UNKNOWN, average_rows, batch.codes + offsets)
        hidden = one_hot(positions, len(level_rows)) @ level_rows
        hidden += batch.numbers @ arrays["hidden_kernel"][levels:] + arrays["hidden_bias"]
        return hidden

    def _mean(self, hidden: FloatArray) -> FloatArray:
        arrays, hidden = self.arrays, np.maximum(hidden, self.leak * hidden)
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
