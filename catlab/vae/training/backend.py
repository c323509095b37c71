"""TensorFlow and Keras. They take seconds to load, and only training needs them."""

from collections.abc import Iterator
from contextlib import contextmanager

from catlab.errors import CatlabError
from catlab.vae.support import why_no_tensorflow

if obstacle := why_no_tensorflow():
    raise CatlabError(obstacle)

import keras
import tensorflow as tf

tf.get_logger().setLevel("ERROR")  # every run traces its own step, which TensorFlow warns about

__all__ = ["in_float32", "keras", "tf"]


@contextmanager
def in_float32() -> Iterator[None]:
    """Set aside the caller's choice of precision, such as mixed_float16, and then restore it."""
    policy, floatx = keras.config.dtype_policy(), keras.config.floatx()
    keras.config.set_dtype_policy("float32")
    keras.config.set_floatx("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)
        keras.config.set_floatx(floatx)
