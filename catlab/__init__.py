"""catlab: an explorer for categorical data.

The names in `__all__` are the public API. Every submodule is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from catlab.errors import CatlabError

if TYPE_CHECKING:
    from catlab.api import (
        CategoryEncoder,
        TableEncoder,
        VAEEmbedder,
        check,
        compare,
        fill,
        segment,
        simulate,
    )

__version__ = "1.3.0"
__all__ = [
    "CategoryEncoder",
    "CatlabError",
    "TableEncoder",
    "VAEEmbedder",
    "check",
    "compare",
    "fill",
    "segment",
    "simulate",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `catlab --help` need not wait for scikit-learn.
    if name in __all__:
        return getattr(import_module("catlab.api"), name)
    raise AttributeError(f"module 'catlab' has no attribute {name!r}")
