"""A trained VAE: a few arrays, applied in NumPy, so using it needs no TensorFlow."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, log_expit

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.table.columns.kind import Batch
from catlab.table.columns.levels import UNKNOWN, one_hot
from catlab.table.kinds.numeric import NumberInput
from catlab.table.table import Table
from catlab.vae.inputs import Inputs
from catlab.vae.population import Population
from catlab.vae.settings import VAESettings
from catlab.vae.split import RowSplit

VALIDATION_ROWS = 1_000  # fewer hide too few cells to tell epochs apart
Shapes = dict[str, tuple[int, ...]]
ROWS_AT_ONCE = 4_096


@dataclass(frozen=True, eq=False)
class Model:
    inputs: Inputs
    settings: VAESettings
    arrays: dict[str, FloatArray]  # see docs/formats.md
    leak: float
    id_name: str
    active_dimensions: int
    headers: tuple[str, ...] = ()  # all the training table's columns, if they were saved
    # A saved model may lack these four.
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
        """A saved model may have none."""
        return "output_kernel" in self.arrays

    @cached_property
    def checksum(self) -> str:
        """Of the weights. Vectors can be set side by side only if their models have the same."""
        weights = (self.arrays[name].astype("<f4").tobytes() for name in sorted(self.arrays))
        return hashlib.sha256(b"".join(weights)).hexdigest()

    def embed(self, table: Table) -> FloatArray:
        """The posterior mean of every row, in order: (rows, latent size).

        Equal rows get equal vectors, though rounding depends on a row's place in its block.
        """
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
        copies, originals = _repeated_rows(data, [by_spelling for _, by_spelling in nudges])
        vectors[copies] = vectors[originals]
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

    def _pass(self, rows: Batch) -> tuple[FloatArray, FloatArray]:
        """A seeded z from each row's posterior, and the scaled numbers that it decodes to."""
        mean, sd = self.mean(rows), np.exp(self.log_variance(rows).clip(-20, 20) / 2)
        z = mean + sd * np.random.default_rng(0).standard_normal(mean.shape, np.float32)
        return z, self.decode(z, slice(sum(self.inputs.sizes), None))

    def with_population(self, table: Table) -> "Model":
        """The finished model, which also knows enough of its training table to draw samples."""
        return replace(self, population=Population.fit(self.inputs, table, self._pass))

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
        return network_of(self.settings).hidden_layers(self, half, x)

    def dense(self, name: str, x: FloatArray, units: IntArray | slice = slice(None)) -> FloatArray:
        result = x @ self.arrays[f"{name}_kernel"][:, units]
        result += self.arrays[f"{name}_bias"][units]
        return result

    @cached_property
    def _level_rows(self) -> FloatArray:
        """The kernel's row for each level, then a row for each column's unknown level."""
        known = self.arrays["hidden_kernel"][: sum(self.inputs.sizes)]
        return np.vstack([known, *network_of(self.settings).unknown_rows(self)])


def _repeated_rows(data: Batch, nudges: list[sparse.csr_array]) -> tuple[IntArray, IntArray]:
    """The rows whose inputs are those of an earlier row, and the first such row of each."""
    rng = np.random.default_rng(0)
    spellings = [each @ rng.random(each.shape[1]) for each in nudges]
    inputs = pd.DataFrame(dict(enumerate([*data.codes.T, *data.numbers.T, *spellings])), copy=False)
    kinds = pd.factorize(pd.util.hash_pandas_object(inputs, index=False))[0]
    is_copy = pd.Series(kinds).duplicated().to_numpy()
    return np.flatnonzero(is_copy), np.flatnonzero(~is_copy)[kinds[is_copy]]


@dataclass(frozen=True)
class Layer:
    name: str
    inputs: int
    outputs: int

    @property
    def parameters(self) -> int:
        return (self.inputs + 1) * self.outputs


@dataclass(frozen=True)
class Step:
    """A dense layer of the decoder, and what follows it."""

    layer: str
    activation: str = "leaky"  # max(x, slope · x), or "silu"
    slope: float = 1.0  # so 1 is no activation, and 0 is a ReLU
    adds: int = 0  # for a residual block: the input of the layer this far back, counting itself


