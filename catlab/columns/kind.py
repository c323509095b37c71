"""What catlab asks of a kind of column. Each has a file in `kinds/`."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.columns.column import Column
from catlab.columns.conditions import Conditions, level_conditions
from catlab.columns.conventions import Conventions
from catlab.columns.facets import Facet, LevelFacet
from catlab.columns.features import Feature, Known
from catlab.columns.judgement import Judgement
from catlab.columns.preservation import Scorer, level_preservation
from catlab.columns.typed import typed_values

if TYPE_CHECKING:
    from catlab.columns.inputs import Budget, Input, InputOptions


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
