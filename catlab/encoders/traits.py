"""Former names of what is in `catlab.encoders.features`."""

from catlab.encoders.features import describe, names

__all__ = ["describe", "names"]
