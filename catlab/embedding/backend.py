"""TensorFlow and Keras, imported quietly. They take seconds to load; only training needs them."""

import os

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

__all__ = ["keras", "tf"]
