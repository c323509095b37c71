"""The levels of a column as integer codes. Missing is a level like any other."""

import zlib
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import IntArray

UNKNOWN = -1  # the code of a level that training has no slot for
MISSING_LEVEL = ""  # no real level is blank
POOLED_KEPT = 5_000  # names of a column's pooled levels, which keeps a saved model small


@dataclass(frozen=True)
class Levels:
    """Code i is `names[i]`. If rare levels were pooled, they share one more code after those."""

    names: list[str]
    shares: list[float]  # of the training table's rows, for each code
    pooled: dict[str, int] = field(default_factory=dict)  # rows of each, if they were saved

    def __post_init__(self) -> None:
        if self.size - len(set(self.names)) not in (0, 1) or len(set(self.names)) < len(self.names):
            raise ValueError("each level needs one share")
        if not (min(self.shares) > 0 and np.isclose(sum(self.shares), 1)):
            raise ValueError("the shares do not add up")
        if min(self.pooled.values(), default=1) < 1:
            raise ValueError("a pooled level has no rows")

    @classmethod
    def fit(cls, cells: pd.Categorical, min_rows: int = 1, at_most: int | None = None) -> Self:
        """The commonest level comes first. Missing is a level like any other."""
        counts = commonest_levels(cells, 1)
        kept = counts[counts >= min_rows].iloc[:at_most]
        rest = counts.iloc[len(kept) :]
        shares = np.array([*kept, rest.sum()] if len(rest) else kept) / len(cells)
        return cls(list(kept.index), shares.tolist(), _thinned(rest).to_dict())

    @property
    def size(self) -> int:
        return len(self.shares)

    @property
    def pooled_code(self) -> int:
        return len(self.names) if self.size > len(self.names) else UNKNOWN

    def codes_of(self, names: pd.Index) -> IntArray:
        codes = pd.Index(self.names, dtype="str").get_indexer(names)
        return np.where(codes < 0, self.pooled_code, codes)

    def encode(self, cells: pd.Categorical) -> IntArray:
        return self.codes_of(level_names(cells))[cells.codes]


def level_names(cells: pd.Categorical) -> pd.Index:
    """Missing comes last, where its code of -1 finds it."""
    return cells.categories.astype("str").append(pd.Index([MISSING_LEVEL], dtype="str"))


def level_counts(cells: pd.Categorical) -> IntArray:
    """How many rows have each of `level_names`."""
    return np.roll(np.bincount(cells.codes + np.intp(1), minlength=len(cells.categories) + 1), -1)


def commonest_levels(cells: pd.Categorical, min_rows: int, at_most: int | None = None) -> pd.Series:
    """The rows of each level that has enough, the most first. Ties go by name, not by row order."""
    counts = pd.Series(level_counts(cells), level_names(cells))
    kept = counts[counts >= min_rows].sort_index().sort_values(ascending=False, kind="stable")
    return kept.iloc[:at_most]


def _thinned(counts: pd.Series) -> pd.Series:
    """Of too many levels, those that a sample of their rows has, with their rows in it."""
    if len(counts) <= POOLED_KEPT:
        return counts
    drawn = np.random.default_rng(0).multivariate_hypergeometric(counts.to_numpy(), POOLED_KEPT)
    return pd.Series(drawn, counts.index)[drawn > 0]


def checksums(names: pd.Index) -> IntArray:
    """Enough to tell later whether a level was met, at four bytes each."""
    return np.array([zlib.crc32(name.encode()) for name in names.tolist()], np.uint32)


def one_hot(codes: IntArray, width: int) -> sparse.csr_array:
    """(rows, width), with a 1 at each of a row's codes. A code of −1 sets nothing.

    `codes` has one code for each row, or several: (rows,) or (rows, codes).
    """
    is_set = codes >= 0
    per_row = is_set if codes.ndim == 1 else np.count_nonzero(is_set, axis=1)
    starts = np.r_[0, np.cumsum(per_row)].astype(np.int32)
    ones = np.ones(starts[-1], np.float32)
    return sparse.csr_array((ones, codes[is_set].astype(np.int32), starts), (len(codes), width))
