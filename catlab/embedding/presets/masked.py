"""The VAE that learns to guess hidden cells, for filling and checking."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.columns.inputs import InputOptions
from catlab.embedding.network import Layer, Network, Shapes, Step
from catlab.embedding.presets.base import Preset, rate_for_width

if TYPE_CHECKING:
    from catlab.embedding.inputs import Inputs
    from catlab.embedding.model import Model
    from catlab.embedding.settings import VAESettings
    from catlab.embedding.vae import TrainableVAE

VALIDATION_ROWS = 1_000  # fewer hide too few cells to tell epochs apart


class MaskedNetwork(Network):
    """Encoder and decoder are each a linear path with one residual ReLU block beside it."""

    def trainable(self, inputs: Inputs, settings: VAESettings) -> TrainableVAE:
        from catlab.embedding.masked import MaskedVAE  # loads TensorFlow

        return MaskedVAE(inputs, settings)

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


def _defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or min(rows // 8 + 2, max(128, min(rows // 40, 256)))
    return {
        "latent_size": 64,
        "batch_size": batch_size,
        "kl_weight": 0.15,
        "learning_rate": rate_for_width(0.008, columns),
        "validation_share": 0.1,
        # Beyond 70 epochs, a small table is learnt by heart.
        "epochs": min(max(round(1_500 * batch_size / (0.9 * rows)), 1), 70),
    }


MASKED = Preset(
    summary="Guesses each cell from the others: for filling and checking.",
    group_is_number=False,
    inputs=InputOptions(rare_below=3, max_levels=1_000, bins_numbers=True, blank_is_unknown=True),
    if_no_input="Correct a role or a weight.",
    max_width=20_000,
    if_too_wide="To go on,",
    hidden_size=lambda width: 128,
    leak=1.0,  # no activation: the residual blocks do the bending
    bounds_variance=True,
    likelihood="softmax",
    output="a softmax per column, and a mean per number too",
    number_precision=16.0,
    stretches_axes=True,
    network=MaskedNetwork(),
    can_impute=True,
    defaults=_defaults,
    anneals=True,
    weight_decay=0.15,
    stops_early=True,
    if_too_slow="Fewer epochs help.",
)
