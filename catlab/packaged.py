"""The scripts, styles and pictures that ship inside the package."""

from functools import cache
from importlib.resources import files


@cache
def packaged_text(name: str) -> str:
    """`name` is a path from the package's root, such as "charts/draw.js"."""
    return (files("catlab") / name).read_text("utf-8")


@cache
def packaged_sources(names: tuple[str, ...], suffix: str) -> str:
    """Those of the files that have this suffix, one after another."""
    return "\n".join(packaged_text(name) for name in names if name.endswith(suffix))
