"""What every map is, however it was made: `pca_map`, `lda_map` and `tsne_map` each give one."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from catlab.arrays import FloatArray, sample_rows
from catlab.files import fingerprint
from catlab.maps.detail import Window
from catlab.tables.export import side_by_side


@dataclass(frozen=True, eq=False)
class Map(ABC):
    """A place for every row, and what a reader should know about it."""

    name: str
    places: FloatArray  # (rows, 2 or 3)
    axes: list[str]
    note: str
    is_told: bool = field(default=False, kw_only=True)  # of a column, so it is judged on that

    @cached_property
    def key(self) -> str:
        """Equal for maps with the same places, on which a zoom or an outline means the same."""
        some = self.places[sample_rows(len(self.places), 50)]
        return fingerprint(some.astype(float).round(2).tolist())[:12]

    @property
    def is_flat(self) -> bool:
        return len(self.axes) == 2

    def whole(self, shape: float) -> Window:
        """The window before any zoom, in a frame whose width is `shape` times its height."""
        return Window.around(self.places)

    @abstractmethod
    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        """Where a new vector lands among the map's `vectors`, or where `row` does if it moves."""


@dataclass(frozen=True, eq=False)
class LinearMap(Map):
    centre: FloatArray
    directions: FloatArray  # (axes, latent size)

    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        return (vector - self.centre) @ self.directions.T


def place_names(taken: Collection[str], axes: int) -> list[str]:
    """x, y and perhaps z. If the user has one of those names, catlab's become map_x, …"""
    names = list("xyz"[:axes])
    while any(name in taken for name in names):
        names = [f"map_{name}" for name in names]
    return names


def with_places(rows: pd.DataFrame, places: FloatArray) -> pd.DataFrame:
    names = place_names(rows.columns, places.shape[1])
    return side_by_side(rows, pd.DataFrame(places, columns=names))
