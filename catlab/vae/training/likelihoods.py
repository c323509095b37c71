"""How the decoder's outputs are scored against a row: its negative log-likelihood.

The outputs are one logit for each level, then one output for each number.
"""

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.vae.inputs import Inputs
from catlab.vae.losses import loss_of
from catlab.vae.presets import Preset
from catlab.vae.training.backend import tf

MAX_DENSE = 10**6  # cells of a constant matrix


class Likelihood:
    """Built from the inputs, and then called on each batch."""

    def __init__(self, inputs: Inputs, preset: Preset) -> None:
        self.loss = loss = loss_of(inputs, preset)
        self.category_weights, self.number_weights = loss.category_weights, loss.number_weights
        self.sizes, self.offsets, self.levels = inputs.sizes, inputs.offsets, sum(inputs.sizes)
        self.first_guess = np.zeros(inputs.width, np.float32)  # the outputs before any training

    def __call__(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        """The loss of each row."""
        raise NotImplementedError


class Bernoulli(Likelihood):
    """Σ softplus(logit) − x · logit, where x is 1 at a row's levels and 0 at all others."""

    def __call__(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        weights = np.r_[np.repeat(self.category_weights, self.sizes), self.number_weights]
        at_levels = tf.gather(outputs, codes + self.offsets, batch_dims=1)
        at_numbers = numbers * outputs[:, self.levels :]
        return (
            tf.reduce_sum(weights * tf.nn.softplus(outputs), axis=1)
            - tf.reduce_sum(self.category_weights * at_levels, axis=1)
            - tf.reduce_sum(self.number_weights * at_numbers, axis=1)
        )


class SoftmaxAndGaussian(Likelihood):
    """A weighted cross-entropy per column of levels, and a squared error per number.

    A column's cross-entropy is log Σ exp(logit) − target · logit. Written so, all columns are
    done at once, and the one-hot part of the target is a lookup.
    """

    def __init__(self, inputs: Inputs, preset: Preset) -> None:
        super().__init__(inputs, preset)
        shares, self.softening = self.loss.shares, preset.softening
        self.shares = np.concatenate([[], *shares], dtype=np.float32)
        self.number_outputs = np.arange(self.levels, inputs.width, dtype=np.int32)
        # (outputs, columns), with a 1 where an output is a level of a column
        cells = np.arange(self.levels), np.repeat(np.arange(len(shares)), self.sizes)
        shape = inputs.width, len(shares)
        membership = sparse.coo_array((np.ones(self.levels), cells), shape)
        self.membership, self.members = constant(membership), constant(membership.T)
        self.level_shares = constant(sparse.coo_array((self.shares, cells), shape))
        self.first_guess[: self.levels] = np.log(self.shares)  # each level as often as it occurs

    def __call__(self, outputs: tf.Tensor, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        at_levels, guesses = self._pick(outputs, codes + self.offsets)
        usual = product(outputs, self.level_shares)
        targeted = (1 - self.softening) * at_levels + self.softening * usual
        cross_entropies = self.category_weights * (self._log_sum_exp(outputs) - targeted)
        squared_errors = self.number_weights * (guesses - numbers) ** 2
        return tf.reduce_sum(cross_entropies, axis=1) + tf.reduce_sum(squared_errors, axis=1)

    def _pick(self, outputs: tf.Tensor, positions: tf.Tensor) -> list[tf.Tensor]:
        """The logits at each row's positions, and the numbers. One lookup has one gradient."""
        numbers = tf.tile(self.number_outputs[None], [tf.shape(positions)[0], 1])
        picked = tf.gather(outputs, tf.concat([positions, numbers], axis=1), batch_dims=1)
        return tf.split(picked, [len(self.sizes), len(self.number_outputs)], axis=1)

    def _log_sum_exp(self, outputs: tf.Tensor) -> tf.Tensor:
        """Per column. Its largest logit is taken out first, so that exp cannot overflow."""
        if not self.sizes:
            return outputs[:, :0]
        *columns, _ = tf.split(tf.stop_gradient(outputs), [*self.sizes, -1], axis=1)
        largest = tf.stack([tf.reduce_max(column, axis=1) for column in columns], axis=1)
        shifted = outputs - product(largest, self.members)
        return largest + tf.math.log(product(tf.exp(shifted), self.membership))


def constant(matrix: sparse.coo_array) -> FloatArray | tf.SparseTensor:
    """A matrix that is mostly zeros. Dense is quicker, but a wide table's would take gigabytes."""
    matrix = matrix.astype(np.float32)
    if np.prod(matrix.shape) <= MAX_DENSE:
        return matrix.toarray()
    return tf.SparseTensor(
        np.column_stack(matrix.coords).astype(np.int64), matrix.data, matrix.shape
    )


def product(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
    """a @ b, where one of the two is a `constant`."""
    is_sparse = any(isinstance(each, tf.SparseTensor) for each in (a, b))
    return tf.sparse.sparse_dense_matmul(a, b) if is_sparse else tf.matmul(a, b)


LIKELIHOODS = {"bernoulli": Bernoulli, "softmax": SoftmaxAndGaussian}
