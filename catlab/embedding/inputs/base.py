"""Former names of what is in `catlab.columns.levels`."""

from catlab.columns.levels import MISSING_LEVEL, UNKNOWN, Levels

__all__ = ["MISSING_LEVEL", "UNKNOWN", "Levels"]
