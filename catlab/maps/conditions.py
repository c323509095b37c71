"""The conditions that each kind of column offers, which are true exactly as they are printed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from enum import Enum
from functools import partial

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.tables.column import Column
from catlab.tables.durations import format_duration
from catlab.tables.table import Table

CUT_AT = np.linspace(0.05, 0.95, 19)
SLACK = 0.005  # the share of rows by which a cut may move so that it prints short
CUT_ROWS = 50_000  # enough to place the cuts; the conditions are counted on all rows
WORDS_TRIED = 40
TAGS_PER_PROFILE = 3

Rows = IntArray | slice


class Relation(Enum):
    MISSING = "is missing"
    EQUALS = "="
    HAS = "has"
    LACKS = "lacks"
    CONTAINS = "contains"
    ABOVE = ">"
    AT_MOST = "≤"
    AT_LEAST = "≥"
    BELOW = "<"


@dataclass(frozen=True)
class Condition:
    """A test of one cell, such as "= 705", "> 1.29" or "has Comedy"."""

    relation: Relation
    value: str = ""
    merged: bool = False  # whether other spellings count as this value

    def __str__(self) -> str:
        text = f"{self.relation.value} {self.value}" if self.value else self.relation.value
        return f"{text} (with its look-alikes)" if self.merged else text


@dataclass(frozen=True)
class Conditions:
    """All the conditions on one column, numbered from 0. There may be one for each level."""

    count: Callable[[Rows], IntArray]  # how many of these rows meet each condition
    condition: Callable[[int], Condition]
    met: Callable[[int], BoolArray]  # which rows of the table meet one condition
    per_profile: int = 1  # how many of them a profile may hold


def conditions_of(table: Table, name: str) -> Conditions:
    if table.is_quantity(name):
        return _cut_conditions(table, name)
    by_role = {"tags": _tag_conditions, "text": _word_conditions}
    return by_role.get(table.roles[name], _level_conditions)(table[name])


def _level_conditions(column: Column) -> Conditions:
    """The cell is missing, or it is one of the levels."""
    levels, merged = column.levels, set(column.merges.values())

    def condition(at: int) -> Condition:
        if at == 0:
            return Condition(Relation.MISSING)
        level = levels.categories[at - 1]
        return Condition(Relation.EQUALS, level, merged=level in merged)

    return Conditions(partial(_per_level, levels), condition, lambda at: levels.codes == at - 1)


def _tag_conditions(column: Column) -> Conditions:
    """The cell has each tag, and then it lacks each."""
    tags, size = column.tags, len(column.tags.names)

    def count(rows: Rows) -> IntArray:
        having = tags.counts(rows)
        return np.r_[having, len(tags.cells[rows]) - having]

    def condition(at: int) -> Condition:
        return Condition(Relation.HAS if at < size else Relation.LACKS, tags.names[at % size])

    def met(at: int) -> BoolArray:
        having: BoolArray = (tags.per_cell[:, [at % size]].toarray().ravel() > 0)[tags.cells]
        return having if at < size else ~having

    return Conditions(count, condition, met, TAGS_PER_PROFILE)


def _word_conditions(column: Column) -> Conditions:
    """The text is missing, or it contains one of the column's commonest words, in any case."""
    levels = column.levels
    texts = levels.categories.str.lower()
    sample = pd.Series(texts[sample_rows(len(texts), 5_000)].str[:300], dtype=object)
    words = sample.str.findall(r"\w{4,}").explode().value_counts().index[:WORDS_TRIED]
    conditions = [Condition(Relation.MISSING)]
    conditions += [Condition(Relation.CONTAINS, f'"{word}"') for word in words]
    codes = [np.array([-1])]  # for each condition, the texts that meet it
    codes += [np.flatnonzero(texts.str.contains(word, regex=False)) for word in words]

    def count(rows: Rows) -> IntArray:
        per_text = _per_level(levels, rows)
        return np.array([per_text[each + 1].sum() for each in codes])

    return Conditions(count, conditions.__getitem__, lambda at: np.isin(levels.codes, codes[at]))


def _per_level(levels: pd.Categorical, rows: Rows) -> IntArray:
    """How many of the rows have no level, and how many have each."""
    return np.bincount(levels.codes[rows] + np.intp(1), minlength=len(levels.categories) + 1)


def _cut_conditions(table: Table, name: str) -> Conditions:
    """The value is missing, or above each cut, or below each.

    A date is cut at the start of a day, so that no condition depends on when a day ends.
    """
    values, is_date = table.quantity(name), table.roles[name] == "date"
    spellings = _moments if is_date else _durations if table[name].clock else _numbers
    sampled = values[sample_rows(len(values), CUT_ROWS)]
    cuts = _short_cuts(np.sort(sampled[np.isfinite(sampled)]), spellings, is_date)
    size = len(cuts)
    bins = np.zeros(len(values), np.int8)  # how many cuts a row lies above; missing comes last
    for cut in cuts:
        bins += (values >= cut if is_date else values > cut).view(np.int8)
    bins[np.isnan(values)] = size + 1

    sides = (Relation.AT_LEAST, Relation.BELOW) if is_date else (Relation.ABOVE, Relation.AT_MOST)
    conditions = [Condition(Relation.MISSING)]
    conditions += [Condition(side, text) for side in sides for text in cuts.values()]
    spans = [(size + 1, size + 1)]  # for each condition, the first and last bin that meet it
    spans += [(at + 1, size) for at in range(size)] + [(0, at) for at in range(size)]

    def count(rows: Rows) -> IntArray:
        per_bin = np.bincount(bins[rows], minlength=size + 2)
        return np.array([per_bin[first : last + 1].sum() for first, last in spans])

    def met(at: int) -> BoolArray:
        first, last = spans[at]
        return (first <= bins) & (bins <= last)

    return Conditions(count, conditions.__getitem__, met)


def _short_cuts(
    ordered: FloatArray, spellings: Callable[[float], Iterator[tuple[float, str]]], is_date: bool
) -> dict[float, str]:
    """Cuts near the quantiles, each with a text that stands for exactly that value."""
    cuts = {}
    quantiles = ordered[(CUT_AT * (len(ordered) - 1)).astype(int)] if len(ordered) else ordered
    for value in np.unique(quantiles):
        for cut, text in spellings(float(value)):
            wanted, got = np.searchsorted(ordered, [value, cut], "left" if is_date else "right")
            if abs(got - wanted) <= SLACK * len(ordered):
                cuts[cut] = text
                break
    return dict(sorted(cuts.items()))


def _numbers(value: float) -> Iterator[tuple[float, str]]:
    """The value rounded up, to ever more digits."""
    for digits in range(4, 18):
        cut = Context(digits, ROUND_CEILING).create_decimal(Decimal(repr(value + 0.0))).normalize()
        yield float(cut), f"{cut:f}" if abs(cut.adjusted()) < 12 else f"{cut:e}"


def _durations(value: float) -> Iterator[tuple[float, str]]:
    for cut in (float(np.ceil(value)), round(value, 9)):
        yield cut, format_duration(cut)


def _moments(value: float) -> Iterator[tuple[float, str]]:
    """The start of the value's day, minute and second."""
    for unit, length in [("D", 86_400), ("m", 60), ("s", 1)]:
        start = int(value // length)
        yield start * length, str(np.datetime64(start, unit)).replace("T", " ")  # type: ignore[call-overload]