class Network:
    """One hidden layer each way. A preset with another network overrides what differs.

    Every network has the five layers that `layers` names here, and may have more between them.
    """

    def validation_rows(self, held_out: IntArray) -> IntArray:
        """The rows on which epochs are compared, given those that are kept out of training."""
        return held_out

    def reads(self, inputs: Inputs) -> BoolArray:
        """Which levels and numbers the encoder takes. The others' rows of its kernel are 0."""
        return np.ones(inputs.width, bool)

    def layers(self, width: int, hidden: int, settings: VAESettings) -> dict[str, Layer]:
        """The dense layers in order, under the names that their arrays have in a saved model."""
        preset, latent = settings.recipe, settings.latent_size
        activation = "leaky ReLU" if preset.leak else "ReLU"
        return {
            "hidden": Layer(f"Encoder: {activation}", width, hidden),
            "mean": Layer("Latent mean: the embedding", hidden, latent),
            "log_variance": Layer("Latent log-variance", hidden, latent),
            "decoder": Layer(f"Decoder: {activation}", latent, hidden),
            "output": Layer(f"Output: {preset.output}", hidden, width),
        }

    def shapes(self, model: Model) -> Shapes:
        """The arrays that a saved model must have."""
        layers = self.layers(model.inputs.width, model.hidden_size, model.settings)
        if not model.has_decoder:
            del layers["log_variance"], layers["decoder"], layers["output"]
        shapes: Shapes = {"axis_scale": (model.settings.latent_size,)}
        for name, layer in layers.items():
            shapes[f"{name}_kernel"] = (layer.inputs, layer.outputs)
            shapes[f"{name}_bias"] = (layer.outputs,)
        return shapes

    def unknown_rows(self, model: Model) -> list[FloatArray]:
        """What an unknown level adds to the first layer, for each column: the column's average."""
        kernel, inputs = model.arrays["hidden_kernel"], model.inputs
        return [
            np.asarray(each.shares, np.float32) @ kernel[start : start + each.size]
            for each, start in zip(inputs.categories, inputs.offsets, strict=True)
        ]

    def hidden_layers(self, model: Model, half: str, x: FloatArray) -> FloatArray:
        """All that lies between the first layer of the "encoder" or "decoder" and its last."""
        return np.maximum(x, model.leak * x)

    def decoder_steps(self, model: Model) -> list[Step]:
        """What `Model.decode` does, as data."""
        return [Step("decoder", slope=model.leak), Step("output")]


class DeepNetwork(Network):
    """Two SiLU layers each way."""

    def reads(self, inputs: Inputs) -> BoolArray:
        """Of a number's bins, only that of the blanks: the others would cut the plane to pieces."""
        is_read = super().reads(inputs)
        for each, codes, _ in inputs.spans():
            if isinstance(each, NumberInput) and each.quantiles:
                is_read[inputs.offsets[codes.start] + each.quantiles.bins] = False
        return is_read

    def layers(self, width: int, hidden: int, settings: VAESettings) -> dict[str, Layer]:
        plain = super().layers(width, hidden, settings)
        return {
            "hidden": Layer("Encoder: SiLU", width, hidden),
            "encoder_in": Layer("Encoder: SiLU", hidden, hidden),
            "mean": plain["mean"],
            "log_variance": plain["log_variance"],
            "decoder": Layer("Decoder: SiLU", settings.latent_size, hidden),
            "decoder_in": Layer("Decoder: SiLU", hidden, hidden),
            "output": plain["output"],
        }

    def hidden_layers(self, model: Model, half: str, x: FloatArray) -> FloatArray:
        return silu(model.dense(f"{half}_in", silu(x)))

    def decoder_steps(self, model: Model) -> list[Step]:
        return [Step("decoder", "silu"), Step("decoder_in", "silu"), Step("output")]


def silu(x: FloatArray) -> FloatArray:
    """A ReLU with its corner rounded off."""
    return np.asarray(x * expit(x))


class MaskedNetwork(Network):
    """Encoder and decoder are each a linear path with one residual ReLU block beside it."""

    def validation_rows(self, held_out: IntArray) -> IntArray:
        """A few rows are repeated, as each copy has other cells hidden."""
        return np.tile(held_out, max(VALIDATION_ROWS // len(held_out), 1))

    def layers(self, width: int, hidden: int, settings: VAESettings) -> dict[str, Layer]:
        plain = super().layers(width, hidden, settings)
        inner = Layer("Residual block: ReLU", hidden, hidden)
        outer = Layer("Residual block: linear", hidden, hidden)
        return {
            "hidden": Layer("Encoder: linear", width, hidden),
            "encoder_in": inner,
            "encoder_out": outer,
            "mean": plain["mean"],
            "log_variance": plain["log_variance"],
            "decoder": Layer("Decoder: linear", settings.latent_size, hidden),
            "decoder_in": inner,
            "decoder_out": outer,
            "output": plain["output"],
        }

    def shapes(self, model: Model) -> Shapes:
        unknown = (len(model.inputs.sizes), model.hidden_size)
        return super().shapes(model) | {"unknown_kernel": unknown}

    def unknown_rows(self, model: Model) -> list[FloatArray]:
        """These were learnt, from the hidden cells."""
        return list(model.arrays["unknown_kernel"])

    def hidden_layers(self, model: Model, half: str, x: FloatArray) -> FloatArray:
        inner = model.dense(f"{half}_in", x)
        x += model.dense(f"{half}_out", np.maximum(inner, 0, out=inner))
        return x

    def decoder_steps(self, model: Model) -> list[Step]:
        block = [Step("decoder_in", slope=0), Step("decoder_out", adds=2)]
        return [Step("decoder"), *block, Step("output")]


# By `Preset.network`. Each has its Keras twin in `training.loop.KERAS_MODELS`.
NETWORKS = {"plain": Network(), "deep": DeepNetwork(), "masked": MaskedNetwork()}


def network_of(settings: VAESettings) -> Network:
    return NETWORKS[settings.recipe.network]
