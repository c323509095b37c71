"""The non-linear VAE, whose latent space is small enough to draw."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from catlab.arrays import BoolArray, FloatArray
from catlab.columns.inputs import InputOptions
from catlab.columns.kinds.numeric import NumberInput
from catlab.embedding.network import Layer, Network, Step
from catlab.embedding.presets.base import Preset

if TYPE_CHECKING:
    from catlab.embedding.inputs import Inputs
    from catlab.embedding.model import Model
    from catlab.embedding.settings import VAESettings
    from catlab.embedding.vae import TrainableVAE

UPDATES = 2_000
MAX_EPOCHS = 300


class DeepNetwork(Network):
    """Two SiLU layers each way."""

    def trainable(self, inputs: Inputs, settings: VAESettings) -> TrainableVAE:
        from catlab.embedding.deep import DeepVAE  # loads TensorFlow

        return DeepVAE(inputs, settings)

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


def _defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or (256 if rows > 50_000 else min(128, rows // 6 + 2))
    return {
        "latent_size": 2,
        "batch_size": batch_size,
        "kl_weight": 0.3,
        "learning_rate": 0.02,
        "validation_share": 0.1,
        "epochs": min(max(round(UPDATES * batch_size / (0.9 * rows)), 1), MAX_EPOCHS),
    }


DEEP = Preset(
    summary="Non-linear, with a latent plane to look at.",
    group_is_number=False,
    inputs=InputOptions(bins_numbers=True),
    if_no_input="Correct a role or a weight.",
    max_width=20_000,
    if_too_wide="To go on,",
    network=DeepNetwork(),
    hidden_size=lambda width: 64,
    leak=0.0,  # unused
    bounds_variance=True,
    likelihood="softmax",
    output="a softmax per column, and a mean per number too",
    stretches_axes=False,
    defaults=_defaults,
    anneals=True,
    keeps_last_epoch=True,  # the plane goes on sorting itself after the validation loss has turned
    if_too_slow="Fewer epochs help.",
)
