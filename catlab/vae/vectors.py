"""Embedding files: the id, then z0, z1, …, with one row per source row."""

import json
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.table.columns.column import Column
from catlab.table.columns.facets import LevelFacet
from catlab.table.columns.number_roles import INDEX_NAMES
from catlab.table.export import ATTRS_KEY, PANDAS_ATTRS, side_by_side
from catlab.table.formats.cells import cells_of_frame, own_metadata, read_cells, reporting_damage
from catlab.table.formats.frames import as_frame, with_named_index
from catlab.table.formats.limits import LOCAL_LIMITS, Limits
from catlab.table.formats.parquet import read_parquet
from catlab.table.formats.text import ReadOptions
from catlab.table.reading import AUTOMATIC, TableLike
from catlab.table.table import ROW, Table
from catlab.vae.model import Model
from catlab.wording import quote

VECTOR_NAME = re.compile(r"z?\d+")
MOVED = 0.05  # of the vectors' spread, which is far more than rounding moves one
ROWS_PER_AXIS = 5  # with fewer, the shape of a cloud of vectors is not known
FAR_OUT = 5  # times the usual squared Mahalanobis distance
SAME_MODEL = (
    "Each training gives the axes another meaning, so embed new entities with the very model that "
    "made the encoder's vectors, or fit the encoder again on the new ones."
)


@dataclass(frozen=True, eq=False)
class Embedding:
    ids: pd.Series  # named after the id column
    vectors: FloatArray
    # These two are recorded in a Parquet file and in a DataFrame's `attrs`, where they are known.
    trained_on: list[str] | None = None  # the VAE's input columns
    checksum: str | None = None  # of its weights
    model: Model | None = None  # the VAE itself, if it is to embed later entities too

    @classmethod
    def of(cls, model: Model, table: Table) -> "Embedding":
        return cls(table.ids, model.embed(table), **metadata_of(model))

    @property
    def metadata(self) -> dict[str, Any]:
        return {"trained_on": self.trained_on, "checksum": self.checksum}

    def to_frame(self) -> pd.DataFrame:
        vectors = pd.DataFrame(self.vectors, columns=axis_names(self.vectors.shape[1]), copy=False)
        return side_by_side(self.ids, vectors)


def metadata_of(model: Model) -> dict[str, Any]:
    return {"trained_on": model.inputs.columns, "checksum": model.checksum}


def axis_names(size: int) -> list[str]:
    return [f"z{axis}" for axis in range(size)]


def level_means(facet: LevelFacet, vectors: FloatArray) -> tuple[IntArray, FloatArray]:
    """How many rows each of the facet's levels has, and the mean of their vectors."""
    rows = np.flatnonzero(facet.codes >= 0)
    shape = len(facet.names), len(vectors)
    members = sparse.csr_array((np.ones(len(rows)), (facet.codes[rows], rows)), shape)
    sizes = np.diff(members.indptr).astype(int)
    sums = np.column_stack([members @ axis for axis in vectors.T])  # in double precision
    return sizes, (sums / np.maximum(sizes, 1)[:, None]).astype(np.float32)


def level_vectors(model: Model, table: Table, column: str, vectors: FloatArray) -> pd.DataFrame:
    """A row for each level, the largest first: the level, `rows`, then z0, z1, …

    The column is read as the model reads it, so spellings that were merged are one level.
    """
    table = model.inputs.read(table).matched_to([column])
    facet = LevelFacet.of(column, table[column].levels)
    sizes, means = level_means(facet, vectors)
    frame = pd.DataFrame(means, columns=axis_names(vectors.shape[1]))
    levels = side_by_side(pd.Series(facet.names, name=column), pd.Series(sizes, name="rows"), frame)
    return levels[sizes > 0]


def check_same_axes(new: pd.DataFrame, old: pd.DataFrame) -> list[str]:
    """Judge by the vectors alone, which are indexed by entity, whether one model made both sets.

    Of the entities in both, some may have changed, but not nearly all. With none in both there
    is no proof, and new vectors that lie well outside the old ones get a note.
    """
    if len(both := new.index.intersection(old.index)):
        moves = np.linalg.norm(new.loc[both] - old.loc[both], axis=1)
        if np.quantile(moves, 0.25) > MOVED * np.sqrt(old.var(ddof=0).sum()):
            raise CatlabError(
                "The embedding seems to come from another model: it gives other vectors to the "
                f"entities that the encoder knows, such as {quote(both[int(moves.argmax())])}. "
                f"{SAME_MODEL} If only the entities have changed, fit on and add Parquet files "
                "from catlab embed, which record their model."
            )
    elif len(old) >= ROWS_PER_AXIS * old.shape[1]:
        known = old.iloc[sample_rows(len(old), 20_000)].to_numpy(float)
        centre, precision = known.mean(axis=0), np.linalg.pinv(np.atleast_2d(np.cov(known.T)))
        ours, theirs = (
            ((each - centre) @ precision * (each - centre)).sum(axis=1)
            for each in (known, new.to_numpy())
        )
        if np.median(theirs) > max(FAR_OUT * np.median(ours), np.quantile(ours, 0.99)):
            return [
                "The new vectors lie well outside the encoder's own, so they may come from "
                f"another model. {SAME_MODEL}"
            ]
    return []


def load_embedding(
    source: TableLike, options: ReadOptions = AUTOMATIC, id_name: str | None = None
) -> Embedding:
    """An embedding from a path or a table in memory, whose ids may be in a named index."""
    if not isinstance(source, str | PathLike):
        return embedding_of_frame(with_named_index(as_frame(source)), id_name, _recorded(source))
    data = read_bytes(Path(source), LOCAL_LIMITS.megabytes * 10**6)
    return read_embedding(data, options, LOCAL_LIMITS, id_name)


def read_embedding(
    data: bytes, options: ReadOptions, limits: Limits, id_name: str | None = None
) -> Embedding:
    """Read catlab's own export, or pandas' usual one: an unnamed index, 0…63, then the id."""
    if not data.startswith(b"PAR1"):
        return embedding_of_frame(read_cells(data, options, limits).frame, id_name, {})
    with reporting_damage():  # vectors are floats already, so they need not pass through text
        table = read_parquet(data, limits)
    return embedding_of_frame(table.to_pandas(ignore_metadata=True), id_name, _recorded(table))


def _recorded(source: object) -> dict[str, Any]:
    """What a table in memory says of its model. pandas keeps its `attrs` in a Parquet file."""
    attrs = source.attrs if isinstance(source, pd.DataFrame) else {}
    if isinstance(source, pa.Table):
        of_pandas = json.loads((source.schema.metadata or {}).get(PANDAS_ATTRS, "{}"))
        attrs = of_pandas or {ATTRS_KEY: own_metadata(source)}
    return {key: attrs.get(ATTRS_KEY, {}).get(key) for key in ("trained_on", "checksum")}


def embedding_of_frame(
    frame: pd.DataFrame, id_name: str | None, metadata: dict[str, Any]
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
        return Embedding(pd.Series(np.arange(len(frame)), name=ROW), vectors, **metadata)
    return Embedding(frame[labels[0]].reset_index(drop=True), vectors, **metadata)
