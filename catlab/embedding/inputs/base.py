"""What every kind of input does: it fits, encodes, and reports what is new."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.embedding.presets import Preset
from catlab.tables.column import Column
from catlab.tables.conventions import Conventions
from catlab.wording import count, quote

UNKNOWN = -1  # the code of a level that training has no slot for
MISSING_LEVEL = ""  # no real level is blank


class Batch(NamedTuple):
    codes: IntArray  # (rows, sets of levels)
    numbers: FloatArray  # (rows, numbers)

    def take(self, rows: IntArray | slice) -> "Batch":
        return Batch(self.codes[rows], self.numbers[rows])


@dataclass(frozen=True)
class Fitting:
    """What an input needs to know besides its column."""

    preset: Preset
    min_rows: int  # a level or a tag with fewer is rare
    room: int  # bytes of the saved model that one column may fill
    sample: int  # rows from which the components of tags and text are learnt


@dataclass(frozen=True)
class Surprise:
    """Cells that the model cannot take as they are, and what it does with them."""

    column: str
    what: str  # as in "3 rows with …"
    rows: int
    example: str
    treatment: str
    is_news: bool = True  # False if such cells are to be expected, as rare levels are

    def __str__(self) -> str:
        example = f", such as {quote(self.example)}" if self.example else ""
        return (
            f"Column {quote(self.column)} has {count(self.rows, 'row')} with {self.what}{example}. "
            f"{self.treatment}."
        )


@dataclass(frozen=True)
class Levels:
    """Code i is `names[i]`. If rare levels were pooled, they share one more code after those."""

    names: list[str]
    shares: list[float]  # of the training table's rows, for each code

    def __post_init__(self) -> None:
        if self.size - len(set(self.names)) not in (0, 1) or len(set(self.names)) < len(self.names):
            raise ValueError("each level needs one share")
        if not (min(self.shares) > 0 and np.isclose(sum(self.shares), 1)):
            raise ValueError("the shares do not add up")

    @classmethod
    def fit(cls, cells: pd.Categorical, min_rows: int = 1, at_most: int | None = None) -> Self:
        """The commonest level comes first. Missing is a level like any other."""
        counts = pd.Series(level_counts(cells), level_names(cells))
        kept = counts[counts >= min_rows].sort_index().sort_values(ascending=False, kind="stable")
        kept = kept.iloc[:at_most]
        pooled = [len(cells) - kept.sum()] if kept.sum() < len(cells) else []
        return cls(list(kept.index), (np.array([*kept, *pooled]) / len(cells)).tolist())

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Input:
    """One column as the model takes it: a code for each of `categories`, and `n_numbers` numbers.

    The methods that take a column expect it as `read` returns it.
    """

    role: ClassVar[str]
    treatment: ClassVar[str]  # what the standard preset does to such a column, in a few words

    column: str
    conventions: Conventions
    weight: float = 1.0

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        raise NotImplementedError

    @property
    def categories(self) -> list[Levels]:
        return []

    @property
    def n_numbers(self) -> int:
        return 0

    @property
    def width(self) -> int:
        return sum(each.size for each in self.categories) + self.n_numbers

    def read(self, column: Column) -> Column:
        """The column, read as the training table's was, whichever cells it now holds."""
        is_read_alike = column.conventions(self.role) == self.conventions
        return column if is_read_alike else column.read_by(self.conventions)

    def codes(self, column: Column) -> list[IntArray]:
        """One array of rows for each of `categories`."""
        return []

    def nudges(self, column: Column) -> sparse.csr_array | None:
        """What spelling adds to each row's one-hot vector, after training: (rows, levels)."""
        return None

    def numbers(self, column: Column) -> FloatArray:
        """(rows, n_numbers)."""
        return np.empty((len(column.cells), 0))

    @property
    def usual_numbers(self) -> FloatArray:
        """What stands in for `numbers` in a table that lacks the column."""
        return np.zeros(self.n_numbers)

    def surprises(self, column: Column) -> list[Surprise]:
        raise NotImplementedError


def level_names(cells: pd.Categorical) -> pd.Index:
    """Missing comes last, where its code of -1 finds it."""
    return cells.categories.astype("str").append(pd.Index([MISSING_LEVEL], dtype="str"))


def level_counts(cells: pd.Categorical) -> IntArray:
    """How many rows have each of `level_names`."""
    return np.roll(np.bincount(cells.codes + np.intp(1), minlength=len(cells.categories) + 1), -1)


def tally(column: str, texts: pd.Index, counts: IntArray) -> Callable[..., list[Surprise]]:
    """A function that makes one `Surprise` of some of a column's distinct texts, or none."""

    def surprise(
        chosen: BoolArray, what: str, treatment: str, is_news: bool = True
    ) -> list[Surprise]:
        if not (rows := int(counts[chosen].sum())):
            return []
        commonest = texts[np.argmax(counts * chosen)]
        return [Surprise(column, what, rows, commonest, treatment, is_news)]

    return surprise
