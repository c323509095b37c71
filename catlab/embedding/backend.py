"""TensorFlow and Keras, imported quietly. They take seconds to load; only training needs them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from catlab.embedding.support import NO_TENSORFLOW, has_tensorflow
from catlab.errors import CatlabError

if not has_tensorflow():
    raise CatlabError(NO_TENSORFLOW)

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # little faster, and it prints a banner
os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")  # each step reuses the last one's memory
os.environ["KERAS_BACKEND"] = "tensorflow"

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
