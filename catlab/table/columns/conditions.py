"""Conditions on a column, for the profile of a group of rows, true exactly as printed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from enum import Enum
from functools import partial

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.table.columns.column import Column

CUT_AT = np.linspace(0.05, 0.95, 19)
SLACK = 0.005  # the share of rows by which a cut may move so that it prints short
CUT_ROWS = 50_000  # enough to place the cuts; the conditions are counted on all rows

Rows = IntArray | slice
Spellings = Callable[[float], Iterator[tuple[float, str]]]  # round values near one, with texts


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


def level_conditions(column: Column) -> Conditions:
    """The cell is missing, or it is one of the levels."""
    levels, merged = column.levels, set(column.merges.values())

    def condition(at: int) -> Condition:
        if at == 0:
            return Condition(Relation.MISSING)
        level = levels.categories[at - 1]
        return Condition(Relation.EQUALS, level, merged=level in merged)

    return Conditions(partial(rows_per_level, levels), condition, lambda at: levels.codes == at - 1)


def rows_per_level(levels: pd.Categorical, rows: Rows) -> IntArray:
    """How many of the rows have no level, and how many have each."""
    return np.bincount(levels.codes[rows] + np.intp(1), minlength=len(levels.categories) + 1)


def cut_conditions(values: FloatArray, spellings: Spellings, *, cut_is_above: bool) -> Conditions:
    """The value is missing, or above each cut, or below each.

    With `cut_is_above`, a value that equals a cut goes with those above it.
    """
    sampled = values[sample_rows(len(values), CUT_ROWS)]
    cuts = _short_cuts(np.sort(sampled[np.isfinite(sampled)]), spellings, cut_is_above)
    size = len(cuts)
    bins = np.zeros(len(values), np.int8)  # how many cuts a row lies above; missing comes last
    for cut in cuts:
        bins += (values >= cut if cut_is_above else values > cut).view(np.int8)
    bins[np.isnan(values)] = size + 1

    above = Relation.AT_LEAST if cut_is_above else Relation.ABOVE
    below = Relation.BELOW if cut_is_above else Relation.AT_MOST
    conditions = [Condition(Relation.MISSING)]
    conditions += [Condition(side, text) for side in (above, below) for text in cuts.values()]
    spans = [(size + 1, size + 1)]  # for each condition, the first and last bin that meet it
    spans += [(at + 1, size) for at in range(size)] + [(0, at) for at in range(size)]

    def count(rows: Rows) -> IntArray:
        per_bin = np.bincount(bins[rows], minlength=size + 2)
        return np.array([per_bin[first : last + 1].sum() for first, last in spans])

    def met(at: int) -> BoolArray:
        first, last = spans[at]
        return (first <= bins) & (bins <= last)

    return Conditions(count, conditions.__getitem__, met)


def _short_cuts(ordered: FloatArray, spellings: Spellings, cut_is_above: bool) -> dict[float, str]:
    """Cuts near the quantiles, each with a text that stands for exactly that value."""
    cuts = {}
    quantiles = ordered[(CUT_AT * (len(ordered) - 1)).astype(int)] if len(ordered) else ordered
    for value in np.unique(quantiles):
        for cut, text in spellings(float(value)):
            wanted, got = ordered.searchsorted([value, cut], "left" if cut_is_above else "right")
            if abs(got - wanted) <= SLACK * len(ordered):
                cuts[cut] = text
                break
    return dict(sorted(cuts.items()))


def round_numbers(value: float) -> Iterator[tuple[float, str]]:
    """The value rounded up, to ever more digits."""
    for digits in range(4, 18):
        cut = Context(digits, ROUND_CEILING).create_decimal(Decimal(repr(value + 0.0))).normalize()
        yield float(cut), f"{cut:f}" if abs(cut.adjusted()) < 12 else f"{cut:e}"
