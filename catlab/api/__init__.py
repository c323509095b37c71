"""The Python API."""

from catlab.api.comparison import Comparison, compare
from catlab.api.embedder import VAEEmbedder
from catlab.api.encoder import CategoryEncoder
from catlab.api.table_encoder import TableEncoder
from catlab.api.tasks import check, fill, segment, simulate

__all__ = [
    "CategoryEncoder",
    "Comparison",
    "TableEncoder",
    "VAEEmbedder",
    "check",
    "compare",
    "fill",
    "segment",
    "simulate",
]
