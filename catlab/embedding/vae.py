"""The variational autoencoder, in the order of the maths."""

import numpy as np

from catlab.arrays import FloatArray
from catlab.embedding.architecture import hidden_size, leak
from catlab.embedding.backend import keras, tf
from catlab.embedding.inputs import Inputs
from catlab.embedding.settings import VAESettings

NUMBER_PRECISION = 2.0  # 1 / variance of the Gaussian on each scaled number, in `standard`
SOFTENING = 0.2  # of a one-hot target, toward the levels' shares, so that logits stay finite


def column_weight(shares: FloatArray) -> float:
    """How much a categorical column's cross-entropy counts in `standard`.

    A column with one dominant level is nearly free to ignore, so it is divided by the chance that
    two rows differ. One with many levels needs more room, so it grows with the entropy.
    """
    entropy, impurity = -(shares * np.log(shares)).sum(), 1 - (shares**2).sum()
    return float(np.sqrt(max(entropy, 0.5)) / max(impurity, 0.1))


class VAE(keras.Model):
    """Takes codes (rows, categorical inputs) and numbers (rows, numeric inputs)."""

    def __init__(self, inputs: Inputs, settings: VAESettings) -> None:
        super().__init__()
        self.offsets, self.levels = inputs.offsets, sum(inputs.sizes)
        shares = [np.array(each.shares) for each in inputs.categories]
        self.shares = np.concatenate([[], *shares], dtype=np.float32)
        self.column_weights = np.array([column_weight(each) for each in shares], np.float32)
        # (levels, columns), with a 1 where a level belongs to a column
        self.membership = np.repeat(np.eye(len(shares), dtype=np.float32), inputs.sizes, axis=0)
        self.classic, self.leak = settings.is_classic, leak(settings)
        hidden, latent = hidden_size(inputs, settings), settings.latent_size
        seeds = np.random.default_rng(settings.seed)

        def dense(fan_in: int, fan_out: int) -> keras.layers.Dense:
            start = keras.initializers.GlorotUniform(seed=int(seeds.integers(2**31)))
            layer = keras.layers.Dense(fan_out, kernel_initializer=start)
            layer.build((None, fan_in))
            return layer

        # The first layer's kernel is held in two parts: a row per level, and a row per number.
        kernel = dense(inputs.width, hidden).kernel.numpy()
        self.level_kernel = keras.Variable(kernel[: self.levels])
        self.number_kernel = keras.Variable(kernel[self.levels :])
        self.hidden_bias = keras.Variable(np.zeros(hidden, np.float32))
        self.to_mean = dense(hidden, latent)
        self.to_log_variance = dense(hidden, latent)
        self.from_latent = dense(latent, hidden)
        self.to_output = dense(hidden, inputs.width)
        if not self.classic:  # start out by guessing each level as often as it occurs
            self.to_output.bias.assign(np.r_[np.log(self.shares), np.zeros(len(inputs.numbers))])
        self.built = True

    def encode(self, codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The mean and log-variance of q(z | x)."""
        # A one-hot vector times a matrix is a row of that matrix, so add up those rows instead.
        from_levels = tf.reduce_sum(tf.gather(self.level_kernel, codes + self.offsets), axis=1)
        hidden = from_levels + numbers @ self.number_kernel + self.hidden_bias
        hidden = tf.nn.leaky_relu(hidden, self.leak)
        return self.to_mean(hidden), self.to_log_variance(hidden)

    def decode(self, z: tf.Tensor) -> tf.Tensor:
        """One logit for each level, then one output for each number."""
        return self.to_output(tf.nn.leaky_relu(self.from_latent(z), self.leak))

    def losses_per_row(
        self, codes: tf.Tensor, numbers: tf.Tensor, noise: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Reconstruction loss and KL(q(z | x) ‖ N(0, I)), given standard normal noise."""
        mean, log_variance = self.encode(codes, numbers)
        z = mean + tf.exp(log_variance / 2) * noise
        likelihood = self._bernoulli_loss if self.classic else self._softmax_and_gaussian_loss
        reconstruction = likelihood(self.decode(z), codes, numbers)
        kl = 0.5 * tf.reduce_sum(mean**2 + tf.exp(log_variance) - 1 - log_variance, axis=1)
        return reconstruction, kl

    def _bernoulli_loss(self, logits: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        """Σ softplus(logit) − x · logit, where x is 1 at a row's levels and 0 at all others."""
        at_levels = tf.gather(logits, codes + self.offsets, batch_dims=1)
        at_numbers = numbers * logits[:, self.levels :]
        return (
            tf.reduce_sum(tf.nn.softplus(logits), axis=1)
            - tf.reduce_sum(at_levels, axis=1)
            - tf.reduce_sum(at_numbers, axis=1)
        )

    def _softmax_and_gaussian_loss(
        self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor
    ) -> tf.Tensor:
        """Weighted cross-entropies, plus squared errors.

        A column's cross-entropy is log Σ exp(logit) − target · logit. Written so, all columns are
        done at once, and the one-hot part of the target is again a lookup.
        """
        logits, guesses = tf.split(outputs, [self.levels, numbers.shape[1]], axis=1)
        log_sums = tf.math.log(tf.exp(logits) @ self.membership)
        at_levels = tf.gather(logits, codes + self.offsets, batch_dims=1)
        at_shares = logits @ (self.membership * self.shares[:, None])
        cross_entropies = log_sums - (1 - SOFTENING) * at_levels - SOFTENING * at_shares
        squared_errors = 0.5 * NUMBER_PRECISION * (guesses - numbers) ** 2
        weighted = self.column_weights * cross_entropies
        return tf.reduce_sum(weighted, axis=1) + tf.reduce_sum(squared_errors, axis=1)

    def encoder_arrays(self) -> dict[str, FloatArray]:
        return {
            "hidden_kernel": np.vstack([self.level_kernel.numpy(), self.number_kernel.numpy()]),
            "hidden_bias": self.hidden_bias.numpy(),
            "mean_kernel": self.to_mean.kernel.numpy(),
            "mean_bias": self.to_mean.bias.numpy(),
        }
