"""What sets a group of rows apart, as rules that are true exactly as they are printed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.cache import bounded_cache
from catlab.tables.column import Column
from catlab.tables.durations import format_duration
from catlab.tables.table import Table

CUT_AT = np.linspace(0.05, 0.95, 19)
SLACK = 0.005  # the share of rows by which a cut may move so that it prints short
CUT_ROWS = 50_000  # enough to place the cuts; the rules are counted on all rows
WORDS_TRIED = 40
TAGS_TOLD = 3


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


class Rules(NamedTuple):
    """The conditions that can be put on one column."""

    counts: np.ndarray  # (groups, conditions): how many rows meet each
    condition: Callable[[int], str]
    told: int = 1  # how many of them a group's profile may hold


def profiles(table: Table, groups: IntArray) -> list[list[Trait]]:
    """For each group from 0, every column's most telling condition, the largest gap first."""
    sizes = np.bincount(groups)[:, None]
    found: list[list[Trait]] = [[] for _ in sizes]
    if len(sizes) < 2:
        return found
    for name in table.inputs:
        rules = _rules(table, name, groups)
        inside = rules.counts / sizes
        outside = (rules.counts.sum(axis=0) - rules.counts) / (len(groups) - sizes)
        for profile, here, elsewhere in zip(found, inside, outside, strict=True):
            telling = np.flatnonzero(here > elsewhere)
            best = telling[np.argsort((elsewhere - here)[telling], kind="stable")[: rules.told]]
            profile += [
                Trait(name, rules.condition(at), float(here[at]), float(elsewhere[at]))
                for at in best
            ]
    return [sorted(profile, key=lambda trait: -trait.gap) for profile in found]


def _rules(table: Table, name: str, groups: IntArray) -> Rules:
    if table.is_quantity(name):
        return _cut_rules(table, name, groups)
    by_role = {"tags": _tag_rules, "text": _word_rules}
    return by_role.get(table.roles[name], _level_rules)(table[name], groups)


def _level_rules(column: Column, groups: IntArray) -> Rules:
    levels, merged = column.levels, set(column.merges.values())

    def condition(at: int) -> str:
        if at == 0:
            return "is missing"
        level = levels.categories[at - 1]
        return f"= {level}" + " (with its look-alikes)" * (level in merged)

    return Rules(_crossed(groups, levels.codes + np.intp(1), len(levels.categories) + 1), condition)


def _tag_rules(column: Column, groups: IntArray) -> Rules:
    tags = column.tags
    having = sparse.csr_array(_crossed(groups, tags.cells, len(tags.sizes))) @ tags.per_cell
    having = having.toarray()
    counts = np.hstack([having, np.bincount(groups)[:, None] - having])
    size = len(tags.names)
    return Rules(
        counts, lambda at: f"{'has' if at < size else 'lacks'} {tags.names[at % size]}", TAGS_TOLD
    )


def _word_rules(column: Column, groups: IntArray) -> Rules:
    """Whether a text contains one of the column's commonest words, in any case."""
    texts = column.levels.categories.str.lower()
    sample = pd.Series(texts[sample_rows(len(texts), 5_000)].str[:300], dtype=object)
    words = sample.str.findall(r"\w{4,}").explode().value_counts().index[:WORDS_TRIED]
    by_text = _crossed(groups, column.levels.codes + np.intp(1), len(texts) + 1)
    counts = [by_text[:, 1:] @ texts.str.contains(word, regex=False) for word in words]
    conditions = ["is missing", *(f'contains "{word}"' for word in words)]
    return Rules(np.column_stack([by_text[:, 0], *counts]), conditions.__getitem__)


def _cut_rules(table: Table, name: str, groups: IntArray) -> Rules:
    """A date is cut at the start of a day, so that no rule depends on when a day ends."""
    is_date = table.roles[name] == "date"
    cuts, bins = _binned(table[name], is_date)
    counts = _crossed(groups, bins, len(cuts) + 2)
    up_to = counts[:, :-1].cumsum(axis=1)
    below, above = up_to[:, :-1], up_to[:, -1:] - up_to[:, :-1]
    signs = ("≥", "<") if is_date else (">", "≤")
    conditions = ["is missing", *(f"{sign} {text}" for sign in signs for text in cuts.values())]
    return Rules(np.hstack([counts[:, -1:], above, below]), conditions.__getitem__)


@bounded_cache(64)
def _binned(column: Column, is_date: bool) -> tuple[dict[float, str], IntArray]:
    """The cuts, and how many of them each row lies above. Missing comes after the last."""
    values = column.seconds() if is_date else column.numbers()
    spellings = _moments if is_date else _durations if column.clock else _numbers
    sample = values[:: len(values) // CUT_ROWS + 1]
    cuts = _short_cuts(np.sort(sample[np.isfinite(sample)]), spellings, is_date)
    bins = np.zeros(len(values), np.int8)
    for cut in cuts:
        bins += (values >= cut if is_date else values > cut).view(np.int8)
    bins[np.isnan(values)] = len(cuts) + 1
    return cuts, bins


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


def _crossed(groups: IntArray, codes: IntArray, size: int) -> IntArray:
    """How many rows of each group have each code: (groups, size)."""
    cells = groups.astype(np.intp, copy=False) * size
    cells += codes
    return np.bincount(cells, minlength=(int(groups.max()) + 1) * size).reshape(-1, size)
