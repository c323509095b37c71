"""What every map is, however it was made: `pca_map`, `lda_map` and `tsne_map` each give one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import pandas as pd

from catlab.arrays import FloatArray
from catlab.tables.export import side_by_side


@dataclass(frozen=True, eq=False)
class Map(ABC):
    """A place for every row, and what a reader should know about it."""

    name: str
    places: FloatArray  # (rows, 2 or 3)
    axes: list[str]
    note: str

    @property
    def is_flat(self) -> bool:
        return len(self.axes) == 2

    @abstractmethod
    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        """Where a new vector lands among the map's `vectors`, or where `row` does if it moves."""


@dataclass(frozen=True, eq=False)
class LinearMap(Map):
    centre: FloatArray
    directions: FloatArray  # (axes, latent size)

    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        return (vector - self.centre) @ self.directions.T


def with_places(rows: pd.DataFrame, places: FloatArray) -> pd.DataFrame:
    """Add x, y and perhaps z. If the user has one of those names, catlab's become map_x, …"""
    names = list("xyz"[: places.shape[1]])
    while rows.columns.isin(names).any():
        names = [f"map_{name}" for name in names]
    return side_by_side(rows, pd.DataFrame(places, columns=names))
