"""Columns that settle other columns, as a city settles its state, and the rows that disagree."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.clean.findings import SUSPECT, Finding, shown
from catlab.clean.spelling import are_alike

SAMPLED_CELLS = 5_000_000  # over all the pairs of columns, to pick those worth counting in full
MIN_SAMPLE, MAX_SAMPLE = 500, 8_000  # rows
MAJORITY = 0.75  # of a group's rows
MAX_WEIGHT = 20  # rows; a larger group counts no more, so one that follows no rule cannot hide it
# How many times fewer disagreements than by chance make a rule. Numbers that are merely related
# to a category often come close to settling it.
FEWER, FEWER_FOR_NUMBERS = 5, 12
TYPO = 2.0  # added to the score of a value that is spelt like the expected one
MIN_EXCEPTIONS = 5  # rows
MIN_BY_CHANCE = 10  # disagreements
LARGE_GROUP, STRAYS = (
    100,
    0.005,
)  # a group that is a rule by itself: its rows, the share that differ


@dataclass(frozen=True, eq=False)
class Dependency:
    """A group is the rows that share one level of the determinant."""

    determinant: str
    dependent: str
    keys: pd.Categorical  # the determinant's cells
    values: pd.Categorical  # the dependent's cells
    # These three have an entry for each group, and a last one for a blank determinant.
    expected: IntArray  # the code of the value that it settles, or -1
    agreeing: IntArray  # its rows with that value
    sizes: IntArray  # its rows with any value
    strength: float  # log(how many times fewer rows disagree than by chance)

    @cached_property
    def settles(self) -> set[int]:
        """The codes of the values that some group is expected to have."""
        return set(self.expected[self.expected >= 0].tolist())

    def conflicts(self, columns: Mapping[str, pd.Categorical]) -> Iterator[tuple[int, Finding]]:
        """Rows that differ back each other up, most of all in the same way: each counts less."""
        keys, values = self.keys.codes, self.values.codes
        expected = self.expected[keys]
        rows = np.flatnonzero((expected >= 0) & (values >= 0) & (values != expected))
        others = (each for name, each in columns.items() if name != self.dependent)
        rows = rows[~are_exceptions(rows, others)]
        alike = pd.Series(rows).groupby([keys[rows], values[rows]]).transform("size").to_numpy()
        differing = (self.sizes - self.agreeing)[keys[rows]]
        scores = self.strength + np.log(self.agreeing[keys[rows]] / differing / alike**1.5)
        is_worth = scores >= SUSPECT - TYPO
        key_texts, texts = self.keys.categories, self.values.categories
        for row, score in zip(rows[is_worth].tolist(), scores[is_worth].tolist(), strict=True):
            meant, agreeing = texts[expected[row]], self.agreeing[keys[row]]
            rest = self.sizes[keys[row]] - 1
            who = "the" if agreeing == rest else f"{agreeing:,} of the"
            reason = (
                f"{who} other {rest:,} rows of {self.determinant} {shown(key_texts[keys[row]])} "
                f"have {self.dependent} {shown(meant)}"
            )
            is_typo = are_alike(texts[values[row]], meant) and values[row] not in self.settles
            kind = "spelling" if is_typo else "dependency"
            yield row, Finding(kind, score + TYPO * is_typo, reason, meant)


def are_exceptions(rows: IntArray, columns: Iterable[pd.Categorical]) -> BoolArray:
    """Which rows make up most of a level of another column: one shop with prices of its own."""
    found = np.zeros(len(rows), bool)
    for column in columns if len(rows) >= MIN_EXCEPTIONS else ():
        codes = column.codes[rows] + np.intp(1)
        among = np.bincount(codes)[codes]
        if (among >= MIN_EXCEPTIONS).any():
            sizes = np.bincount(column.codes + np.intp(1))[codes]
            found |= among >= np.maximum(MIN_EXCEPTIONS, MAJORITY * sizes)
    return found


class Groups(NamedTuple):
    """How the values of one column fall into the levels of another."""

    commonest: IntArray
    agreeing: IntArray
    sizes: IntArray
    disagreements: float  # between two rows of a group, weighted by the groups' sizes
    by_chance: float  # the same, if the groups said nothing
    strong_alone: BoolArray


def find_dependencies(
    columns: Mapping[str, pd.Categorical],
    pairs: list[tuple[str, str]],
    quantities: Collection[str],
    misspelt: Mapping[str, Collection[int]],
) -> list[Dependency]:
    """The strongest first. Except in `quantities`, one large group can be a rule: Husband, Male.

    The `misspelt` codes of a column do not count against a rule where they are outvoted.
    """
    if not pairs:
        return []
    rows = len(columns[pairs[0][0]])
    sample = sample_rows(rows, int(np.clip(SAMPLED_CELLS // len(pairs), MIN_SAMPLE, MAX_SAMPLE)))
    sampled = {name: pd.factorize(each[sample]) for name, each in columns.items()}
    found = []
    for determinant, dependent in pairs:
        keys, values = columns[determinant], columns[dependent]
        slips = np.isin(np.arange(len(values.categories)), list(misspelt.get(dependent, ())))
        are_categories = determinant not in quantities and dependent not in quantities
        if len(sample) < rows:
            some, levels = sampled[dependent]
            glimpse = _count(sampled[determinant][0], some, slips[levels.codes], len(sample) / rows)
            is_close = glimpse.by_chance > 3 * glimpse.disagreements + 3
            if not (is_close or (are_categories and glimpse.strong_alone.any())):
                continue
        groups = _count(keys.codes, values.codes, slips)
        fewer = FEWER_FOR_NUMBERS if determinant in quantities else FEWER
        is_general = groups.by_chance >= max(MIN_BY_CHANCE, fewer * groups.disagreements)
        if is_general:
            settled = groups.agreeing >= MAJORITY * np.maximum(groups.sizes, 1)
            # One wrong row makes about two disagreements, and must not speak for itself.
            strength = min(np.log(groups.by_chance / max(groups.disagreements - 1, 1)), 4)
        elif are_categories and groups.strong_alone.any():
            settled, strength = groups.strong_alone, 0.5
        else:
            continue
        spare = (0, len(keys.categories) + 1 - len(settled))
        expected = np.pad(np.where(settled, groups.commonest, -1), spare, constant_values=-1)
        counts = np.pad(groups.agreeing, spare), np.pad(groups.sizes, spare)
        found.append(Dependency(determinant, dependent, keys, values, expected, *counts, strength))
    return sorted(found, key=lambda each: -each.strength)


def _count(keys: IntArray, values: IntArray, slips: BoolArray, part: float = 1) -> Groups:
    """`part` is the share of the table's rows that these are."""
    is_known, width = (keys >= 0) & (values >= 0), max(len(slips), 1)
    pairs, counts = np.unique_counts(keys[is_known].astype(np.int64) * width + values[is_known])
    key, value = np.divmod(pairs, width)
    sizes = np.bincount(key, counts, minlength=1).astype(int)
    commonest, agreeing = np.zeros_like(sizes), np.zeros_like(sizes)
    np.maximum.at(agreeing, key, counts)
    leads = counts == agreeing[key]
    commonest[key[leads]] = value[leads]

    totals = np.bincount(value, counts, minlength=width)
    outside = (totals[commonest] - agreeing) / np.maximum(totals.sum() - sizes, 1)
    strays = STRAYS * sizes + (1 if part == 1 else 2)
    strong_alone = (sizes >= max(LARGE_GROUP * part, 20)) & (sizes - agreeing <= strays)
    strong_alone &= (outside < MAJORITY) & (sizes < MAJORITY * totals.sum())

    counts = np.where(slips[value] & ~leads, 0, counts)
    disagreements, by_chance = _disagreements(key, value, counts.astype(float))
    return Groups(commonest, agreeing, sizes, disagreements, by_chance, strong_alone)


def _disagreements(key: IntArray, value: IntArray, counts: FloatArray) -> tuple[float, float]:
    """How often two rows of one group differ, and how often any two of those rows do."""
    sizes = np.bincount(key, counts)
    weights = np.minimum(sizes, MAX_WEIGHT) * (sizes > 1)
    if not weights.any():
        return 0.0, 0.0
    agree = np.bincount(key, counts * (counts - 1)) / np.maximum(sizes * (sizes - 1), 1)
    shares = np.bincount(value, counts * weights[key] / sizes[key]) / weights.sum()
    return float(weights @ (1 - agree)), float(weights.sum() * (1 - shares @ shares))
