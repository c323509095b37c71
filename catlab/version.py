"""Raise this with any change to a result: it is in the key of every cached job."""

__version__ = "1.3.0"
