"""A facet is something to colour or filter rows by: a column, the segments or the named regions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.maps.colouring import (
    IN_LEGEND,
    MISSING,
    OTHER,
    Colours,
    Groups,
    Scale,
    common_levels,
    value_text,
)
from catlab.tables.column import Column
from catlab.tables.table import Table

MAX_COLOURED = 2_000
NO_VALUE = ""  # among a filter's levels, which are never blank
WORD = r"[^\W\d_]{4,}"


@dataclass(frozen=True)
class Filter:
    """Which rows to keep. Each kind of facet reads the fields that suit it."""

    levels: list[str] = field(default_factory=list)
    low: float | None = None
    high: float | None = None
    contains: str = ""

    def __bool__(self) -> bool:
        return self != Filter()


@dataclass(frozen=True, eq=False)
class Levels:
    """Each row has one of `names`, or none."""

    title: str
    names: pd.Index  # in the order of the legend
    codes: IntArray  # -1 for none
    aliases: Mapping[str, str] = field(default_factory=dict)  # what to show in place of a name

    @classmethod
    def of(cls, table: Table, name: str) -> "Levels":
        names, levels = common_levels(table, name), table[name].levels
        return cls(name, names, np.append(names.get_indexer(levels.categories), -1)[levels.codes])

    def label(self, name: str) -> str:
        return self.aliases.get(name, name)

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        """Colour the `picked` levels, or else all."""
        names = list(picked or self.names[:MAX_COLOURED])
        codes = np.append(pd.Index(names).get_indexer(self.names), MISSING)[self.codes]
        return Groups(self.title, codes, [self.label(name) for name in names])

    def keeps(self, wanted: Filter) -> BoolArray:
        return np.append(self.names.isin(wanted.levels), NO_VALUE in wanted.levels)[self.codes]


@dataclass(frozen=True, eq=False)
class Tags:
    """Each row has any number of `names`."""

    title: str
    names: pd.Index  # the most common first
    members: sparse.csc_array  # (rows, names)

    @classmethod
    def of_lists(cls, column: Column, lists: Sequence[Sequence[str]]) -> "Tags":
        """`lists` has the tags of each of the column's distinct texts."""
        pairs = pd.Series(list(lists), dtype=object).explode().dropna()
        codes, names = pd.factorize(pairs)
        shape = (len(lists) + 1, len(names))  # the last row is for blank cells
        by_text = sparse.csr_array((np.ones(len(codes), bool), (pairs.index, codes)), shape)
        members = by_text[column.cells.codes].tocsc()
        order = np.argsort(-members.sum(axis=0), kind="stable")
        return cls(column.name, pd.Index(names[order], dtype="str"), members[:, order])

    def label(self, name: str) -> str:
        return name

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        """A row takes the rarest of the coloured tags that it has, which says most about it."""
        names = list(picked or self.names[:IN_LEGEND])
        codes = np.where(self._untagged, MISSING, OTHER)
        for position in np.flatnonzero(self.names.isin(names)):
            codes[self.members[:, [position]].indices] = names.index(self.names[position])
        return Groups(self.title, codes, names, "A row with several takes the rarest.")

    def keeps(self, wanted: Filter) -> BoolArray:
        has_one = self.members[:, np.flatnonzero(self.names.isin(wanted.levels))].sum(axis=1) > 0
        return has_one | (self._untagged & (NO_VALUE in wanted.levels))

    @cached_property
    def _untagged(self) -> BoolArray:
        return self.members.sum(axis=1) == 0


@dataclass(frozen=True, eq=False)
class Text:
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
        return containing(self.column, wanted.contains)

    @cached_property
    def _words(self) -> Tags:
        return Tags.of_lists(self.column, self.column.texts.str.lower().str.findall(WORD))


@dataclass(frozen=True, eq=False)
class Quantity:
    title: str
    values: FloatArray  # a date's are seconds
    is_date: bool

    def colours(self, picked: Sequence[str] = ()) -> Scale:
        return self._scale

    def keeps(self, wanted: Filter) -> BoolArray:
        """Both ends count, and a date's upper end is the whole of that day."""
        values = self.values // 86_400 * 86_400 if self.is_date else self.values
        low = -np.inf if wanted.low is None else wanted.low
        high = np.inf if wanted.high is None else wanted.high
        return (values >= low) & (values <= high)

    @cached_property
    def _scale(self) -> Scale:
        ranks = pd.Series(self.values).rank(method="min").to_numpy() - 1
        ranks = ranks / max(np.nanmax(ranks, initial=0), 1)
        ticks = {}
        if not np.isnan(ranks).all():
            for wanted in np.linspace(0, 1, 5):
                row = np.nanargmin(np.abs(ranks - wanted))
                ticks[float(ranks[row])] = value_text(self.values[row], self.is_date)
        return Scale(self.title, ranks, ticks)


Facet = Levels | Tags | Text | Quantity


def facet_of(table: Table, name: str) -> Facet:
    column, role = table[name], table.roles[name]
    if table.is_quantity(name):
        return Quantity(name, table.quantity(name), role == "date")
    if role == "tags":
        return Tags.of_lists(column, column.texts.str.split("|"))
    return Text(column) if role == "text" else Levels.of(table, name)


def colour_by(table: Table, name: str, picked: Sequence[str] = ()) -> Colours:
    return facet_of(table, name).colours(picked)


def containing(column: Column, text: str) -> BoolArray:
    """The rows whose cell holds `text`, in any case."""
    found = column.texts.str.contains(text.strip(), case=False, regex=False)
    return np.append(found, False)[column.cells.codes]
