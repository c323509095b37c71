"""One row on its way through a VAE, with every number of its negative ELBO.

The steps are those of `losses_per_row` in training, and `keras_lines` quotes them from there.
"""

import ast
import textwrap
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray
from catlab.table.columns.kind import Batch
from catlab.table.columns.levels import UNKNOWN
from catlab.table.table import Table
from catlab.theme.scripts import packaged_text
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.reconstruction import BLANK
from catlab.vae.losses import Loss, loss_of
from catlab.vae.presets import Preset

SHOWN_CHOICES = 4
# Where the source that trains does each step: a file in `training`, a function, and a part of the
# statements to quote ("" for all). Some presets do some steps in their own way.
SOURCES = {
    "row": [("network", "VAE.encode", "add_rows("), ("network", "add_rows", "")],
    "encode": [("network", "VAE.encode", "")],
    "sample": [("network", "VAE.losses_per_row", "tf.exp(")],
    "decode": [("network", "VAE.decode", "")],
    "reconstruction": [("likelihoods", "SoftmaxAndGaussian.__call__", "")],
    "kl": [("network", "kl_divergence", ""), ("loop", "Trainer._update", "kl_weight")],
}
OTHER_SOURCES = {
    "bernoulli": {"reconstruction": [("likelihoods", "Bernoulli.__call__", "")]},
    "deep": {
        "row": [("deep", "DeepVAE.encode", "add_rows("), ("network", "add_rows", "")],
        "encode": [("deep", "DeepVAE.encode", "")],
        "decode": [("deep", "DeepVAE.decode", "")],
        "reconstruction": [("deep", "RanksAndBins.__call__", "")],
    },
    "masked": {
        "row": [("masked", "MaskedVAE.encode", "add_rows("), ("network", "add_rows", "")],
        "encode": [("masked", "MaskedVAE.encode", "")],
        "sample": [("masked", "MaskedVAE.losses_per_row", "tf.exp(")],
        "decode": [("masked", "MaskedVAE.decode", "")],
        "reconstruction": [("masked", "CellLosses.per_part", "")],
    },
}


@dataclass(frozen=True, eq=False)
class RowPass:
    """A table of one row, and the noise that it meets: ε, and then the loss's `lots`."""

    decoder: Decoder
    row: Table
    noise: FloatArray

    @classmethod
    def of(cls, decoder: Decoder, table: Table, row: int, draw: int) -> "RowPass":
        model = decoder.model
        size = model.settings.latent_size + loss_of(model.inputs, model.settings.recipe).lots
        noise = np.random.default_rng(draw).standard_normal(size, np.float32)
        return cls(decoder, model.inputs.read(table.edited(row, {})), noise)

    @cached_property
    def loss(self) -> Loss:
        return loss_of(self.decoder.model.inputs, self.decoder.model.settings.recipe)

    @cached_property
    def batch(self) -> Batch:
        return self.decoder.model.inputs.encode(self.row)

    @property
    def epsilon(self) -> FloatArray:
        return self.noise[: self.decoder.model.settings.latent_size]

    @cached_property
    def hidden(self) -> BoolArray | None:
        return self.loss.hidden(self.noise[len(self.epsilon) :])

    @cached_property
    def posterior(self) -> tuple[FloatArray, FloatArray]:
        """μ and σ."""
        model, seen = self.decoder.model, self.batch
        if self.hidden is not None:
            seen = model.inputs.hide(seen, self.hidden[None])
        return model.mean(seen)[0], np.exp(model.log_variance(seen)[0] / 2)

    @property
    def z(self) -> FloatArray:
        mu, sigma = self.posterior
        return mu + sigma * self.epsilon

    @cached_property
    def reconstruction(self) -> pd.Series:
        """The loss of each column."""
        model = self.decoder.model
        parts = self.loss.per_part(model.decode(self.z[None])[0], *(each[0] for each in self.batch))
        losses = np.bincount(np.concatenate(model.inputs.owners), parts, len(model.inputs.each))
        return pd.Series(losses * (1 if self.hidden is None else self.hidden), model.inputs.columns)

    @property
    def kl(self) -> FloatArray:
        """Of each dimension."""
        mu, sigma = self.posterior
        return np.asarray(0.5 * (mu**2 + sigma**2 - 1) - np.log(sigma))

    @property
    def negative_elbo(self) -> float:
        weight = self.decoder.model.settings.kl_weight
        return float(self.reconstruction.sum() + weight * self.kl.sum())

    def inputs(self) -> pd.DataFrame:
        """For each column: the cell, its codes among how many, and its scaled numbers."""
        inputs, records = self.decoder.model.inputs, []
        for at, (each, codes, numbers) in enumerate(inputs.spans()):
            own = zip(self.batch.codes[0, codes], inputs.sizes[codes], strict=True)
            coded = ", ".join("none" if code == UNKNOWN else f"{code} of {n}" for code, n in own)
            scaled = [f"{value:z.2f}" for value in self.batch.numbers[0, numbers]]
            if self.hidden is not None and self.hidden[at]:
                coded, scaled = "hidden", []
            shown = ", ".join(scaled[:3]) + ", …" * (len(scaled) > 3)
            records.append((each.column, self._cell(each.column), coded, shown))
        return pd.DataFrame(records, columns=["column", "cell", "code", "scaled number"])

    def dimensions(self) -> pd.DataFrame:
        """The latent dimensions, under their names in an export."""
        mu, sigma = self.posterior
        values = {"μ": mu, "σ": sigma, "ε": self.epsilon, "z": self.z, "KL": self.kl}
        return pd.DataFrame(values, [f"z{at}" for at in range(len(mu))])

    def distributions(self) -> pd.DataFrame:
        """For each column its likeliest choices and the true one, each with its probability."""
        records = []
        for column in self.decoder.columns:
            if column.name in self.row.columns:
                (chances,), _ = self.decoder.predict(self.z[None], column)
                [true] = column.choices(self.row[column.name])
                likeliest = np.argsort(-chances)[:SHOWN_CHOICES].tolist()
                for at in sorted({*likeliest, true} - {UNKNOWN}, key=lambda at: -chances[at]):
                    records.append((column.name, column.labels[at], chances[at], at == true))
        return pd.DataFrame(records, columns=["column", "choice", "probability", "is_true"])

    def _cell(self, name: str) -> str:
        cell = self.row[name].cells[0] if name in self.row.columns else None
        return cell if isinstance(cell, str) else BLANK


def keras_lines(preset: Preset, step: str) -> str:
    """The lines that compute one of the steps in `SOURCES`, as they stand in the source."""
    sources = (
        SOURCES | OTHER_SOURCES.get(preset.likelihood, {}) | OTHER_SOURCES.get(preset.network, {})
    )
    return "\n\n".join(_quoted(*each) for each in sources[step])


@cache
def _quoted(file: str, function: str, part: str) -> str:
    """It is read as text, since to import it would load TensorFlow."""
    source = packaged_text(f"vae/training/{file}.py")
    node: ast.AST = ast.parse(source)
    for name in function.split("."):
        node = next(
            each for each in ast.iter_child_nodes(node) if getattr(each, "name", "") == name
        )
    if part:
        assignments = (each for each in ast.walk(node) if isinstance(each, ast.Assign))
        node = next(each for each in assignments if part in ast.unparse(each))
    return textwrap.dedent(ast.get_source_segment(source, node, padded=True) or "")
