"""Former names of what is in `catlab.columns.scales`."""

from catlab.columns.scales import Scale, min_max, ranks

__all__ = ["Scale", "min_max", "ranks"]
