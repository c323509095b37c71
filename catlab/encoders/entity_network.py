"""A supervised entity embedding: a few numbers per level, learnt by predicting the target."""

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.vae.training.backend import in_float32, keras, tf

SIZE, HIDDEN = 4, 32
STEPS, BATCH = 300, 256
PENALTY = 0.02  # on a row's vectors, which keeps those of rare levels near 0


class EntityEmbedder:
    """Fits again and again from one start, so that the vectors of different folds line up."""

    @in_float32()
    def __init__(self, sizes: list[int], outputs: int, regression: bool, seed: int) -> None:
        self.offsets = np.cumsum([0, *sizes], dtype=np.int32)
        self.regression, self.seed = regression, seed
        self.vectors = keras.layers.Embedding(sum(sizes), SIZE, embeddings_initializer="zeros")
        start = keras.initializers.GlorotUniform(seed=seed)
        self.model = keras.Sequential(
            [
                keras.Input((len(sizes),), dtype="int32"),
                self.vectors,
                keras.layers.Flatten(),
                keras.layers.Dense(HIDDEN, "tanh", kernel_initializer=start),
                keras.layers.Dense(outputs, kernel_initializer=start),
            ]
        )
        self.optimiser = keras.optimizers.Adam(0.01)
        self.optimiser.build(self.model.trainable_variables)
        self.state = [*self.model.variables, *self.optimiser.variables]
        self.start = [variable.numpy() for variable in self.state]
        self._train = tf.function(self._all_steps, autograph=False, reduce_retracing=True)

    @in_float32()
    def fit(
        self, codes: IntArray, y: FloatArray, weights: FloatArray | None = None
    ) -> list[FloatArray]:
        """A (levels, SIZE) table for each column of `codes`. A level never met stays at 0."""
        for variable, value in zip(self.state, self.start, strict=True):
            variable.assign(value)
        if self.regression:
            y = (y - y.mean()) / (y.std() or 1)
        else:
            prior = np.clip(y.mean(axis=0), 1e-3, 1 - 1e-3)
            self.model.layers[-1].bias.assign(np.log(prior / (1 - prior)))
        positions, y = (codes + self.offsets[:-1]).astype(np.int32), y.astype(np.float32)
        batch = max(BATCH, 2 * len(y) // STEPS)
        chances = None if weights is None else weights / weights.sum()
        rows = np.random.default_rng(self.seed).choice(len(y), (STEPS, batch), p=chances)
        self._train(positions[rows], y[rows])
        return np.split(self.vectors.embeddings.numpy(), self.offsets[1:-1])

    def _all_steps(self, positions: tf.Tensor, y: tf.Tensor) -> None:
        """A step for each batch, without returning to Python between."""

        def step(done: tf.Tensor) -> list[tf.Tensor]:
            self._update(positions[done], y[done])
            return [done + 1]

        tf.while_loop(lambda done: done < STEPS, step, [0], parallel_iterations=1)

    def _update(self, positions: tf.Tensor, y: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            output = self.model(positions)
            if self.regression:
                error = (output - y) ** 2
            else:
                error = tf.nn.sigmoid_cross_entropy_with_logits(y, output)
            size = tf.reduce_sum(self.vectors(positions) ** 2, axis=[1, 2])
            loss = tf.reduce_mean(tf.reduce_sum(error, axis=1) + PENALTY * size)
        gradients = tape.gradient(loss, self.model.trainable_variables)
        self.optimiser.apply([tf.convert_to_tensor(gradient) for gradient in gradients])
