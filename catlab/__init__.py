"""catlab: an explorer for categorical data.

The names in `__all__` are the public API. Every submodule is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from catlab.errors import CatlabError
from catlab.version import __version__ as __version__

if TYPE_CHECKING:
    from catlab.clean.functions import check, fill
    from catlab.comparison.compare import compare
    from catlab.encoders.category_encoder import CategoryEncoder
    from catlab.encoders.table_encoder import TableEncoder
    from catlab.maps.segments import segment
    from catlab.simulation.run import simulate
    from catlab.vae.embedder import VAEEmbedder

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
_HOMES = {
    "CategoryEncoder": "encoders.category_encoder",
    "TableEncoder": "encoders.table_encoder",
    "VAEEmbedder": "vae.embedder",
    "check": "clean.functions",
    "compare": "comparison.compare",
    "fill": "clean.functions",
    "segment": "maps.segments",
    "simulate": "simulation.run",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `catlab --help` need not wait for scikit-learn.
    if name in _HOMES:
        return getattr(import_module(f"catlab.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'catlab' has no attribute {name!r}")
