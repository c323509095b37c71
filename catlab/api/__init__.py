"""The Python API."""

from catlab.api.comparison import Comparison, compare
from catlab.api.embedder import VAEEmbedder
from catlab.api.encoder import CategoryEncoder

__all__ = ["CategoryEncoder", "Comparison", "VAEEmbedder", "compare"]
