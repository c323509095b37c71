"""The Python API."""

from catlab.api.comparison import Comparison, compare
from catlab.api.embedder import VAEEmbedder

__all__ = ["Comparison", "VAEEmbedder", "compare"]
