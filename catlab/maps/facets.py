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
from catlab.maps.search import containing
from catlab.tables.cells import relabel
from catlab.tables.column import Column
from catlab.tables.table import Table
from catlab.tables.tags import Tags as TagLists
from catlab.tables.tags import split_tags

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
    names: pd.Index  # in the order of the legend
    members: sparse.csc_array  # (rows, names)

    @classmethod
    def of(cls, title: str, tags: TagLists) -> "Tags":
        order = np.argsort(-tags.counts(), kind="stable")
        return cls(title, tags.names[order], tags.matrix.tocsc()[:, order])

    def label(self, name: str) -> str:
        return name

    def colours(self, picked: Sequence[str] = ()) -> Groups:
        """A row takes the rarest of the coloured tags that it has, which says most about it."""
        names = list(picked or self.names[:IN_LEGEND])
        codes = np.where(self._untagged, MISSING, OTHER)
        coloured, sizes = np.flatnonzero(self.names.isin(names)), np.diff(self.members.indptr)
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
        lists = self.column.texts.str.lower().str.findall(WORD).str.join("|")
        return Tags.of(self.column.name, split_tags(relabel(self.column.cells, lists), "|"))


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
        return Tags.of(name, column.tags)
    return Text(column) if role == "text" else Levels.of(table, name)


def colour_by(table: Table, name: str, picked: Sequence[str] = ()) -> Colours:
    return facet_of(table, name).colours(picked)
