"""The presets. A new one is a module here that makes a `Preset`, and a line in `PRESETS`."""

from catlab.embedding.presets import classic, deep, masked, standard
from catlab.embedding.presets.base import Preset

PRESETS: dict[str, Preset] = {
    "standard": standard.STANDARD,
    "deep": deep.DEEP,
    "classic": classic.CLASSIC,
    "masked": masked.MASKED,
}

__all__ = ["PRESETS", "Preset"]
