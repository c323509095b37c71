"""Saved encoders. The format is described in docs/formats.md."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from catlab.archive import ENCODER_FILE, Arrays
from catlab.encoders.fitted_encoder import FittedEncoder
from catlab.encoders.registry import ENCODINGS
from catlab.encoders.training import MISSING, Categories
from catlab.stored import TYPE, pack, unpack


def dump_encoder(fitted: FittedEncoder) -> bytes:
    arrays: list[np.ndarray] = []
    description = {"encoder": pack(fitted, arrays)}
    return ENCODER_FILE.dump(description, {str(at): each for at, each in enumerate(arrays)})


def load_encoder(source: Path | bytes) -> FittedEncoder:
    return ENCODER_FILE.open(source, _build)


def _build(description: dict[str, Any], arrays: Arrays) -> FittedEncoder:
    saved = description["encoder"]
    if description["format"] == 2:
        saved = _from_format_2(saved)
    fitted = unpack(FittedEncoder, saved, lambda number: arrays[str(number)])
    check_encoder(fitted)
    return fitted


def check_encoder(fitted: FittedEncoder) -> None:
    if not _works(fitted):
        raise ValueError("the parts of the encoder do not fit together")


def _from_format_2(saved: Any) -> Any:
    """Format 2 wrapped each record in an object with its type as the one key, and listed dicts."""
    match saved:
        case list():
            return [_from_format_2(each) for each in saved]
        case {"mapping": items}:
            return {key: _from_format_2(each) for key, each in items}
        case {"array": _} | {"labels": _} | {"frame": _}:
            return saved
        case dict():
            [(name, record)] = saved.items()
            return {TYPE: name} | {key: _from_format_2(each) for key, each in record.items()}
    return saved


def _works(fitted: FittedEncoder) -> bool:
    """Whether it encodes a level from training and a new one, to the columns that it names.

    The new one is a blank if names are read by a sentence model, which loading must not need.
    """
    columns = {}
    for name, labels in fitted.levels.items():
        new = MISSING if fitted.sentence_model else labels[-1] + " new"
        columns[name] = Categories.of(pd.Categorical([labels[-1] or None, new or None]))
    shape = fitted.encoder.transform(columns).shape
    return fitted.encoder.encoding in ENCODINGS and shape == (2, len(fitted.names))
