"""Sparse features of a category or a cell, and their main components."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.ngrams import main_axes
from catlab.table.columns.column import Conventions

MAX_LEVELS = 5_000  # of one attribute

COMPONENTS = 48  # at most, for one column
BYTES_PER_FEATURE = 4 * COMPONENTS + 30  # in a saved model, with its name


# No feature looks at the target. Each gives a category a row of length about 1.


class Known(Protocol):
    """What is known of the categories that are to be encoded, looked up by their labels."""

    @property
    def conventions(self) -> Mapping[str, Conventions]: ...
    def has_attributes(self, labels: pd.Index) -> BoolArray: ...
    def numbers(self, attribute: str, labels: pd.Index) -> FloatArray: ...
    def levels(self, attribute: str, labels: pd.Index) -> pd.Categorical: ...
    def embed(self, labels: pd.Index) -> FloatArray: ...


@dataclass(frozen=True, eq=False)
class Feature:
    @property
    def names(self) -> list[str]:
        """Each column, in words."""
        raise NotImplementedError

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        """(labels, names); zeros where nothing is known."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Components:
    axes: FloatArray  # (features, components)
    centre: FloatArray  # (components,)

    def __post_init__(self) -> None:
        if self.axes.shape[1:] != self.centre.shape or self.centre.ndim != 1:
            raise ValueError("each axis needs one centre")

    @classmethod
    def fit(cls, features: sparse.csr_array, repeats: IntArray, variance: float) -> Self:
        """From the features of distinct cells, and how many rows hold each.

        Over those rows the components have mean 0, and variances that add up to `variance`.
        """
        shares = (repeats / max(repeats.sum(), 1)).astype(np.float32)
        axes = main_axes(sparse.diags_array(np.sqrt(shares)) @ features, COMPONENTS)
        found = features @ axes
        centre = shares @ found
        spread = (shares @ (found - centre) ** 2).sum()
        stretch = np.float32(np.sqrt(variance / max(spread, 0.05)))
        return cls(axes * stretch, centre * stretch)

    def apply(self, features: sparse.csr_array) -> FloatArray:
        return features @ self.axes - self.centre
