"""The entity embedding as an encoder. Only fitting it loads TensorFlow."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from catlab.encoders.outliers import working_unit
from catlab.encoders.parts import FittedPart, Lookup, numbered
from catlab.encoders.training import TrainingData

if TYPE_CHECKING:
    from catlab.embedding.entity import EntityEmbedder

IN_USE = threading.Lock()  # folds may run side by side, and they share one model


def entity(training: TrainingData) -> Iterator[FittedPart]:
    """Cross-fitted like target means, but with all columns learnt together."""
    codes = np.column_stack([column.codes for column in training.columns.values()])
    sizes = tuple(column.size for column in training.columns.values())
    y = training.y / working_unit(training.y)
    with IN_USE:
        embedder = _embedder(sizes, training.y.shape[1], training.numeric, training.seed)
        tables = embedder.fit(codes, y, training.weights)
        inner = [
            embedder.fit(codes[learn], y[learn], training.weights_of(learn))
            for learn, _ in training.folds
        ]
    for position, (name, column) in enumerate(training.columns.items()):
        width = tables[position].shape[1]
        train = np.full((len(codes), width), np.nan)
        for (_, apply), fold in zip(training.folds, inner, strict=True):
            train[apply] = fold[position][column.codes[apply]]
        values = np.vstack([tables[position], np.zeros(width)])
        yield FittedPart(
            Lookup(name, numbered(f"{name}_entity", width), column.labels, values), train
        )


@lru_cache(maxsize=1)
def _embedder(sizes: tuple[int, ...], outputs: int, numeric: bool, seed: int) -> "EntityEmbedder":
    from catlab.embedding.entity import EntityEmbedder

    return EntityEmbedder(list(sizes), outputs, numeric, seed)
