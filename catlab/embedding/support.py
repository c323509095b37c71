"""Whether this machine can train. TensorFlow has no build for some, and only training needs it."""

from functools import cache
from importlib.util import find_spec

NO_TENSORFLOW = (
    "Training needs TensorFlow, which is not installed. It has builds for Windows, Linux and Macs "
    "with Apple silicon, on Python 3.11 to 3.14, but none for Intel Macs. Everything else works "
    "without it, also with a model that was trained and saved on another machine."
)


@cache
def has_tensorflow() -> bool:
    return find_spec("tensorflow") is not None
