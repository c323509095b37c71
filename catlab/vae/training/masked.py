"""The masked VAE, which learns to guess each cell from the others.

A VAE that sees a cell copies it. So in each training row some cells are hidden from the encoder,
and the decoder is scored most on those.
"""

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.table.columns.levels import UNKNOWN
from catlab.table.kinds.numeric import NumberInput
from catlab.vae.inputs import Inputs
from catlab.vae.losses import LEAST_HIDDEN, MOST_HIDDEN, SLIPS, MaskedLoss
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import keras, tf
from catlab.vae.training.likelihoods import SoftmaxAndGaussian, constant, product
from catlab.vae.training.network import add_rows, kl_divergence

VISIBLE_WEIGHT = 0.15  # of a cell in view, where a hidden one has 1
BUMPS = np.linspace(-1.6, 1.6, 6)  # along a column's bins, which run from -1.7 to 1.7
OWN_WEIGHT = 0.1  # how much a range of numbers may differ from its neighbours…
OWN_OUTPUT_WEIGHT = 0.3  # …and a single number, as an output


class MaskedVAE(keras.Model):
    """Encoder and decoder are each a linear path with one residual ReLU block beside it."""

    def __init__(self, inputs: Inputs, settings: VAESettings) -> None:
        super().__init__()
        self.offsets, self.levels = inputs.offsets, sum(inputs.sizes)
        self.likelihood = CellLosses(inputs, settings.recipe)
        self.usual_numbers = inputs.usual_numbers
        self.code_inputs, self.number_inputs = inputs.owners
        self.can_hide = MaskedLoss(inputs, settings.recipe).can_hide
        self.latent_size = latent = settings.latent_size
        self.noise_size = latent + 1 + len(inputs.each)
        self.own_input, self.own_output, mixes = _smoothing(inputs)
        self.input_mixes = constant(mixes.tocsr()[: self.levels].tocoo())
        self.output_mixes = constant(mixes.T)
        hidden, rng = (
            settings.recipe.hidden_size(inputs.width),
            np.random.default_rng(settings.seed),
        )

        def kernel(fan_in: int, fan_out: int, sd: float) -> keras.Variable:
            return keras.Variable(rng.normal(0, sd, (fan_in, fan_out)).astype(np.float32))

        def dense(fan_in: int, fan_out: int, sd: float | None = None) -> keras.layers.Dense:
            layer = keras.layers.Dense(fan_out, kernel_initializer="zeros")
            layer.build((None, fan_in))
            layer.kernel.assign(kernel(fan_in, fan_out, sd or fan_in**-0.5))
            return layer

        self.level_kernel = kernel(self.levels, hidden, 0.1)
        self.smooth_kernel = kernel(mixes.shape[1], hidden, 0.05)
        self.unknown_kernel = kernel(len(inputs.sizes), hidden, 0.1)  # a row for "hidden"
        self.from_numbers = dense(inputs.n_numbers or 1, hidden, 0.15)
        self.encoder_block = [dense(hidden, hidden), dense(hidden, hidden, 0.02)]
        self.to_mean = dense(hidden, latent, 0.03)
        self.to_log_variance = dense(hidden, latent, 0.001)
        self.to_log_variance.bias.assign(np.full(latent, -3.0))  # little noise, until z is of use
        self.from_latent = dense(latent, hidden)
        self.decoder_block = [dense(hidden, hidden), dense(hidden, hidden, 0.02)]
        self.to_output = dense(hidden, inputs.width, 0.01)
        self.to_output.bias.assign(self.likelihood.first_guess)
        self.smooth_output_kernel = kernel(hidden, mixes.shape[1], 0.01)
        self.built = True

    def encode(self, codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The mean and log-variance of q(z | x). A hidden cell's code is UNKNOWN."""
        unknown_rows = self.levels + np.arange(len(self.offsets), dtype=np.int32)
        positions = tf.where(codes == UNKNOWN, unknown_rows, codes + self.offsets)
        rows = tf.concat([self._level_rows(), self.unknown_kernel], axis=0)
        hidden = add_rows(rows, positions) + self.from_numbers.bias
        hidden += numbers @ self.from_numbers.kernel[: numbers.shape[1]]
        hidden = _residual(self.encoder_block, hidden)
        return self.to_mean(hidden), tf.math.log_sigmoid(self.to_log_variance(hidden))

    def decode(self, z: tf.Tensor) -> tf.Tensor:
        """One logit for each level and bin, then one output for each number."""
        hidden = _residual(self.decoder_block, self.from_latent(z))
        return hidden @ self._output_kernel() + self.to_output.bias

    def losses_per_row(
        self, codes: tf.Tensor, numbers: tf.Tensor, noise: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The loss on hidden cells, and the KL. The noise also decides which cells are hidden."""
        noise, lots = tf.split(noise, [self.latent_size, -1], axis=1)
        hides_code, hides_number = self._per_part(self._hidden(lots))
        mean, log_variance = self.encode(
            tf.where(hides_code, UNKNOWN, codes),
            tf.where(hides_number, self.usual_numbers, numbers),
        )
        z = mean + tf.exp(log_variance / 2) * noise
        losses = self.likelihood.per_part(self.decode(z), codes, numbers)
        is_hidden = tf.cast(tf.concat([hides_code, hides_number], axis=1), tf.float32)
        hidden = tf.reduce_sum(is_hidden * losses, axis=1)
        visible = VISIBLE_WEIGHT * tf.reduce_sum((1 - is_hidden) * losses, axis=1)
        # Visible cells steer the weights, but stay out of the loss by which epochs are judged.
        return hidden + visible - tf.stop_gradient(visible), kl_divergence(mean, log_variance)

    def arrays(self) -> dict[str, FloatArray]:
        """Every weight, under its name in a saved model."""
        number_kernel = self.from_numbers.kernel.numpy()[: len(self.usual_numbers)]
        arrays: dict[str, FloatArray] = {}
        for name, layer in [
            ("mean", self.to_mean),
            ("log_variance", self.to_log_variance),
            ("decoder", self.from_latent),
            *zip(["encoder_in", "encoder_out"], self.encoder_block, strict=True),
            *zip(["decoder_in", "decoder_out"], self.decoder_block, strict=True),
        ]:
            arrays |= {f"{name}_kernel": layer.kernel.numpy(), f"{name}_bias": layer.bias.numpy()}
        return arrays | {
            "hidden_kernel": np.vstack([self._level_rows(), number_kernel]),
            "hidden_bias": self.from_numbers.bias.numpy(),
            "unknown_kernel": self.unknown_kernel.numpy(),
            "output_kernel": self._output_kernel().numpy(),
            "output_bias": self.to_output.bias.numpy(),
        }

    def _hidden(self, noise: tf.Tensor) -> tf.Tensor:
        """(rows, inputs). Each row draws a share, and hides each cell with that chance."""
        uniform = (1 + tf.math.erf(noise / np.sqrt(2))) / 2
        share = LEAST_HIDDEN + (MOST_HIDDEN - LEAST_HIDDEN) * uniform[:, :1] ** 2
        return (uniform[:, 1:] < share) & self.can_hide

    def _per_part(self, hidden: tf.Tensor) -> list[tf.Tensor]:
        return [
            tf.gather(hidden, owner, axis=1) for owner in (self.code_inputs, self.number_inputs)
        ]

    def _level_rows(self) -> tf.Tensor:
        shared = product(self.input_mixes, self.smooth_kernel.value)
        return self.level_kernel * self.own_input[: self.levels, None] + shared

    def _output_kernel(self) -> tf.Tensor:
        shared = product(self.smooth_output_kernel.value, self.output_mixes)
        return self.to_output.kernel * self.own_output + shared


class CellLosses(SoftmaxAndGaussian):
    """The same two losses, kept apart for each cell. A blank is never scored."""

    def per_part(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        """(rows, columns of codes + numbers)."""
        is_blank = tf.cast(codes == UNKNOWN, tf.float32)
        positions = tf.maximum(codes, 0) + self.offsets
        at_levels, guesses = self._pick(outputs, positions)
        chances = tf.exp(at_levels - self._log_sum_exp(outputs))
        # Any cell may be a slip, drawn from its column at large. So one that its row rules out
        # stops pulling at the weights, and is not learnt by heart.
        chances = (1 - SLIPS) * chances + SLIPS * tf.gather(self.shares, positions)
        cross_entropies = -self.category_weights * tf.math.log(chances)
        squared_errors = self.number_weights * (guesses - numbers) ** 2
        scored = [
            cross_entropies * (1 - is_blank),
            squared_errors * (1 - is_blank @ self.loss.bin_of),
        ]
        return tf.concat(scored, axis=1)


def _residual(block: list[keras.layers.Dense], hidden: tf.Tensor) -> tf.Tensor:
    return hidden + block[1](tf.nn.relu(block[0](hidden)))


def _smoothing(inputs: Inputs) -> tuple[FloatArray, FloatArray, sparse.coo_array]:
    """Neighbouring bins mean nearly the same, which a few thousand rows are too few to teach.

    So a bin's weights are a little of its own, plus a mix of weights that its column shares: one
    set that grows with the number, and one for each of a few bumps. Returns how much of its own
    each level and bin has as an input and as an output, and the mixes: (width, shared sets).
    """
    own_input, own_output = np.ones((2, inputs.width), np.float32)
    mixes = [sparse.coo_array((inputs.width, 1))]
    for each, codes, _ in inputs.spans():
        if isinstance(each, NumberInput) and each.binned and each.quantiles:
            centres = np.linspace(-1.7, 1.7, len(each.quantiles.bin_shares))
            bins = inputs.offsets[codes.start] + np.arange(len(centres))
            is_single = np.bincount(each.quantiles.bins) == 1
            own_input[bins] = np.where(is_single, 1, OWN_WEIGHT)
            own_output[bins] = np.where(is_single, OWN_OUTPUT_WEIGHT, OWN_WEIGHT)
            mix = np.zeros((inputs.width, 1 + len(BUMPS)))
            mix[bins] = np.column_stack([centres, np.exp(-2 * (centres[:, None] - BUMPS) ** 2)])
            mixes.append(sparse.coo_array(mix))
    return own_input, own_output, sparse.hstack(mixes, format="coo")
