"""A facet is something to colour or filter rows by: a column, the segments or a saved region."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.table.columns.colours import (
    IN_LEGEND,
    LARGEST,
    MISSING,
    OTHER,
    Gradient,
    Groups,
    number_text,
)
from catlab.table.columns.column import Column, relabel
from catlab.table.parsing.tags import Tags, split_tags

MAX_QUERY = 200  # characters

NO_VALUE = ""  # among a filter's levels, which are never blank
WORD = r"[^\W\d_]{4,}"


def rows_containing(column: Column, text: str) -> BoolArray:
    """The rows whose cell holds `text`."""
    return per_row(column, texts_containing(column, text.strip()[:MAX_QUERY]))


def texts_containing(column: Column, text: str) -> BoolArray:
    """Which of the column's distinct texts hold `text`."""
    letters = unicodedata.normalize("NFC", text)
    pattern = "".join(_accented().get(letter.lower(), re.escape(letter)) for letter in letters)
    return np.asarray(column.texts.str.contains(pattern, case=False))


def per_row(column: Column, per_text: np.ndarray) -> np.ndarray:
    return np.append(per_text, False)[column.cells.codes]


@cache
def _accented() -> dict[str, str]:
    """For each Latin letter, a pattern for all its forms: "e" and "é" both give [eèéêë…]."""
    forms: dict[str, str] = {}
    for letter in map(chr, [*range(0x61, 0x250), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            bare = unicodedata.normalize("NFD", letter)[0]
            forms[bare] = forms.get(bare, "") + letter
    return {letter: f"[{family}]" for family in forms.values() for letter in family}


@dataclass(frozen=True)
class Filter:
    """Which rows to keep. Each kind of facet reads the fields that suit it."""

    levels: list[str] = field(default_factory=list)
    low: float | None = None
    high: float | None = None
    contains: str = ""

    def __bool__(self) -> bool:
        return self != Filter()

    def spans(self, values: FloatArray) -> BoolArray:
        """Which values are in the range. Both ends count."""
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high
        return (values >= low) & (values <= high)


def _palette_order(names: pd.Index, picked: Sequence[str]) -> tuple[list[str], list[str]]:
    """The name that each colour stands for, and the names that are to be coloured.

    A large level keeps its colour whatever is picked. A small one borrows the last that is free.
    """
    order = list(names[:IN_LEGEND])
    largest = order if len(names) <= IN_LEGEND else order[:LARGEST]
    shown = [name for name in picked if name in names][:IN_LEGEND] or list(largest)
    free = [place for place, name in enumerate(order) if name not in shown]
    for name in shown:
        if name not in order:
            order[free.pop()] = name
    return order, shown


@dataclass(frozen=True, eq=False)
class LevelFacet:
    """Each row has one of `names`, or none."""

    title: str
    names: pd.Index  # in the order of the legend
    codes: IntArray  # -1 for none
    aliases: Mapping[str, str] = field(default_factory=dict)  # what to show in place of a name

    @classmethod
    def of(cls, title: str, levels: pd.Categorical) -> "LevelFacet":
        """The most common level comes first."""
        counts = levels.value_counts(dropna=True).sort_values(ascending=False, kind="stable")
        names = pd.Index(counts.index, dtype="str")
        return cls(title, names, np.append(names.get_indexer(levels.categories), -1)[levels.codes])

    def label(self, name: str) -> str:
        return self.aliases.get(name, name)

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        """Colour the `picked` levels, or else the largest."""
        names, shown = _palette_order(self.names, picked)
        code_of = np.where(self.names.isin(shown), pd.Index(names).get_indexer(self.names), OTHER)
        codes = np.append(code_of, MISSING)[self.codes]
        return Groups(self.title, codes, [self.label(name) for name in names])

    def keeps(self, wanted: Filter) -> BoolArray:
        return np.append(self.names.isin(wanted.levels), NO_VALUE in wanted.levels)[self.codes]


@dataclass(frozen=True, eq=False)
class TagFacet:
    """Each row has any number of `names`."""

    title: str
    names: pd.Index  # in the order of the legend
    members: sparse.csc_array  # (rows, names)

    @classmethod
    def of(cls, title: str, tags: Tags) -> "TagFacet":
        order = tags.commonest()
        return cls(title, tags.names[order], tags.matrix.tocsc()[:, order])

    def label(self, name: str) -> str:
        return name

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        """A row takes the rarest of the coloured tags that it has, which says most about it."""
        names, shown = _palette_order(self.names, picked)
        codes = np.where(self._untagged, MISSING, OTHER)
        coloured, sizes = np.flatnonzero(self.names.isin(shown)), np.diff(self.members.indptr)
        for position in coloured[np.argsort(-sizes[coloured], kind="stable")]:
            codes[self.members[:, [position]].indices] = names.index(self.names[position])
        return Groups(self.title, codes, names, "A row with several takes the rarest.")

    def keeps(self, wanted: Filter) -> BoolArray:
        has_one = self.members[:, np.flatnonzero(self.names.isin(wanted.levels))].sum(axis=1) > 0
        return has_one | (self._untagged & (NO_VALUE in wanted.levels))

    @cached_property
    def _untagged(self) -> BoolArray:
        return self.members.sum(axis=1) == 0


@dataclass(frozen=True, eq=False)
class TextFacet:
    """Coloured by its words, and filtered by what it contains."""

    column: Column

    @property
    def names(self) -> pd.Index:
        return self._words.names

    def label(self, name: str) -> str:
        return name

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        words = self._words.colours([word.lower() for word in picked])
        codes = np.where(self.column.cells.codes < 0, MISSING, np.maximum(words.codes, OTHER))
        return Groups(words.title, codes, words.labels, "A row takes the rarest of these words.")

    def keeps(self, wanted: Filter) -> BoolArray:
        return rows_containing(self.column, wanted.contains)

    @cached_property
    def _words(self) -> TagFacet:
        lists = self.column.texts.str.lower().str.findall(WORD).str.join("|")
        return TagFacet.of(self.column.name, split_tags(relabel(self.column.cells, lists), "|"))


@dataclass(frozen=True, eq=False)
class QuantityFacet:
    """Coloured by rank, and filtered by a range."""

    is_date: ClassVar[bool] = False  # whether the ends of a range are picked from a calendar

    title: str
    values: FloatArray

    def text(self, value: float) -> str:
        return number_text(value)

    def colours(self, picked: Sequence[str] = ()) -> Gradient:
        return self._gradient

    def keeps(self, wanted: Filter) -> BoolArray:
        return wanted.spans(self.values)

    @cached_property
    def _gradient(self) -> Gradient:
        ranks = pd.Series(self.values).rank(method="min").to_numpy() - 1
        ranks = ranks / max(np.nanmax(ranks, initial=0), 1)
        ticks = {}
        if not np.isnan(ranks).all():
            for wanted in np.linspace(0, 1, 5):
                row = np.nanargmin(np.abs(ranks - wanted))
                ticks[float(ranks[row])] = self.text(self.values[row])
        return Gradient(self.title, ranks, ticks)


Facet = LevelFacet | TagFacet | TextFacet | QuantityFacet
