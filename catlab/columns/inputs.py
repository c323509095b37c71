"""A column as the VAE takes it: what the input of every kind does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.columns.column import Column
from catlab.columns.conventions import Conventions
from catlab.columns.kind import Kind
from catlab.columns.levels import Levels
from catlab.columns.scales import Scale, ranks
from catlab.wording import count, quote


class Batch(NamedTuple):
    codes: IntArray  # (rows, sets of levels)
    numbers: FloatArray  # (rows, numbers)

    def take(self, rows: IntArray | slice) -> "Batch":
        return Batch(self.codes[rows], self.numbers[rows])


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """How a preset wants its inputs."""

    scale: Callable[[FloatArray], Scale] = ranks
    bins_numbers: bool = False  # whether the model also takes a number's quantile bin, as a code
    pools_rare_levels: bool = True
    rare_below: int = 10  # rows, in a large table
    max_levels: int = 400  # in one column; the others count as rare
    blank_is_unknown: bool = False  # and not a level of its own
    reads_words: bool = True  # tags, text, and the spelling of a rare or new level


@dataclass(frozen=True)
class Budget:
    """What the fitting of one column may spend."""

    room: int  # bytes of the saved model
    sample: int  # rows from which the components of tags and text are learnt


@dataclass(frozen=True)
class Novelty:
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Input:
    """One column as the model takes it: a code for each of `categories`, and `n_numbers` numbers.

    The methods that take a column expect it as `read` returns it.
    """

    kind: ClassVar[Kind]

    column: str
    conventions: Conventions
    weight: float = 1.0

    @property
    def role(self) -> str:
        return self.kind.role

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
        is_read_alike = self.kind.conventions(column) == self.conventions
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

    def novelties(self, column: Column) -> list[Novelty]:
        """The cells that the model cannot take as they are."""
        return []


def tally(column: str, texts: pd.Index, counts: IntArray) -> Callable[..., list[Novelty]]:
    """A function that makes one `Novelty` of some of a column's distinct texts, or none."""

    def novelty(
        chosen: BoolArray, what: str, treatment: str, is_news: bool = True
    ) -> list[Novelty]:
        if not (rows := int(counts[chosen].sum())):
            return []
        commonest = texts[np.argmax(counts * chosen)]
        return [Novelty(column, what, rows, commonest, treatment, is_news)]

    return novelty
