"""The variational autoencoder, in the order of the maths."""

from typing import Protocol

import numpy as np

from catlab.arrays import FloatArray
from catlab.vae.inputs import Inputs
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import keras, tf
from catlab.vae.training.likelihoods import LIKELIHOODS


class TrainableVAE(Protocol):
    """What training needs of a Keras model. `VAE` says what each method gives."""

    noise_size: int  # how many standard normal numbers a row's loss takes
    trainable_variables: list[keras.Variable]

    def encode(self, codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]: ...

    def losses_per_row(
        self, codes: tf.Tensor, numbers: tf.Tensor, noise: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]: ...

    def arrays(self) -> dict[str, FloatArray]: ...


class VAE(keras.Model):
    """Takes codes (rows, categorical inputs) and numbers (rows, numeric inputs)."""

    def __init__(self, inputs: Inputs, settings: VAESettings) -> None:
        super().__init__()
        self.offsets, self.levels = inputs.offsets, sum(inputs.sizes)
        self.likelihood = LIKELIHOODS[settings.recipe.likelihood](inputs, settings.recipe)
        self.leak, self.noise_size = settings.recipe.leak, settings.latent_size
        self.bounds_variance = settings.recipe.bounds_variance
        hidden, latent = settings.recipe.hidden_size(inputs.width), settings.latent_size
        self.seeds = np.random.default_rng(settings.seed)
        # The first layer's kernel is held in two parts: a row per level, and a row per number.
        kernel = self.new_layer(inputs.width, hidden).kernel.numpy()
        self.level_kernel = keras.Variable(kernel[: self.levels])
        self.number_kernel = keras.Variable(kernel[self.levels :])
        self.hidden_bias = keras.Variable(np.zeros(hidden, np.float32))
        self.to_mean = self.new_layer(hidden, latent)
        self.to_log_variance = self.new_layer(hidden, latent)
        self.from_latent = self.new_layer(latent, hidden)
        self.to_output = self.new_layer(hidden, inputs.width)
        self.to_output.bias.assign(self.likelihood.first_guess)
        self.built = True

    def new_layer(self, fan_in: int, fan_out: int) -> keras.layers.Dense:
        start = keras.initializers.GlorotUniform(seed=int(self.seeds.integers(2**31)))
        layer = keras.layers.Dense(fan_out, kernel_initializer=start)
        layer.build((None, fan_in))
        return layer

    def encode(self, codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The mean and log-variance of q(z | x)."""
        from_levels = add_rows(self.level_kernel.value, codes + self.offsets)
        hidden = from_levels + numbers @ self.number_kernel + self.hidden_bias
        hidden = tf.nn.leaky_relu(hidden, self.leak)
        return self.to_mean(hidden), self.log_variance(hidden)

    def log_variance(self, hidden: tf.Tensor) -> tf.Tensor:
        """Where it is bounded, the variance is a sigmoid, so never above the prior's.

        Unbounded, one odd row or a wide table can make it explode, and training with it.
        """
        output = self.to_log_variance(hidden)
        return tf.math.log_sigmoid(output) if self.bounds_variance else output

    def decode(self, z: tf.Tensor) -> tf.Tensor:
        """One logit for each level, then one output for each number."""
        hidden = tf.nn.leaky_relu(self.from_latent(z), self.leak)
        return self.to_output(hidden)

    def losses_per_row(
        self, codes: tf.Tensor, numbers: tf.Tensor, noise: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Reconstruction loss and KL(q(z | x) ‖ N(0, I)), given standard normal noise."""
        mean, log_variance = self.encode(codes, numbers)
        z = mean + tf.exp(log_variance / 2) * noise
        reconstruction = self.likelihood(self.decode(z), codes, numbers)
        return reconstruction, kl_divergence(mean, log_variance)

    def arrays(self) -> dict[str, FloatArray]:
        """Every weight, under its name in a saved model."""
        arrays = {
            "hidden_kernel": np.vstack([self.level_kernel.numpy(), self.number_kernel.numpy()]),
            "hidden_bias": self.hidden_bias.numpy(),
        }
        for name, layer in [
            ("mean", self.to_mean),
            ("log_variance", self.to_log_variance),
            ("decoder", self.from_latent),
            ("output", self.to_output),
        ]:
            arrays |= {f"{name}_kernel": layer.kernel.numpy(), f"{name}_bias": layer.bias.numpy()}
        return arrays


def add_rows(kernel: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    """A one-hot vector times a matrix is a row of that matrix, so add up those rows instead."""
    rows, per_row = tf.shape(positions)[0], positions.shape[1]
    owners = tf.range(rows * per_row) // max(per_row, 1)
    return tf.sparse.segment_sum(kernel, tf.reshape(positions, [-1]), owners, num_segments=rows)


def kl_divergence(mean: tf.Tensor, log_variance: tf.Tensor) -> tf.Tensor:
    """KL(q(z | x) ‖ N(0, I)) of each row."""
    return 0.5 * tf.reduce_sum(mean**2 + tf.exp(log_variance) - 1 - log_variance, axis=1)
