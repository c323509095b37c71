"""What sets a group of rows apart, as rules that are true exactly as they are printed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from functools import partial

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.tables.column import Column
from catlab.tables.durations import format_duration
from catlab.tables.table import Table

CUT_AT = np.linspace(0.05, 0.95, 19)
SLACK = 0.005  # the share of rows by which a cut may move so that it prints short
CUT_ROWS = 50_000  # enough to place the cuts; the rules are counted on all rows
WORDS_TRIED = 40
TAGS_TOLD = 3

Rows = IntArray | slice


@dataclass(frozen=True)
class Trait:
    """Something true of a share of the rows inside a group, and of another share outside it."""

    column: str
    condition: str  # such as "= 705", "> 1.29" or "has Comedy"
    inside: float
    outside: float

    @property
    def gap(self) -> float:
        return self.inside - self.outside

    def __str__(self) -> str:
        return f"{self.column} {self.condition}"


@dataclass(frozen=True)
class Rules:
    """The conditions that can be put on one column."""

    count: Callable[[Rows], IntArray]  # how many of these rows meet each
    condition: Callable[[int], str]
    told: int = 1  # how many of them a profile may hold


class Rulebook:
    """Every column's conditions. Making it reads the whole table; a profile, only its own rows."""

    def __init__(self, table: Table) -> None:
        self._size, sample = len(table), sample_rows(len(table), CUT_ROWS)
        self._rules = {name: _rules(table, name, sample) for name in table.inputs}
        self._totals = {name: rules.count(slice(None)) for name, rules in self._rules.items()}

    def profile(self, members: BoolArray) -> list[Trait]:
        """Each column's most telling condition, those with the largest gap in share first."""
        rows, found = np.flatnonzero(members), []
        if len(rows) in (0, self._size):
            return []
        for name, rules in self._rules.items():
            met = rules.count(rows)
            inside, outside = met / len(rows), (self._totals[name] - met) / (self._size - len(rows))
            telling = np.flatnonzero(inside > outside)
            best = telling[np.argsort((outside - inside)[telling], kind="stable")[: rules.told]]
            found += [
                Trait(name, rules.condition(at), float(inside[at]), float(outside[at]))
                for at in best
            ]
        return sorted(found, key=lambda trait: -trait.gap)


def _rules(table: Table, name: str, sample: IntArray) -> Rules:
    if table.is_quantity(name):
        return _cut_rules(table, name, sample)
    by_role = {"tags": _tag_rules, "text": _word_rules}
    return by_role.get(table.roles[name], _level_rules)(table[name])


def _level_rules(column: Column) -> Rules:
    levels, merged = column.levels, set(column.merges.values())

    def condition(at: int) -> str:
        if at == 0:
            return "is missing"
        level = levels.categories[at - 1]
        return f"= {level}" + " (with its look-alikes)" * (level in merged)

    return Rules(partial(_per_level, levels), condition)


def _tag_rules(column: Column) -> Rules:
    tags, size = column.tags, len(column.tags.names)

    def count(rows: Rows) -> IntArray:
        having = tags.counts(rows)
        return np.r_[having, len(tags.cells[rows]) - having]

    return Rules(
        count, lambda at: f"{'has' if at < size else 'lacks'} {tags.names[at % size]}", TAGS_TOLD
    )


def _word_rules(column: Column) -> Rules:
    """Whether a text contains one of the column's commonest words, in any case."""
    levels = column.levels
    texts = levels.categories.str.lower()
    sample = pd.Series(texts[sample_rows(len(texts), 5_000)].str[:300], dtype=object)
    words = sample.str.findall(r"\w{4,}").explode().value_counts().index[:WORDS_TRIED]
    having = [np.flatnonzero(texts.str.contains(word, regex=False)) + 1 for word in words]

    def count(rows: Rows) -> IntArray:
        per_text = _per_level(levels, rows)
        return np.array([per_text[0], *(per_text[each].sum() for each in having)])

    return Rules(count, ["is missing", *(f'contains "{word}"' for word in words)].__getitem__)


def _per_level(levels: pd.Categorical, rows: Rows) -> IntArray:
    """How many of the rows have no level, and how many have each."""
    return np.bincount(levels.codes[rows] + np.intp(1), minlength=len(levels.categories) + 1)


def _cut_rules(table: Table, name: str, sample: IntArray) -> Rules:
    """A date is cut at the start of a day, so that no rule depends on when a day ends."""
    values, is_date = table.quantity(name), table.roles[name] == "date"
    spellings = _moments if is_date else _durations if table[name].clock else _numbers
    sampled = values[sample]
    cuts = _short_cuts(np.sort(sampled[np.isfinite(sampled)]), spellings, is_date)
    bins = np.zeros(len(values), np.int8)  # how many cuts a row lies above; missing comes last
    for cut in cuts:
        bins += (values >= cut if is_date else values > cut).view(np.int8)
    bins[np.isnan(values)] = len(cuts) + 1

    def count(rows: Rows) -> IntArray:
        per_bin = np.bincount(bins[rows], minlength=len(cuts) + 2)
        up_to = per_bin[:-1].cumsum()
        return np.r_[per_bin[-1], up_to[-1] - up_to[:-1], up_to[:-1]]

    signs = ("≥", "<") if is_date else (">", "≤")
    conditions = ["is missing", *(f"{sign} {text}" for sign in signs for text in cuts.values())]
    return Rules(count, conditions.__getitem__)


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
