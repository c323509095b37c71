"""The deep VAE: the same maths as `VAE`, with a second layer each way and one more loss.

A number is decoded twice. A Gaussian on its rank puts the latent space in order, since a near miss
costs less than a far one. A softmax over its quantile bins learns its shape, such as a pile of
zeros, which no Gaussian has.
"""

from catlab.arrays import FloatArray
from catlab.vae.inputs import Inputs
from catlab.vae.model import network_of
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import tf
from catlab.vae.training.likelihoods import SoftmaxAndGaussian
from catlab.vae.training.network import VAE, add_rows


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
        hidden = silu(self.from_latent(z))
        hidden = silu(self.in_decoder(hidden))
        return self.to_output(hidden)

    def arrays(self) -> dict[str, FloatArray]:
        arrays = super().arrays()
        arrays["hidden_kernel"][: self.levels] *= self.is_read
        for name, layer in [("encoder_in", self.in_encoder), ("decoder_in", self.in_decoder)]:
            arrays |= {f"{name}_kernel": layer.kernel.numpy(), f"{name}_bias": layer.bias.numpy()}
        return arrays


class RanksAndBins(SoftmaxAndGaussian):
    """The plain cross-entropy of each level, and the two losses of each number."""

    def __call__(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        at_levels, guesses = self._pick(outputs, codes + self.offsets)
        cross_entropies = self.category_weights * (self._log_sum_exp(outputs) - at_levels)
        has_number = 1 - tf.cast(codes == self.loss.blank_bins, tf.float32) @ self.loss.bin_of
        squared_errors = self.number_weights * has_number * (guesses - numbers) ** 2
        return tf.reduce_sum(cross_entropies, axis=1) + tf.reduce_sum(squared_errors, axis=1)


def silu(x: tf.Tensor) -> tf.Tensor:
    """Spelt out, as `tf.nn.silu` is slower to trace."""
    return x * tf.sigmoid(x)
