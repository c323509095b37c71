"""What catlab asks of a kind of column, and of the input that it gives the VAE. See `kinds/`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.conditions import Conditions, level_conditions
from catlab.table.columns.facets import Facet, LevelFacet
from catlab.table.columns.features import Feature, Known
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.levels import Levels
from catlab.table.columns.preservation import Scorer, level_preservation
from catlab.table.columns.scales import Scale, ranks
from catlab.table.parsing.patterns import shaped
from catlab.wording import count, quote

WHOLE = r"0|-?[1-9]\d{0,17}"


def typed_values(column: Column, as_read: np.ndarray | pd.Index | None = None) -> pd.Series:
    """`as_read` has a quantity for each row. A code is a number only if that spells it alike."""
    texts = column.texts
    if len(texts) and shaped(texts, WHOLE).all():
        return _spread(column, pd.array(texts.astype("int64"), "Int64"))
    if len(texts) and texts.isin(["True", "False"]).all():
        return _spread(column, pd.array(texts == "True", "boolean"))
    if as_read is not None:
        return pd.Series(as_read)
    if len(texts) and shaped(texts, r"-?(?:0|[1-9]\d{0,7})(?:\.\d{0,6}[1-9]|\.0)?").all():
        return pd.Series(column.spread(texts.astype(float).to_numpy()))
    return pd.Series(column.cells)


def _spread(column: Column, per_text: pd.api.extensions.ExtensionArray) -> pd.Series:
    values = pd.Series(per_text.take(column.cells.codes, allow_fill=True))
    return values if values.hasnans else values.astype(values.dtype.numpy_dtype)


class Holds(Enum):
    """What a cell holds, which is all that code outside `kinds/` needs to know of its kind."""

    LEVELS = auto()  # one of several levels: see `Column.levels`
    QUANTITY = auto()  # see `Kind.values`
    MEMBERS = auto()  # any number of tags: see `Column.tags`
    TEXT = auto()


class Kind:
    """Where a kind says nothing else, its cells are read, shown and filtered as levels."""

    role: str  # its name, for users and in stored files
    treatment: str  # what the standard preset does to such a column, in a few words
    holds: Holds | None = None  # None if no model learns from it
    is_time = False  # whether its quantity is a moment, in seconds since 1970
    noun = "value"  # what one cell is called in a message

    # Judging and reading

    def judge(self, column: Column) -> Judgement | None:
        """The role of a column that is spelt like this kind. None leaves it to the next kind."""
        return None

    def check(self, column: Column) -> None:
        """Raise a CatlabError if a user gives this role to a column that cannot have it."""

    def conventions(self, column: Column) -> Conventions:
        """What was settled to read the column: keep it with whatever is fitted."""
        return column.conventions()

    def values(self, column: Column) -> FloatArray:
        """The quantity that each of the column's distinct texts stands for, or NaN."""
        return column.as_numbers.values

    def quantity(self, column: Column) -> FloatArray:
        """One of `values` for each row."""
        return column.spread(self.values(column))

    def unreadable(self, column: Column) -> BoolArray:
        """Which of the distinct texts are neither a value of this kind nor a word for missing."""
        return np.zeros(len(column.texts), bool)

    # Describing

    def count(self, column: Column) -> tuple[int, int]:
        """How many distinct values the column has, and how many rows have none."""
        return len(column.levels.categories), int(column.levels.isna().sum())

    def notes(self, column: Column) -> Iterable[str]:
        """What is odd about the column, and what is done about it."""
        return []

    def joint_notes(self, columns: list[Column], judged: list[Column]) -> Iterable[str]:
        """What is said once for all a table's columns of this kind. The user chose no `judged`."""
        return []

    def typed(self, column: Column) -> pd.Series:
        """The column, for a file that keeps types."""
        return typed_values(column)

    # Learning

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        """The column as the VAE takes it. That of a level or of a number can also be decoded."""
        raise NotImplementedError

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        """The column as an encoder takes it, when it is an attribute of these categories."""
        raise NotImplementedError

    def preservation(self, column: Column, rows: IntArray) -> Scorer:
        """How to score an embedding of these rows on the column."""
        return partial(level_preservation, column.levels.codes[rows])

    # Exploring

    def facet(self, column: Column) -> Facet:
        """How the column colours and filters a map."""
        return LevelFacet.of(column.name, column.levels)

    def conditions(self, column: Column) -> Conditions:
        """What can be said of the column in the profile of a group of rows."""
        return level_conditions(column)

    def groupings(self, column: Column, rows: IntArray) -> list[np.ndarray]:
        """Coarse groupings of these rows for segments to agree with, each as a code per row."""
        return []


class Batch(NamedTuple):
    codes: IntArray  # (rows, sets of levels)
    numbers: FloatArray  # (rows, numbers)

    def take(self, rows: IntArray | slice) -> Batch:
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
