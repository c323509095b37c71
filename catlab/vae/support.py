"""Whether this machine can train. TensorFlow has no build for some, and only training needs it."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec

NO_TENSORFLOW = (
    "Training needs TensorFlow, which is not installed. It has builds for Windows, Linux and Macs "
    "with Apple silicon, on Python 3.11 to 3.14, but none for Intel Macs. Everything else works "
    "without it, also with a model that was trained and saved on another machine."
)
BROKEN_TENSORFLOW = (
    "Training needs TensorFlow, which is installed but cannot be loaded: {cause}. On Windows it "
    "needs the Microsoft Visual C++ Redistributable, and on x86-64 a processor with AVX. If those "
    "are there, install TensorFlow again. Everything else works without it."
)
CRASHED = BROKEN_TENSORFLOW.format(cause="it crashes")


@cache
def has_tensorflow() -> bool:
    """Whether it is installed. This does not load it, so the web server may ask."""
    return find_spec("tensorflow") is not None


@cache
def why_no_tensorflow() -> str:
    """Load TensorFlow and Keras, quietly. Returns what stands in the way, or "" if nothing does."""
    if not has_tensorflow():
        return NO_TENSORFLOW
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # little faster, and it prints a banner
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")  # a step reuses the last's memory
    os.environ["KERAS_BACKEND"] = "tensorflow"
    try:
        import_module("tensorflow")
        import_module("keras")
    except MemoryError:
        raise
    except Exception as error:  # libraries that do not match raise errors of every type
        return BROKEN_TENSORFLOW.format(cause=_first_cause(error))
    return ""


def _first_cause(error: BaseException) -> str:
    """TensorFlow wraps the system's one line in a page of advice."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
