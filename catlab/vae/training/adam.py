"""Adam, with each update as one of TensorFlow's own operations.

Keras's `AdamW` spells an update out in a dozen, and each is traced. That adds 0.3 to 0.7 s to every
run, which is a seventh of the penguins' whole training.
"""

from collections.abc import Callable

from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import keras, tf

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7  # as in Keras


class Adam:
    def __init__(self, weights: list[keras.Variable], settings: VAESettings, steps: int) -> None:
        self.weights, self.steps_done = weights, tf.Variable(0)
        self._moments = [[tf.Variable(tf.zeros(each.shape)) for _ in range(2)] for each in weights]
        self._decay, self._rate = settings.recipe.weight_decay, schedule(settings, steps)

    def apply(self, gradients: list[tf.Tensor]) -> None:
        rate = self._rate(self.steps_done)
        step = tf.cast(self.steps_done.assign_add(1), tf.float32)
        powers = {"beta1_power": BETA_1**step, "beta2_power": BETA_2**step}
        for weight, (m, v), gradient in zip(self.weights, self._moments, gradients, strict=True):
            if self._decay and weight.name != "bias":
                weight.value.assign_sub(rate * self._decay * weight.value)
            tf.raw_ops.ResourceApplyAdam(
                var=weight.value.handle,
                m=m.handle,
                v=v.handle,
                grad=gradient,
                lr=rate,
                beta1=BETA_1,
                beta2=BETA_2,
                epsilon=EPSILON,
                **powers,
            )


def schedule(settings: VAESettings, steps: int) -> Callable[[tf.Tensor], tf.Tensor]:
    """Constant, or a short warm-up and then a cosine down to 0."""
    peak = settings.learning_rate
    if not settings.recipe.anneals:
        return lambda step: peak
    return keras.optimizers.schedules.CosineDecay(
        peak / 20, steps - steps // 10, warmup_target=peak, warmup_steps=steps // 10
    )
