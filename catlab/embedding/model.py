"""A trained VAE: a few arrays, applied in NumPy, so embedding rows needs no TensorFlow."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import log_expit

from catlab.arrays import FloatArray, IntArray
from catlab.columns.inputs import Batch
from catlab.columns.levels import UNKNOWN
from catlab.columns.one_hot import one_hot
from catlab.embedding.inputs import Inputs
from catlab.embedding.population import Population
from catlab.embedding.settings import VAESettings
from catlab.embedding.split import RowSplit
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
    # Formats 1 and 2 kept none of these four.
    split: RowSplit | None = None
    given_settings: VAESettings | None = None  # with None where the preset chose the value
    given_roles: dict[str, str] | None = None  # those that the user corrected
    population: Population | None = None
    bounds_variance: bool = False  # whether the variance is a sigmoid of its layer's output

    @property
    def hidden_size(self) -> int:
        return len(self.arrays["hidden_bias"])

    @property
    def has_decoder(self) -> bool:
        """A model that was saved in format 1 has none."""
        return "output_kernel" in self.arrays

    @cached_property
    def checksum(self) -> str:
        """Of the weights. Vectors can be set side by side only if their models have the same."""
        weights = (self.arrays[name].astype("<f4").tobytes() for name in sorted(self.arrays))
        return hashlib.sha256(b"".join(weights)).hexdigest()

    def embed(self, table: Table) -> FloatArray:
        """The posterior mean of every row, in order: (rows, latent size)."""
        table = self.inputs.read(table)
        data, nudges = self.inputs.encode(table), self.inputs.nudges(table)
        vectors = np.empty((len(table), self.settings.latent_size), np.float32)
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            hidden = self._first_layer(data.take(rows))
            for levels, by_spelling in nudges:
                hidden += by_spelling[rows] @ self._level_rows[levels]
            mean = self.dense("mean", self._hidden_layers("encoder", hidden))
            vectors[rows] = mean * self.arrays["axis_scale"]
        return vectors

    def adopt(self, table: Table) -> Table:
        """A new table under the model's headers, labelled by the model's id column if it has it."""
        table = table.matched_to([*self.inputs.columns, self.id_name])
        is_id = self.id_name in table.columns and self.id_name != table.id_name
        return table.with_roles({self.id_name: "id"} if is_id else {})

    def held_out_rows(self, table: Table) -> IntArray | None:
        """The rows of a table that the model was not trained on, or None if it cannot tell."""
        if self.split is None or self.inputs.check(table):
            return None
        return self.split.held_out_rows(table, self.inputs)

    def with_population(self, table: Table) -> "Model":
        """The finished model, which also knows enough of its training table to draw samples."""
        return replace(self, population=Population.fit(self, table))

    def mean(self, batch: Batch) -> FloatArray:
        """Of q(z | x)."""
        return self.dense("mean", self._hidden_layers("encoder", self._first_layer(batch)))

    def log_variance(self, batch: Batch) -> FloatArray:
        hidden = self._hidden_layers("encoder", self._first_layer(batch))
        output = self.dense("log_variance", hidden)
        return log_expit(output) if self.bounds_variance else output

    def decode(self, z: FloatArray, wanted: IntArray | slice = slice(None)) -> FloatArray:
        """The `wanted` outputs, of a logit for each level and then one output for each number."""
        return self.dense(
            "output", self._hidden_layers("decoder", self.dense("decoder", z)), wanted
        )

    def _first_layer(self, batch: Batch) -> FloatArray:
        arrays, offsets, levels = self.arrays, self.inputs.offsets, sum(self.inputs.sizes)
        unknown_rows = levels + np.arange(len(offsets))
        positions = np.where(batch.codes == UNKNOWN, unknown_rows, batch.codes + offsets)
        hidden = one_hot(positions, len(self._level_rows)) @ self._level_rows
        hidden += batch.numbers @ arrays["hidden_kernel"][levels:] + arrays["hidden_bias"]
        return hidden

    def _hidden_layers(self, half: str, x: FloatArray) -> FloatArray:
        return self.settings.recipe.network.hidden_layers(self, half, x)

    def dense(self, name: str, x: FloatArray, units: IntArray | slice = slice(None)) -> FloatArray:
        result = x @ self.arrays[f"{name}_kernel"][:, units]
        result += self.arrays[f"{name}_bias"][units]
        return result

    @cached_property
    def _level_rows(self) -> FloatArray:
        """The kernel's row for each level, then a row for each column's unknown level."""
        known = self.arrays["hidden_kernel"][: sum(self.inputs.sizes)]
        return np.vstack([known, *self.settings.recipe.network.unknown_rows(self)])
