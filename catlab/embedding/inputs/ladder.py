"""Former names of what is in `catlab.columns.bins`."""

from catlab.columns.bins import MAX_VALUES as MAX_RUNGS
from catlab.columns.bins import QuantileBins as Ladder
from catlab.columns.bins import nearest

__all__ = ["MAX_RUNGS", "Ladder", "nearest"]
