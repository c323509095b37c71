"""The deep VAE: the same maths as `VAE`, with a second layer each way and one more loss.

A number is decoded twice. A Gaussian on its rank puts the latent space in order, since a near miss
costs less than a far one. A softmax over its quantile bins learns its shape, such as a pile of
zeros, which no Gaussian has.
"""

import numpy as np

from catlab.arrays import FloatArray
from catlab.table.kinds.numeric import NumberInput
from catlab.vae.inputs import Inputs
from catlab.vae.model import network_of
from catlab.vae.presets import Preset
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import tf
from catlab.vae.training.likelihoods import SoftmaxAndGaussian
from catlab.vae.training.network import VAE, add_rows

BIN_WEIGHT = 0.15  # of a number's bin, where a level has 1; more would break up the plane
MIN_VARIANCE = 0.1  # a number that is nearly constant counts for more, but not without bound


class DeepVAE(VAE):
    def __init__(self, inputs: Inputs, settings: VAESettings) -> None:
        super().__init__(inputs, settings)
        self.likelihood = RanksAndBins(inputs, settings.recipe)
        self.is_read = network_of(settings).reads(inputs)[: self.levels, None].astype("float32")
        hidden = settings.recipe.hidden_size(inputs.width)
        self.in_encoder = self.new_layer(hidden, hidden)
        self.in_decoder = self.new_layer(hidden, hidden)

    def encode(self, codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        from_levels = add_rows(self.level_kernel.value * self.is_read, codes + self.offsets)
        hidden = silu(from_levels + numbers @ self.number_kernel + self.hidden_bias)
        hidden = silu(self.in_encoder(hidden))
        return self.to_mean(hidden), self.log_variance(hidden)

    def decode(self, z: tf.Tensor) -> tf.Tensor:
        """One logit for each level and bin, then one output for each number."""
        return self.to_output(silu(self.in_decoder(silu(self.from_latent(z)))))

    def arrays(self) -> dict[str, FloatArray]:
        arrays = super().arrays()
        arrays["hidden_kernel"][: self.levels] *= self.is_read
        for name, layer in [("encoder_in", self.in_encoder), ("decoder_in", self.in_decoder)]:
            arrays |= {f"{name}_kernel": layer.kernel.numpy(), f"{name}_bias": layer.bias.numpy()}
        return arrays


class RanksAndBins(SoftmaxAndGaussian):
    """The plain cross-entropy of each level, and the two losses of each number."""

    def __init__(self, inputs: Inputs, preset: Preset) -> None:
        super().__init__(inputs, preset)
        self.category_weights, self.number_weights = inputs.weights
        # Each column of codes' bin for blanks, and (columns of codes, numbers) whose bin it is.
        self.blank_bins = np.full(len(self.sizes), -1, np.int32)
        self.bin_of = np.zeros((len(self.sizes), inputs.n_numbers), np.float32)
        for each, codes, numbers in inputs.spans():
            if isinstance(each, NumberInput) and each.binned:
                self.category_weights[codes] *= BIN_WEIGHT  # a date's month and weekday too
                self.number_weights[numbers] /= max(each.variance, MIN_VARIANCE)
                self.blank_bins[codes.start], self.bin_of[codes.start, numbers] = each.blank_bin, 1

    def __call__(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        at_levels, guesses = self._pick(outputs, codes + self.offsets)
        cross_entropies = self.category_weights * (self._log_sum_exp(outputs) - at_levels)
        has_number = 1 - tf.cast(codes == self.blank_bins, tf.float32) @ self.bin_of
        squared_errors = 0.5 * self.precision * self.number_weights * (guesses - numbers) ** 2
        return tf.reduce_sum(tf.concat([cross_entropies, has_number * squared_errors], 1), axis=1)


def silu(x: tf.Tensor) -> tf.Tensor:
    """Spelt out, as `tf.nn.silu` is slower to trace."""
    return x * tf.sigmoid(x)
