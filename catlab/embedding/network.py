"""A preset's network: its layers, its Keras model for training, and its NumPy twin for use.

The web server imports this module and every preset, so only `trainable` may load TensorFlow.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from catlab.arrays import BoolArray, FloatArray, IntArray

if TYPE_CHECKING:
    from catlab.embedding.inputs import Inputs
    from catlab.embedding.model import Model
    from catlab.embedding.settings import VAESettings
    from catlab.embedding.vae import TrainableVAE

Shapes = dict[str, tuple[int, ...]]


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

    def trainable(self, inputs: Inputs, settings: VAESettings) -> TrainableVAE:
        """The Keras model, with fresh weights."""
        from catlab.embedding.vae import VAE  # loads TensorFlow

        return VAE(inputs, settings)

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
