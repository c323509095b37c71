"""The Python API."""

from catlab.api.comparison import Comparison, compare
from catlab.api.embedder import VAEEmbedder
from catlab.api.encoder import CategoryEncoder
from catlab.api.table_encoder import TableEncoder

__all__ = ["CategoryEncoder", "Comparison", "TableEncoder", "VAEEmbedder", "compare"]
