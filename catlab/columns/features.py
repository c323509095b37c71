"""What an encoder knows of a category, as sparse columns that a linear model can read.

No feature looks at the target. Each gives a category a row of length about 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray
from catlab.columns.conventions import Conventions

MAX_LEVELS = 5_000  # of one attribute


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
