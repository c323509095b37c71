"""Embedding files: the id, then z0, z1, …, with one row per source row."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.columns.column import Column
from catlab.columns.number_roles import INDEX_NAMES
from catlab.embedding.model import Model
from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.tables.cells import (
    cells_of_frame,
    open_parquet,
    own_metadata,
    read_cells,
    reporting_damage,
)
from catlab.tables.export import side_by_side
from catlab.tables.frames import as_frame, with_named_index
from catlab.tables.limits import LOCAL_LIMITS, Limits
from catlab.tables.reading import AUTOMATIC, TableLike
from catlab.tables.sources import ReadOptions
from catlab.tables.table import ROW, Table
from catlab.wording import quote

VECTOR_NAME = re.compile(r"z?\d+")


@dataclass(frozen=True, eq=False)
class Embedding:
    ids: pd.Series  # named after the id column
    vectors: FloatArray
    trained_on: list[str] | None = None  # the VAE's input columns, when they are known

    @classmethod
    def of(cls, model: Model, table: Table) -> "Embedding":
        return cls(table.ids, model.embed(table), model.inputs.columns)

    @property
    def metadata(self) -> dict[str, list[str] | None]:
        return {"trained_on": self.trained_on}

    def to_frame(self) -> pd.DataFrame:
        vectors = pd.DataFrame(self.vectors, columns=axis_names(self.vectors.shape[1]), copy=False)
        return side_by_side(self.ids, vectors)


def axis_names(size: int) -> list[str]:
    return [f"z{axis}" for axis in range(size)]


def load_embedding(
    source: TableLike, options: ReadOptions = AUTOMATIC, id_name: str | None = None
) -> Embedding:
    """An embedding from a path or a table in memory, whose ids may be in a named index."""
    if not isinstance(source, str | PathLike):
        return embedding_of_frame(with_named_index(as_frame(source)), id_name)
    data = read_bytes(Path(source), LOCAL_LIMITS.megabytes * 10**6)
    return read_embedding(data, options, LOCAL_LIMITS, id_name)


def read_embedding(
    data: bytes, options: ReadOptions, limits: Limits, id_name: str | None = None
) -> Embedding:
    """Read catlab's own export, or pandas' usual one: an unnamed index, 0…63, then the id."""
    if not data.startswith(b"PAR1"):
        return embedding_of_frame(read_cells(data, options, limits).frame, id_name)
    with reporting_damage():  # vectors are floats already, so they need not pass through text
        table = open_parquet(data, limits).read()
    metadata = own_metadata(table)
    return embedding_of_frame(
        table.to_pandas(ignore_metadata=True), id_name, metadata.get("trained_on")
    )


def embedding_of_frame(
    frame: pd.DataFrame, id_name: str | None, trained_on: list[str] | None = None
) -> Embedding:
    frame = frame.rename(columns=str)
    axes = [name for name in frame if VECTOR_NAME.fullmatch(name) and name != id_name]
    if not axes or frame.empty:
        raise CatlabError(
            "This is not an embedding: it needs rows, and columns named z0, z1, … or 0, 1, …"
        )
    vectors = np.empty((len(frame), len(axes)), np.float32)
    for position, name in enumerate(axes):
        values = frame[name]
        if values.dtype.kind not in "fiu":
            values = Column(cells_of_frame(values.to_frame()).frame[name]).numbers()
        vectors[:, position] = values
        if (bad := ~np.isfinite(vectors[:, position])).any():
            raise CatlabError(
                f"The embedding's column {quote(name)} has no number in row {bad.argmax() + 1}."
            )

    labels = [name for name in frame if name not in axes and name != "__index_level_0__"]
    labels.sort(key=lambda name: (name != id_name, name in INDEX_NAMES))
    if not labels:
        return Embedding(pd.Series(np.arange(len(frame)), name=ROW), vectors, trained_on)
    return Embedding(frame[labels[0]].reset_index(drop=True), vectors, trained_on)
